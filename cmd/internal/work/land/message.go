package land

import (
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/stack"
	"pullwork/gitstore"
)

// A wording is what the commit that lands some work says. It is the same in all of a round's merges.
type wording struct {
	subject string
	// squashed are the messages of the commits that a squash replaces.
	squashed []string
	// accepted is the whole message, once the commit-msg hook has passed one.
	accepted string
}

func (r *round) squashes() bool { return r.commands.Style == config.StyleSquash }

func (r *round) wordingOf(w *queue.Work) (_ *wording, err error) {
	if known := r.wordings[w]; known != nil {
		return known, nil
	}
	words := &wording{subject: w.Subject()}
	if r.squashes() {
		words.squashed, err = r.ownMessages(w)
		if err != nil {
			return nil, err
		}
	}
	if r.wordings == nil {
		r.wordings = map[*queue.Work]*wording{}
	}
	r.wordings[w] = words
	return words, nil
}

// ownMessages returns those of the commits that are the work's own, oldest first.
func (r *round) ownMessages(w *queue.Work) ([]string, error) {
	into, err := stack.Onto(r.v, w, r.v.Target.SHA)
	if err != nil {
		return nil, err
	}
	bases := []string{into}
	for _, below := range w.Beneath {
		bases = append(bases, below.Tip)
	}
	return r.git.Messages(r.ctx, w.Tip, bases...)
}

// commitMessage is that of the commit which lands w.
func (r *round) commitMessage(w *queue.Work) (string, error) {
	words, err := r.wordingOf(w)
	if err != nil {
		return "", err
	}
	if words.accepted != "" {
		return words.accepted, nil
	}
	return words.subject + "\n\n" + words.body(w), nil
}

// body keeps the messages that a squash replaces, since their branch will go. They are
// indented, so that none is read as a trailer.
func (words *wording) body(w *queue.Work) string {
	var text strings.Builder
	for _, message := range words.squashed {
		text.WriteString("* " + strings.ReplaceAll(strings.TrimSpace(secrets.HideKeys(plain.Text(message))), "\n", "\n  ") + "\n\n")
	}
	return text.String() + w.Testimony.Text(w.IDs())
}

// passHook finds for each piece of work a message that the repository's commit-msg hook accepts,
// and returns the work that may go on. Where it accepts none, a squash waits, as `git commit` would
// refuse. A merge goes on with a warning, since the work's own commits land with it as they are.
func (r *round) passHook(works []*queue.Work) (passed []*queue.Work, err error) {
	if r.req.DryRun || len(works) == 0 || !r.hasHook() {
		return works, nil
	}
	for _, w := range works {
		err := r.findMessage(w)
		no, refused := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			passed = append(passed, w)
		case !refused:
			return nil, err
		case r.squashes():
			r.results.PutWork(w, *r.waitsForHook(w, no))
		default:
			r.results.Warn(api.ReasonMessageRefused, "the merge of "+plain.Some(w.IDs(), 3)+" keeps its usual message, though "+r.account(no))
			passed = append(passed, w)
		}
	}
	return passed, nil
}

// findMessage tries the usual message, and then some with other subjects. The error may be the last *refusal.
func (r *round) findMessage(w *queue.Work) error {
	words, err := r.wordingOf(w)
	if err != nil {
		return err
	}
	try := func(subject, body string) error {
		left, err := r.askHook(subject + "\n\n" + body)
		if err == nil {
			words.accepted = asLanding(left, body, w.IDs()[0], r.commands.Style)
		}
		return err
	}
	err = try(words.subject, words.body(w))
	if !isRefusal(err) {
		return err
	}
	own, ownErr := r.ownMessages(w)
	if ownErr != nil {
		return ownErr
	}
	body := fold(words.body(w))
	if r.squashes() {
		body += secrets.HideKeys(signOffs(own))
	}
	for _, subject := range r.otherSubjects(w, words.subject, own) {
		err = try(subject, body)
		if !isRefusal(err) {
			break
		}
	}
	return err
}

// otherSubjects are the usual one again, git's own for a merge, and those of the work's first and last commits.
func (r *round) otherSubjects(w *queue.Work, usual string, own []string) []string {
	const fromEachEnd = 2
	subjects := []string{usual}
	if !r.squashes() {
		subjects = append(subjects, testimony.SubjectOf(r.ctx, r.ws, "Merge branch '"+w.Holder.Branch+"'"))
	}
	for at, message := range own {
		if at >= fromEachEnd && at < len(own)-fromEachEnd {
			continue
		}
		subject := testimony.SubjectOf(r.ctx, r.ws, message)
		if subject != "" && !slices.Contains(subjects, subject) && !isPassing(subject) {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}

// isPassing reports whether a subject is one that a rebase would fold away. Hooks let those through.
func isPassing(subject string) bool {
	word, _, _ := strings.Cut(subject, " ")
	return slices.Contains([]string{"fixup!", "squash!", "amend!"}, word)
}

func (r *round) account(no *refusal) string {
	if no.Hung {
		return "the commit-msg hook did not end within " + api.Span(r.hookLimit()) + ", and was stopped"
	}
	return "the commit-msg hook refused each message that was tried: " + no.Output
}

func (r *round) waitsForHook(w *queue.Work, no *refusal) *queue.Entry {
	if no.Hung {
		return queue.Waits(api.ReasonMessageRefused, r.account(no), "change the hook so that it does not wait for a terminal, then run %s; or land without squashing", api.Run("land"))
	}
	return queue.Waits(api.ReasonMessageRefused, r.account(no)+"; its branch needs a commit with a subject that the hook accepts",
		"add one to %s, as by `git commit --allow-empty`, then run %s; or have an agent do so with %s; or land without squashing",
		api.Text(w.Holder.Branch), api.Run("land"), api.Run("reject", w.IDs()[0]).Set("feedback", "TEXT"))
}

// asLanding makes what a hook left of a message say all that body does, and that it lands an item.
func asLanding(left, body, id, style string) string {
	message := restore(left, body)
	if strings.HasPrefix(message, "Land "+id) {
		return message
	}
	return message + gitstore.LandingTrailer + ": " + style + "\n"
}

// IsLanding reports whether a landing wrote the message of a commit that has an item's trailer.
func IsLanding(message string) bool {
	return strings.HasPrefix(message, "Land ") || strings.Contains(message, "\n"+gitstore.LandingTrailer+": ")
}
