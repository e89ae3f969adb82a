//go:build unix

package gitstore

import (
	"os"
	"slices"
	"testing"
	"time"

	"pullwork/gitstore/internal/gittest"
)

func TestDirtyAsksGitOnlyAboutAWorktreeThatChanged(t *testing.T) {
	g := gittest.New(t)
	g.Commit("base", "src/a/x", "1", "src/a/deep/y", "1", "src/b/x", "1", "src/bb", "1", "src/.gitignore", "*.log\n")
	r := openWorktree(t, g)
	other := g.Worktree("other")
	other.Write("src/a/out.log", "ignored")
	look := func(part string, want ...string) {
		t.Helper()
		if got, err := r.Dirty(t.Context(), other.Dir, part); !slices.Equal(got, want) || err != nil {
			t.Fatalf("in %s: got %q, %v, want %q", part, got, err, want)
		}
	}
	// A change is trusted to show in a file's times only once it is some moments old.
	quiet := func(part string, want ...string) {
		t.Helper()
		for try := 0; gitCalls(t, func() { look(part, want...) }) > 0; try++ {
			time.Sleep(25 * time.Millisecond)
			if try == 200 {
				t.Fatalf("git is still asked about %s", part)
			}
		}
	}
	other.Write("src/bb", "2")
	quiet("src/a")
	if calls := gitCalls(t, func() { look("src/b"); look("src/bb", "src/bb"); look("src/absent/file") }); calls > 0 {
		t.Errorf("git ran %d times for other parts", calls)
	}
	for _, step := range []struct {
		change func()
		want   []string
	}{
		{func() { other.Write("src/a/deep/y", "2") }, []string{"src/a/deep/y"}},
		{func() { other.Commit("all") }, nil},
		{func() { other.Git("reset", "-q", "--soft", "HEAD~") }, []string{"src/a/deep/y"}},
		{func() { other.Git("reset", "-q", "--hard") }, nil},
		{func() { other.Git("rm", "-q", "--cached", "src/a/x") }, []string{"src/a/x"}},
		{func() { other.Git("add", "src/a/x") }, nil},
		{func() { other.Write("src/.gitignore", "") }, []string{"src/a/out.log"}},
		{func() { _ = os.Rename(other.Path("src/a/out.log"), other.Path("src/a/deep/z")) }, []string{"src/a/deep/z"}},
		{func() { _ = os.RemoveAll(other.Path("src/a")) }, []string{"src/a/deep/y", "src/a/x"}},
	} {
		step.change()
		quiet("src/a", step.want...)
	}
}
