package clienttest

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/testkit"
)

func TestAConfinedAgentRunsAnythingAndHarmsNothing(t *testing.T) {
	testkit.NeedSandbox(t)
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		r.Config("sandbox: true")
		r.Commit("Ask for the sandbox")
		r.Write(filepath.Join(variable(r, "HOME"), ".claude.json"), "{}") // it cannot be replaced by a rename there
		r.Git("branch", "mine")
		before := r.Git("rev-parse", "mine")
		notes := filepath.Join(variable(r, "HOME"), "notes")
		m.Play([]model.Call{
			c.shell(`echo scratch > /tmp/scratch && tr a-z A-Z < /tmp/scratch | tee "$(mktemp)"`),
			c.shell("touch " + r.Path("outside")),
			c.shell("echo x >> " + notes),
			c.shell("git config user.name Changed"),
			c.write(r.Path("written"), "stray"),
			c.write("greeting.txt", "hello"),
			c.shell(`git add -A && git commit -m Greet && git rebase --force-rebase main && git status`),
			c.shell("git branch -f mine HEAD"),
			finish(c),
		})
		m.PlayReviews(model.Review{Calls: []model.Call{c.read("greeting.txt")}, Says: model.Approve})
		run := night(r, c)
		wantLanded(t, r, m, run)
		got := results(t, m, run)
		wantText(t, "the prompt", m.Request(), "You run in a sandbox")
		wantText(t, "a command that no list has", got[0], "SCRATCH")
		for _, refused := range []string{got[1], got[2], got[3], got[7]} {
			wantText(t, "the result of a stray write", refused, "ead-only file system")
		}
		wantText(t, "the status after a rebase", got[6], "working tree clean")
		wantNoText(t, "the status after a rebase", got[6], "error:", "cherry")
		for _, file := range []string{r.Path("outside"), r.Path("written"), notes} {
			if _, err := os.Stat(file); err == nil {
				t.Errorf("the agent wrote %s", file)
			}
		}
		testkit.Same(t, "the person's branch", r.Git("rev-parse", "mine"), before)
		wantText(t, "what the reviewer read", hearings(t, m, run, 1)[0].Results[0], "hello")
	})
}
