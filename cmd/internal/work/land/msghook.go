package land

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

const (
	// longestHook bounds one run of the commit-msg hook.
	longestHook = time.Minute
	// answerStands is how long a run goes by an answer before it asks the hook again, which may have changed.
	answerStands = 10 * time.Minute
	// anyMessage is the key of an answer that stands for all messages.
	anyMessage = "any"
)

// A refusal is the commit-msg hook's no, or its silence.
type refusal struct {
	Output string `json:"output,omitempty"`
	// Hung is set if it had to be stopped.
	Hung bool `json:"hung,omitempty"`
}

func (r *refusal) Error() string { return "the commit-msg hook refused the message" }

func isRefusal(err error) bool {
	_, is := errors.AsType[*refusal](err)
	return is
}

// A hookAnswer is the message as the hook left it, or else a refusal.
type hookAnswer struct {
	Left string   `json:"left,omitempty"`
	No   *refusal `json:"refusal,omitempty"`
}

// storedAnswers are those that a run has had, by a digest of the message.
func storedAnswers(repo *gitstore.Repo) state.Table[hookAnswer] {
	return state.Table[hookAnswer]{Folder: repo.State().Folder("landing/messages")}
}

// hookRepo is where the hook runs. Hook managers set themselves up in the main worktree, and often only there.
func (r *round) hookRepo() *gitstore.Repo {
	if r.ws.Repo.Main == "" || !r.ws.Repo.Linked() {
		return r.ws.Repo
	}
	return r.ws.Repo.MainWorktree()
}

func (r *round) hasHook() bool { return landing.HasMessageHook(r.ctx, r.hookRepo()) }

func (r *round) hookLimit() time.Duration {
	return min(cmp.Or(r.commands.Timeout, longestHook), longestHook)
}

// askHook returns a message as the commit-msg hook leaves it, or a *refusal. A landing asks
// only once about a message, and no more at all once the hook has hung.
func (r *round) askHook(message string) (string, error) {
	if r.hookAnswers == nil {
		r.recallAnswers()
	}
	digest := sha256.Sum256([]byte(message))
	key := hex.EncodeToString(digest[:])
	answer, known := r.hookAnswers[key]
	if !known {
		answer, known = r.hookAnswers[anyMessage]
	}
	if !known {
		var err error
		answer, err = r.runHook(message)
		if err != nil {
			return "", err
		}
		r.remember(key, answer)
	}
	if answer.No != nil {
		return "", answer.No
	}
	return answer.Left, nil
}

// recallAnswers spares a run, which lands again and again, from asking about the same work each time.
func (r *round) recallAnswers() {
	r.hookAnswers = map[string]hookAnswer{}
	table := storedAnswers(r.ws.Repo)
	table.Trim(answerStands)
	for key, answer := range table.All() {
		if r.req.Fleet {
			r.hookAnswers[key] = answer
		} else {
			table.Delete(key)
		}
	}
}

func (r *round) remember(key string, answer hookAnswer) {
	if answer.No != nil && answer.No.Hung {
		key = anyMessage
	}
	r.hookAnswers[key] = answer
	if r.req.Fleet {
		_ = storedAnswers(r.ws.Repo).Put(key, answer) // otherwise the next landing asks again
	}
}

func (r *round) runHook(message string) (hookAnswer, error) {
	ctx, cancel := context.WithTimeout(r.ctx, r.hookLimit())
	defer cancel()
	left, err := landing.Worktree(r.hookRepo().Root).RunMessageHook(ctx, message)
	if no, refused := errors.AsType[*landing.Refusal](err); refused {
		const shown = 400
		said := plain.Line(secrets.Hide(r.ctx, r.ws, no.Output))
		return hookAnswer{No: &refusal{Output: plain.Clip(said, shown)}}, nil
	}
	if errors.Is(err, context.DeadlineExceeded) && r.ctx.Err() == nil {
		return hookAnswer{No: &refusal{Hung: true}}, nil
	}
	return hookAnswer{Left: left}, err
}
