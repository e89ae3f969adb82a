package land

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
)

func TestNoLandingStartsAProcessForEachFile(t *testing.T) {
	const files = 100
	r := worktest.Planned(t, "a", "b", "c")
	finish := func(tree *testkit.Repo, id, text string) {
		tree.OK("claim", id)
		for n := range files {
			tree.Write(fmt.Sprintf("src/-%d é.txt", n), fmt.Sprintln(text, n))
		}
		tree.OK("done", id, "--explain", "It replaces all of them.")
		tree.Commit("Do " + id)
	}
	land := func(outcome string) {
		t.Helper()
		trace := filepath.Join(t.TempDir(), "trace")
		result := r.With("GIT_TRACE="+trace).Run("land", "--no-check", "--json")
		text, err := os.ReadFile(trace)
		testkit.Must(t, err)
		if count := strings.Count(string(text), "built-in: "); count >= files || !strings.Contains(result.Stdout, outcome) {
			t.Fatalf("%d processes for a landing that should say %s:\n%.2000s", count, outcome, result.Stdout)
		}
	}
	second := r.Worktree("b").Actor("agent:b")
	finish(r.Worktree("a").Actor("agent:a"), "a", "first")
	land(`"landed"`)
	finish(second, "b", "second")
	land(`"conflict"`)

	second.Git("merge", "-X", "ours", "main")
	finish(second, "b", "<<<<<<< ours\n>>>>>>> theirs")
	land("conflict markers")
	finish(second, "b", "mended")
	land(`"landed"`)

	r.OK("undo", "b", "--no-check")
	finish(r.Worktree("c").Actor("agent:c"), "c", "third")
	land(`"landed"`)
}
