package landing_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestFileTellsAnAbsentFileFromAnUnreadableOne(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("Start", "tasks/a.md", "a", "tasks/b.md", "b")
	w := landing.Worktree(origin.Clone("--filter=blob:none", "--no-checkout").Dir)
	for path, want := range map[string]string{"tasks/a.md": "a", "tasks/none.md": "", "tasks": ""} {
		if got, err := w.File(t.Context(), "HEAD", path); string(got) != want || (got == nil) != (want == "") || err != nil {
			t.Errorf("%s is %q, %v, want %q", path, got, err, want)
		}
	}
	if err := os.RemoveAll(origin.Path(".git")); err != nil {
		t.Fatal(err)
	}
	if got, err := w.File(t.Context(), "HEAD", "tasks/b.md"); err == nil {
		t.Errorf("a file that cannot be fetched is %q, with no error", got)
	}
}

// withExecutablePage has two commits that differ in a page, and is on the first.
func withExecutablePage(t *testing.T) (g *gittest.Repo, from, to string) {
	g = gittest.New(t)
	g.Git("config", "core.fileMode", "false")
	g.Write("a.md", "one\n")
	g.Git("add", "--chmod=+x", "a.md")
	from = g.Commit("Start")
	to = g.Commit("Land", "a.md", "two\n")
	g.Git("reset", "-q", "--hard", from)
	return g, from, to
}

func TestReplaceKeepsAFileExecutable(t *testing.T) {
	g, from, to := withExecutablePage(t)
	got, err := landing.Worktree(g.Dir).Replace(t.Context(), from, map[string][]byte{"a.md": []byte("two\n")})
	if want := g.Git("rev-parse", to+"^{tree}"); got != want || err != nil {
		t.Errorf("the tree is %s, %v, want %s", got, err, want)
	}
}

func TestACarriedEditStagesNothingOfItsOwn(t *testing.T) {
	g, from, to := withExecutablePage(t)
	g.Write("a.md", "one\nnote\n")
	edit := landing.Worktree(g.Dir).Carry(t.Context(), from, to, "a.md", forAnyFile(func(string, []byte, []byte, []byte) []byte { return []byte("two\nnote\n") }))
	if edit == nil {
		t.Fatal("the edit cannot be carried")
	}
	if err := edit.Apply(t.Context()); err != nil || g.Git("diff", "--cached", to) != "" {
		t.Errorf("Apply: %v, and the index differs from the later commit by %q", err, g.Git("diff", "--cached", to))
	}
	if err := edit.Undo(t.Context()); err != nil || g.Git("diff", "--cached", from) != "" {
		t.Errorf("Undo: %v, and the index differs from the earlier commit by %q", err, g.Git("diff", "--cached", from))
	}
}

func TestAPageThatIsSavedDuringALandingIsNotOverwritten(t *testing.T) {
	g, from, to := withExecutablePage(t)
	carry := func() landing.Edit {
		return landing.Worktree(g.Dir).Carry(t.Context(), from, to, "a.md", forAnyFile(func(string, []byte, []byte, []byte) []byte { return []byte("two\nnote\n") }))
	}
	kept := func(when, want string) {
		if got, err := os.ReadFile(filepath.Join(g.Dir, "a.md")); string(got) != want {
			t.Errorf("a page saved %s is %q, %v", when, got, err)
		}
	}
	g.Write("a.md", "one\nnote\n")
	edit := carry()
	g.Write("a.md", "one\nnote\nmore\n")
	if err := errors.Join(edit.Apply(t.Context()), edit.Undo(t.Context())); !errors.Is(err, landing.ErrInTheWay) {
		t.Errorf("the error is %v", err)
	}
	kept("before Apply", "one\nnote\nmore\n")

	edit = carry()
	err := edit.Apply(t.Context())
	g.Write("a.md", "two\nnote\nlater\n")
	if err := errors.Join(err, edit.Undo(t.Context())); err != nil {
		t.Error(err)
	}
	kept("before Undo", "two\nnote\nlater\n")
}

func TestMergeLinesTakesNothingFromAGitThatWasKilled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	w := landing.Worktree(gittest.New(t).Dir)
	merge := func() []byte { return w.MergeLines(t.Context(), []byte("a\n"), []byte("a\nb\n"), []byte("a\nc\n")) }
	if got := merge(); string(got) != "a\nb\nc\n" {
		t.Errorf("the merge is %q", got)
	}
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\necho a\nkill -9 $$\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	if got := merge(); got != nil {
		t.Errorf("the merge is %q, want none", got)
	}
}

func TestAFileThatWasCopiedBetweenBranchesHasItsCopyAsTheBase(t *testing.T) {
	g := gittest.New(t)
	start := g.Commit("Start", "other.md", "x\n")
	filed := g.Commit("File", "a.md", "one\n")
	g.Git("reset", "-q", "--hard", start)
	unrelated := g.Commit("File another", "a.md", "other\n")
	g.Git("reset", "-q", "--hard", start)
	g.Commit("Copy", "a.md", "one\n")
	edited := g.Commit("Edit", "a.md", "two\n")

	for _, c := range []struct{ onto, commit, base string }{{edited, filed, "one\n"}, {filed, edited, "one\n"}, {edited, unrelated, ""}} {
		var base string
		_, conflicts, err := landing.Worktree(g.Dir).Merge(t.Context(), c.onto, c.commit, forAnyFile(func(_ string, was, ours, _ []byte) []byte {
			base = string(was)
			return ours
		}))
		if err != nil || base != c.base || (len(conflicts) > 0) != (c.base == "") {
			t.Errorf("the base is %q, want %q; conflicts %v, %v", base, c.base, conflicts, err)
		}
	}
}
