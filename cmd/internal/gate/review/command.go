package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/process"
	"pullwork/selection"
)

// askCommand has a command review the work, in a checkout of exactly its commit.
func (s *session) askCommand(ctx context.Context) (Outcome, error) {
	prompt, err := NewPrompt(ctx, s.ws.Repo.Root, s.work)
	if err != nil {
		return Outcome{}, err
	}
	promptFile := filepath.Join(s.Scratch, "prompt.md")
	if err := os.WriteFile(promptFile, []byte(prompt.Text), 0o600); err != nil {
		return Outcome{}, err
	}
	dir, err := s.CheckOut(ctx, s.work.Commit)
	if err != nil {
		return Outcome{}, err
	}
	printed := &consult.Start{}
	spec := process.Shell(s.reviewer.Command, dir)
	spec.Env = append(agents.WithoutSession(spec.Env), s.variables(promptFile)...)
	spec.Stdout = printed.AndTo(s.log)
	spec.Stderr = spec.Stdout
	status, err := s.Await(ctx, spec)
	if err != nil {
		return Outcome{Failure: err.Error()}, nil
	}
	return s.readStatus(status, printed.WithEnd(gap+s.log.Tail()), prompt.Token), nil
}

func (s *session) variables(promptFile string) []string {
	var ids []string
	for _, item := range s.work.Items {
		ids = append(ids, item.ID)
	}
	return []string{
		"KIWI_ITEM=" + ids[0], "KIWI_ITEMS=" + strings.Join(ids, "\n"), "KIWI_BASE=" + s.work.Base, "KIWI_COMMIT=" + s.work.Commit,
		"KIWI_PROMPT=" + promptFile, "KIWI_SLOT=" + strconv.Itoa(s.Slot()), "KIWI_MODEL=" + s.reviewer.Terms.Model,
	}
}

func (s *session) readStatus(status int, output, token string) Outcome {
	name := s.reviewer.Name()
	words := withoutProtocol(output, token)
	switch status {
	case 0:
		// A command that only hands the prompt to a model exits 0 whatever that says.
		if verdict, _, _ := ReadVerdict(output, token); verdict == selection.Disapproved {
			return Outcome{Failure: name + " exited 0, but its output ends with a rejection; it has to exit 1 for that"}
		}
		return Outcome{Verdict: selection.Approved, Text: words}
	case 1:
		return Outcome{Verdict: selection.Disapproved, Text: cmp.Or(words, "The reviewer, `"+name+"`, exited 1 and gave no reason.")}
	}
	return Outcome{Failure: consult.Because(fmt.Sprintf("%s exited %d", name, status), s.log.LastLine())}
}
