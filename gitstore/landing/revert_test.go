package landing_test

import (
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

func TestRevert(t *testing.T) {
	g := gittest.New(t)
	const long = "1\n2\n3\n4\n5\n6\n7\n"
	start := g.Commit("Start", "code", long, "gone", "\x00binary", "pages/edited", "old", "pages/removed", "old")
	g.Git("rm", "-q", "gone", "pages/removed")
	work := g.Commit("Work", "code", "0\n"+long, "-añadido [1]", "new", "pages/edited", "new", "pages/added", "new")
	g.Git("mv", "code", "renamed")
	g.Commit("Later", "renamed", "0\n"+long+"8\n", "pages/edited", "newer")
	w := landing.Worktree(g.Dir)
	isPage := func(path string) bool { return strings.HasPrefix(path, "pages/") }

	tree, conflicts, err := w.Revert(t.Context(), "HEAD^{tree}", work, isPage)
	if err != nil || conflicts != nil {
		t.Fatal(conflicts, err)
	}
	changed, err := w.Changed(t.Context(), "HEAD", tree)
	if want := []string{"-añadido [1]", "gone", "renamed"}; err != nil || !slices.Equal(changed, want) {
		t.Errorf("it changed %q, %v, want %q", changed, err, want)
	}
	if got, _ := w.File(t.Context(), tree, "renamed"); string(got) != long+"8\n" {
		t.Errorf("the renamed file is %q", got)
	}
	if g.Git("rev-parse", tree+":gone") != g.Git("rev-parse", start+":gone") || g.Git("status", "--porcelain") != "" {
		t.Error("the deleted file is not back, or the worktree has changed")
	}

	g.Commit("Clash", "-añadido [1]", "edited")
	_, conflicts, err = w.Revert(t.Context(), "HEAD^{tree}", work, isPage)
	if err != nil || !slices.Equal(conflicts, []string{"-añadido [1]"}) {
		t.Errorf("the conflicts are %q, %v", conflicts, err)
	}
}
