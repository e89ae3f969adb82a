package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/gitstore/internal/gittest"
)

func seededRepo(t *testing.T, initArgs ...string) *gittest.Repo {
	t.Helper()
	g := gittest.New(t, initArgs...)
	g.Commit("first", "sub/dir/file", "1\n")
	g.Commit("second", "other", "2\n")
	return g
}

func openWorktree(t *testing.T, g *gittest.Repo) *Repo {
	t.Helper()
	r, err := Open(g.Dir)
	succeeds(t, err)
	return r
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layout is a kind of repository. make returns a worktree and the main one's path.
type layout struct {
	name     string
	ordinary bool // readable without a process
	make     func(t *testing.T) (*gittest.Repo, string)
}

func layouts() []layout {
	own := func(g *gittest.Repo) (*gittest.Repo, string) { return g, g.Dir }
	after := func(args ...string) func(*testing.T) (*gittest.Repo, string) {
		return func(t *testing.T) (*gittest.Repo, string) {
			g := seededRepo(t)
			if _, err := g.Try(args...); err != nil {
				t.Skipf("this git is too old: %v", err)
			}
			return own(g)
		}
	}
	cloned := func(args ...string) func(*testing.T) (*gittest.Repo, string) {
		return func(t *testing.T) (*gittest.Repo, string) { return own(seededRepo(t).Clone(args...)) }
	}
	return []layout{
		{"plain", true, after("status")},
		{"detached", true, after("checkout", "--detach")},
		{"packed refs", true, after("pack-refs", "--all")},
		{"sparse", true, after("sparse-checkout", "set", "sub")},
		{"worktreeConfig", true, after("config", "extensions.worktreeConfig", "true")},
		{"config include", false, after("config", "include.path", "more")},
		{"reftable", false, after("refs", "migrate", "--ref-format=reftable")},
		{"shallow", true, cloned("--depth=1")},
		{"blobless", true, cloned("--filter=blob:none")},
		{"treeless", true, cloned("--filter=tree:0")},
		{"sha256", true, func(t *testing.T) (*gittest.Repo, string) { return own(seededRepo(t, "--object-format=sha256")) }},
		{"separate git dir", true, func(t *testing.T) (*gittest.Repo, string) {
			return own(seededRepo(t, "--separate-git-dir", filepath.Join(gittest.TempDir(t), "store")))
		}},
		{"chained alternates", true, func(t *testing.T) (*gittest.Repo, string) {
			g := seededRepo(t)
			for range 2 {
				dir := gittest.TempDir(t)
				g.Git("clone", "-q", "--shared", ".", dir)
				g = gittest.At(t, dir)
			}
			return own(g)
		}},
		{"submodule", false, func(t *testing.T) (*gittest.Repo, string) {
			outer := seededRepo(t)
			outer.Git("submodule", "add", "-q", seededRepo(t).Dir, "inner")
			return own(gittest.At(t, outer.Path("inner")))
		}},
		{"relative worktree", true, func(t *testing.T) (*gittest.Repo, string) {
			g := seededRepo(t)
			g.Git("worktree", "add", "-q", "nested")
			g.Write("nested/.git", "gitdir: ../.git/worktrees/nested\n")
			return gittest.At(t, g.Path("nested")), g.Dir
		}},
		{"bare", false, func(t *testing.T) (*gittest.Repo, string) {
			return seededRepo(t).Clone("--bare").Worktree("first"), ""
		}},
		{"bare by worktreeConfig", false, func(t *testing.T) (*gittest.Repo, string) {
			dir := filepath.Join(gittest.TempDir(t), ".git")
			seededRepo(t).Git("clone", "-q", "--bare", ".", dir)
			g := gittest.At(t, dir).Worktree("first")
			g.Git("sparse-checkout", "set", "sub")
			return g, ""
		}},
	}
}

// repoFacts is all that is read without a process where the repository allows.
type repoFacts struct{ Root, Main, GitDir, CommonDir, Branch, Head, Setting, Target string }

func readFacts(t *testing.T, dir string) repoFacts {
	t.Helper()
	r, err := Open(dir)
	succeeds(t, err)
	branch, head, err := r.Head(t.Context())
	succeeds(t, err)
	target, err := r.Target(t.Context(), "")
	succeeds(t, err)
	return repoFacts{r.Root, r.Main, r.gitDir, r.CommonDir, branch, head, r.GitConfig(t.Context(), "Kiwi.Actor"), target.SHA}
}

func gitFacts(g *gittest.Repo, main string) repoFacts {
	said := strings.Split(g.Git("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "HEAD", "main"), "\n")
	return repoFacts{
		Root: filepath.Clean(said[0]), Main: main, GitDir: filepath.Clean(said[1]), CommonDir: filepath.Clean(said[2]),
		Head: said[3], Target: said[4], Branch: g.Git("branch", "--show-current"), Setting: g.Git("config", "kiwi.actor"),
	}
}

func TestEveryLayoutReadsAsGitReadsIt(t *testing.T) {
	for _, l := range layouts() {
		t.Run(l.name, func(t *testing.T) {
			g, main := l.make(t)
			g.Git("config", "kiwi.actor", "agent:shared")
			linked := g.Worktree("topic/é")
			if on, _ := g.Try("config", "extensions.worktreeConfig"); on == "true" {
				linked.Git("config", "--worktree", "kiwi.actor", "agent:own")
			}
			want := []repoFacts{gitFacts(g, main), gitFacts(linked, main)}
			if l.name == "separate git dir" {
				want[1].Main = ""
			}
			if r := openWorktree(t, g); r.Shallow() != (l.name == "shallow") {
				t.Errorf("Shallow() = %v", r.Shallow())
			}
			if l.ordinary && runtime.GOOS != "windows" {
				t.Setenv("PATH", "")
			}
			got := []repoFacts{readFacts(t, g.Path("sub/dir")), readFacts(t, linked.Dir)}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-git +ours):\n%s", diff)
			}
		})
	}
}

func TestOpenRefusesWhatGitRefuses(t *testing.T) {
	g := seededRepo(t)
	future := seededRepo(t)
	future.Git("config", "core.repositoryformatversion", "2")
	g.Write("broken/.git", "gitdir: nowhere\n")
	t.Setenv("GIT_CEILING_DIRECTORIES", g.Path("sub"))
	for name, dir := range map[string]string{
		"no repository": t.TempDir(), "absent": g.Path("absent"), "inside .git": g.Path(".git/refs"),
		"bare": g.Clone("--bare").Dir, "below a ceiling": g.Path("sub/dir"), "dangling .git": g.Path("broken"),
		"unknown format": future.Dir,
	} {
		if _, err := Open(dir); !errors.Is(err, ErrNotRepository) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOpenInsideAHook(t *testing.T) {
	g := seededRepo(t)
	linked := g.Worktree("topic")
	g.Git("config", "kiwi.actor", "agent:a")
	want := []repoFacts{gitFacts(linked, g.Dir), gitFacts(g, g.Dir)}
	t.Chdir(linked.Dir)
	t.Setenv("GIT_DIR", want[0].GitDir)
	if diff := cmp.Diff(want, []repoFacts{readFacts(t, "."), readFacts(t, g.Dir)}); diff != "" {
		t.Error(diff)
	}
}

func TestOpenHonoursAWorktreeNamedByTheEnvironment(t *testing.T) {
	g := seededRepo(t)
	store := filepath.Join(gittest.TempDir(t), "store")
	succeeds(t, os.Rename(g.Path(".git"), store))
	g.Write("new", "")
	t.Chdir(g.Path("sub"))
	t.Setenv("GIT_DIR", store)
	t.Setenv("GIT_WORK_TREE", g.Dir)
	r, err := Open(".")
	succeeds(t, err)
	dirty, err := r.Dirty(t.Context(), r.Root)
	if err != nil || r.Root != g.Dir || r.gitDir != store || !cmp.Equal(dirty, []string{"new"}) {
		t.Errorf("got %+v, %q, %v", r, dirty, err)
	}
}

func TestBranchTip(t *testing.T) {
	t.Parallel()
	g := seededRepo(t)
	r := openWorktree(t, g)
	old := g.Git("rev-parse", "HEAD~")
	tip := g.Git("rev-parse", "HEAD")
	g.Git("branch", "moved", old)
	g.Git("branch", "a/packed", old)
	g.Git("tag", "-a", "-m", "tag", "tagged")
	g.Git("pack-refs", "--all")
	g.Git("branch", "-f", "moved", tip)
	g.Git("branch", "a/loose")
	g.Git("symbolic-ref", "refs/heads/alias", "refs/heads/a/packed")
	for branch, want := range map[string]string{
		"moved": tip, "a/packed": old, "alias": old, "a": "", "packed": "", "moved/below": "", "tagged": "",
		"../../HEAD": "", "main~1": "", "": "",
	} {
		if got, err := r.BranchTip(t.Context(), branch); got != want || err != nil {
			t.Errorf("BranchTip(%q) = %q, %v; want %q", branch, got, err, want)
		}
	}
	g.Write(".git/refs/heads/moved", "")
	if got, err := r.BranchTip(t.Context(), "moved"); err == nil {
		t.Errorf("a damaged ref read as %q", got)
	}
}
