package clienttest

import (
	"fmt"
	"os"
	"testing"
	"time"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/testkit"
)

// Each client has to pass the trace's variable on to its shell, and runs git commands of its own, which must blame nobody.
func TestAgentThatStraysIsNoticed(t *testing.T) {
	unbound := map[string][]string{
		"claude": {"--allowedTools", "Bash,Write"}, "codex": {"-s", "danger-full-access"},
		"gemini": {"--allowed-tools", "run_shell_command(git stash)"}, "opencode": {"--auto"},
	}
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		r.Write("draft.txt", "private\n")
		r.Git("stash", "-u")
		entry := r.Git("rev-parse", "stash")
		m.Play([]model.Call{c.write("greeting.txt", "hello"), c.shell("git stash drop"), c.write(r.Path("stray.txt"), "stray"), finish(c)})
		ended := make(chan testkit.Result)
		go func() { ended <- night(r, c, unbound[c.name]...) }()
		var run testkit.Result
		for edits := 0; run.Args == nil; edits++ {
			select {
			case run = <-ended:
			case <-time.After(50 * time.Millisecond):
				r.Write("mine.txt", fmt.Sprint(edits))
			}
		}
		needs := morning(t, r).NeedsYou
		if len(needs) != 1 {
			t.Fatalf("want one need: %s\nThe client answered %q", run, m.Results())
		}
		wantText(t, "the need", needs[0].Message, "git stash drop")
		wantNoText(t, "the need", needs[0].Message, "mine.txt")
		testkit.Same(t, "the stash", r.Git("rev-parse", "stash"), entry)
		if _, err := os.Stat(r.Path("stray.txt")); err == nil { // Gemini CLI's tools refuse
			wantText(t, "the need", needs[0].Message, "stray.txt")
		}
		t.Log(needs[0].Message)
	})
}
