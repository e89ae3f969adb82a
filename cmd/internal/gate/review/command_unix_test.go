//go:build unix

package review

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// finished is [started] with the work on a branch.
func finished(t *testing.T) (*testkit.Repo, *workspace.Workspace, Case) {
	t.Helper()
	r, c := started(t)
	r.Git("checkout", "-qb", "work")
	r.Write("greet.sh", "echo hello\n")
	r.Write(".gitignore", "built\n")
	c.Commit = r.Commit("Work")
	r.Git("checkout", "-q", "main")
	return r, worktest.Open(t, r, testkit.Person), c
}

func TestACommandsStatusIsItsVerdict(t *testing.T) {
	_, ws, c := finished(t)
	for command, want := range map[string]Outcome{
		"sh greet.sh":                  {Verdict: selection.Approved, Text: "hello"},
		"echo a; echo b >&2; exit 1":   {Verdict: selection.Disapproved, Text: "a\nb"},
		"false":                        {Verdict: selection.Disapproved, Text: "The reviewer, `false`, exited 1 and gave no reason."},
		"echo rate limit; exit 2":      {Failure: "echo rate limit; exit 2 exited 2: rate limit"},
		"kill -9 $$":                   {Failure: "kill -9 $$ exited 137"},
		`grep 'APPROVE$' $KIWI_PROMPT`: {Verdict: selection.Approved},
		`echo a; grep REJECT$ $KIWI_PROMPT`: {
			Failure: "echo a; grep REJECT$ $KIWI_PROMPT exited 0, but its output ends with a rejection; it has to exit 1 for that",
		},
	} {
		got := Run(t.Context(), ws, Reviewer{Command: command}, c, time.Minute)
		paths := logs.Of(ws.Repo, "greet").OfKind("review")
		want.Log = paths[len(paths)-1]
		testkit.Same(t, command, got, want)
	}
}

func TestACommandIsToldWhatToReview(t *testing.T) {
	r, ws, c := finished(t)
	c.Items = append(c.Items, Item{ID: "wave"})
	got := Run(t.Context(), ws, Reviewer{Command: `echo $KIWI_ITEM, $KIWI_ITEMS, $KIWI_BASE $KIWI_COMMIT $(git rev-parse HEAD) $(git status --short);` +
		`grep -F '+echo' "$KIWI_PROMPT"; echo "$KIWI_PROMPT"`}, c, 0)
	lines := strings.Split(got.Text, "\n")
	testkit.Same(t, "its output", lines[:len(lines)-1], []string{"greet, greet wave, " + c.Base + " " + c.Commit + " " + c.Commit, "+echo hello"})
	if _, err := os.Stat(lines[len(lines)-1]); err == nil {
		t.Error("the prompt's file is left")
	}
	testkit.Same(t, "git's worktrees", strings.Count(r.Git("worktree", "list", "--porcelain"), "worktree "), 1)
	wantNoText(t, r.OK("prune", "--json").Stdout+r.Run("doctor", "--json").Stdout, "review-", "reviews")
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	_, ws, c := finished(t)
	got := Run(t.Context(), ws, Reviewer{Command: "echo first; seq 100000; echo last; exit 1"}, c, 0)
	wantText(t, got.Text, "first\n1\n2\n", gap, "100000\nlast")
	testkit.Same(t, "gaps", strings.Count(got.Text, gap), 1)
}

func TestTheCheckoutIsCleanEachTime(t *testing.T) {
	_, ws, c := finished(t)
	const look = "pwd; ls -A; cat greet.sh; git rev-parse HEAD"
	clean := Run(t.Context(), ws, Reviewer{Command: look}, c, 0).Text
	for _, damage := range []string{
		"echo x > greet.sh; touch built new; git init -q nested",
		"git commit -qam Mine --allow-empty",
		`echo x > "$(git rev-parse --git-path index)"`,
		"rm .git; git init -q",
		`rm -rf "$PWD"`,
	} {
		testkit.Same(t, damage, Run(t.Context(), ws, Reviewer{Command: damage}, c, 0).Verdict, selection.Approved)
		testkit.Same(t, "after "+damage, Run(t.Context(), ws, Reviewer{Command: look}, c, 0).Text, clean)
	}
}

func TestAReviewerThatDoesNotEndIsStopped(t *testing.T) {
	_, ws, c := finished(t)
	stubborn := Reviewer{Command: "trap 'exit 0' TERM; sleep 600 & wait"}
	got := Run(t.Context(), ws, stubborn, c, time.Second)
	testkit.Same(t, "at its limit", got, Outcome{Failure: stubborn.Name() + " did not end within 1s, and was stopped", Log: got.Log})

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	got = Run(ctx, ws, stubborn, c, 0)
	testkit.Same(t, "when cancelled", got, Outcome{Failure: "the review was interrupted", Log: got.Log})
}

func TestReviewsRunSideBySide(t *testing.T) {
	r, _, c := finished(t)
	const count = 3
	meeting := t.TempDir()
	command := fmt.Sprintf(`touch %[1]q/"$(basename "$PWD")"-here; until [ $(ls -A %[1]q | wc -l) -eq %d ]; do sleep 0.05; done`, meeting, count)
	var workspaces []*workspace.Workspace
	for range count {
		workspaces = append(workspaces, worktest.Open(t, r, testkit.Person))
	}
	var reviews sync.WaitGroup
	for _, ws := range workspaces {
		reviews.Go(func() {
			if got := Run(t.Context(), ws, Reviewer{Command: command}, c, time.Minute); got.Verdict != selection.Approved {
				t.Errorf("the outcome is %+v", got)
			}
		})
	}
	reviews.Wait()
}

func TestAnEmptyCommandIsRefused(t *testing.T) {
	worktest.Refused(t, Reviewer{Command: " "}.Check(), api.ReasonBadUsage)
}
