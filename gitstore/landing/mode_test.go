package landing_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs file modes, links or a shell")
	}
}

// commitPage commits a.md with some text, executable or not.
func commitPage(g *gittest.Repo, text string, executable bool) string {
	g.Write("a.md", text)
	g.Git("add", "--chmod="+map[bool]string{true: "+x", false: "-x"}[executable], "a.md")
	g.Git("commit", "-q", "--allow-empty", "-m", "Edit")
	g.Git("reset", "-q", "--hard")
	return g.Git("rev-parse", "HEAD")
}

var joined = forAnyFile(func(_ string, _, ours, theirs []byte) []byte { return []byte(string(ours) + string(theirs)) })

func forAnyFile(merge func(path string, base, ours, theirs []byte) []byte) landing.Resolver {
	return landing.Resolver{Takes: func(string) bool { return true }, Merge: merge}
}

func TestAResolvedFileHasTheModeOfTheSideThatChangedIt(t *testing.T) {
	needsUnix(t)
	for bits := range 8 {
		base := bits&1 != 0
		ours := bits&2 != 0
		theirs := bits&4 != 0
		want := base != (ours != base || theirs != base)
		t.Run(fmt.Sprint(base, ours, theirs), func(t *testing.T) {
			t.Parallel()
			g := gittest.New(t)
			w := landing.Worktree(g.Dir)
			start := commitPage(g, "base\n", base)
			other := commitPage(g, "theirs\n", theirs)
			g.Git("reset", "-q", "--hard", start)
			onto := commitPage(g, "ours\n", ours)
			judge := func(what, tree string) {
				t.Helper()
				if entry := g.Git("ls-tree", tree); strings.HasPrefix(entry, "100755") != want || g.Git("show", tree+":a.md") != "ours\ntheirs" {
					t.Errorf("%s gives %s", what, entry)
				}
			}

			tree, conflicts, err := w.Merge(t.Context(), onto, other, joined)
			if err != nil || len(conflicts) > 0 {
				t.Fatal(conflicts, err)
			}
			judge("Merge", tree)
			merging, conflicts, err := w.CatchUp(t.Context(), other, "Merge", joined)
			if merging || err != nil || g.Git("status", "--porcelain") != "" {
				t.Fatal(conflicts, err, g.Git("status", "--porcelain"))
			}
			judge("CatchUp", "HEAD")
		})
	}
}

func TestACopiedFileKeepsAModeThatEitherSideGaveIt(t *testing.T) {
	needsUnix(t)
	g := gittest.New(t)
	start := g.Commit("Start", "other.md", "x\n")
	filed := commitPage(g, "one\n", false)
	g.Git("reset", "-q", "--hard", start)
	commitPage(g, "one\n", false)
	changed := commitPage(g, "one\n", true)
	for _, pair := range [][2]string{{filed, changed}, {changed, filed}} {
		tree, conflicts, err := landing.Worktree(g.Dir).Merge(t.Context(), pair[0], pair[1], joined)
		if err != nil || len(conflicts) > 0 || !strings.HasPrefix(g.Git("ls-tree", tree, "a.md"), "100755") {
			t.Errorf("the tree is %s, with conflicts %v, %v", tree, conflicts, err)
		}
	}
}

func TestACarriedEditFollowsAChangeOfMode(t *testing.T) {
	needsUnix(t)
	for _, executable := range []bool{false, true} {
		g := gittest.New(t)
		from := commitPage(g, "one\n", !executable)
		to := commitPage(g, "two\n", executable)
		g.Git("reset", "-q", "--hard", from)
		g.Write("a.md", "note\n")
		edit := landing.Worktree(g.Dir).Carry(t.Context(), from, to, "a.md", joined)
		if err := edit.Apply(t.Context()); err != nil || g.Git("diff", "--summary", to) != "" {
			t.Errorf("Apply: %v, and then %q", err, g.Git("diff", "--summary", to))
		}
		if err := edit.Undo(t.Context()); err != nil || g.Git("diff", "--summary", from) != "" {
			t.Errorf("Undo: %v, and then %q", err, g.Git("diff", "--summary", from))
		}
	}
}

func TestAFileWithAnotherModeIsNotAdopted(t *testing.T) {
	needsUnix(t)
	g := gittest.New(t)
	from := commitPage(g, "one\n", false)
	to := commitPage(g, "two\n", true)
	g.Git("reset", "-q", "--hard", from)
	g.Write("a.md", "two\n")
	if landing.Worktree(g.Dir).Adopt(t.Context(), from, to, "a.md") != nil {
		t.Error("it is adopted")
	}
}
