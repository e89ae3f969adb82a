//go:build unix

package landing_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

// A trip is a worktree on main, and a commit that changes files in every way.
type trip struct {
	*gittest.Repo
	t        *testing.T
	from, to string
}

// usersEdits is the status that a trip starts with.
const usersEdits = "M  staged\n M unstaged\n?? untracked"

func newTrip(t *testing.T, forwards bool) trip {
	odd := "new/é x"
	if runtime.GOOS == "linux" {
		odd = "new/\xe9 x" // not every system takes a name that is no UTF-8
	}
	g := gittest.New(t)
	from := g.Commit("Start", "changed", "one\ntwo\n", "file", "f\n", "folder/in", "i\n", "gone", "g\n", "staged", "s\n", "unstaged", "u\n", "zz", "z\n")
	g.Git("rm", "-qr", "file", "folder", "gone")
	to := g.Commit("Land", "changed", "one\ntwo\nthree\n", "file/in", "i\n", "folder", "f\n", odd, "n\n", "wide", strings.Repeat("line\n", 40_000), "zz", "later\n")
	g.Git("reset", "-q", "--hard", from)
	if !forwards {
		from = g.Commit("Aside", "aside", "a\n")
	}
	g.Write("staged", "mine\n")
	g.Git("add", "staged")
	g.Write("unstaged", "mine\n")
	g.Write("untracked", "mine\n")
	return trip{Repo: g, t: t, from: from, to: to}
}

func (tr trip) advance() error {
	return landing.Advance(tr.t.Context(), open(tr.t, tr.Repo), "main", tr.from, tr.to)
}

func (tr trip) standsAt(commit, status string) {
	tr.t.Helper()
	if got := tr.Git("status", "--porcelain"); got != status || tr.Git("rev-parse", "HEAD") != commit {
		tr.t.Fatalf("it is at %q, with\n%s", tr.Git("log", "-1", "--format=%s"), got)
	}
}

func (tr trip) read(name string) string {
	data, _ := os.ReadFile(tr.Path(name))
	return string(data)
}

func bothWays(t *testing.T, test func(*testing.T, trip)) {
	for name, forwards := range map[string]bool{"to a descendant": true, "elsewhere": false} {
		t.Run(name, func(t *testing.T) { test(t, newTrip(t, forwards)) })
	}
}

// wrapGit has a script run before each git. It returns what ends that.
func wrapGit(t *testing.T, script string) (unwrap func()) {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\n"+script+"\nexec '"+program+"' \"$@\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	path := os.Getenv("PATH")
	t.Setenv("PATH", bin+":"+path)
	return func() { t.Setenv("PATH", path) }
}

// Past the limit on a file's size a write fails, or git is killed and leaves its lock.
const (
	writeFails = `trap '' XFSZ; ulimit -f 64`
	gitDies    = `ulimit -c 0; ulimit -f 64`
	// thenNothing keeps the caller from putting anything back, as if it had been killed too.
	thenNothing = `case "$*" in *"verify HEAD"*) exit 128; esac; `
)

func TestAdvanceMovesTheFilesAndKeepsEdits(t *testing.T) {
	bothWays(t, func(t *testing.T, tr trip) {
		if err := landing.Advance(t.Context(), open(t, tr.Repo), "main", strings.Repeat("1", 40), tr.to); !errors.Is(err, landing.ErrMoved) {
			t.Errorf("from another commit the error is %v", err)
		}
		if err := tr.advance(); err != nil {
			t.Fatal(err)
		}
		tr.standsAt(tr.to, usersEdits)
		if err := landing.Advance(t.Context(), open(t, tr.Repo), "main", tr.to, tr.from); err != nil {
			t.Fatal(err)
		}
		tr.standsAt(tr.from, usersEdits)
	})
}

func TestAdvanceOverwritesNothingOfTheUsers(t *testing.T) {
	for file, text := range map[string]string{"changed": "one\n", "wide": "line\n", "new": "ignored\n", "folder/wide": "ignored\n"} {
		bothWays(t, func(t *testing.T, tr trip) {
			tr.Write(".git/info/exclude", "wide\nnew\n")
			tr.Write(file, text)
			before := tr.Git("status", "--porcelain")
			if err := tr.advance(); !errors.Is(err, landing.ErrInTheWay) || tr.read(file) != text {
				t.Errorf("%s is %q, and the error %v", file, tr.read(file), err)
			}
			tr.standsAt(tr.from, before)
		})
	}
}

func TestAMoveThatFailsIsTakenBack(t *testing.T) {
	for name, script := range map[string]string{"a write fails": writeFails, "git dies": gitDies} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, tr trip) {
				unwrap := wrapGit(t, script)
				if err := tr.advance(); !errors.Is(err, landing.ErrNotWritten) {
					t.Errorf("the error is %v", err)
				}
				unwrap()
				tr.standsAt(tr.from, usersEdits)
				if err := tr.advance(); err != nil {
					t.Fatal(err)
				}
				tr.standsAt(tr.to, usersEdits)
			})
		})
	}
}

func TestFilesAndIndexGoBackIfTheBranchCannotBeMoved(t *testing.T) {
	bothWays(t, func(t *testing.T, tr trip) {
		tr.Write(".git/hooks/reference-transaction", "#!/bin/sh\n! grep -q refs/heads/main\n")
		if err := os.Chmod(tr.Path(".git/hooks/reference-transaction"), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := tr.advance(); err == nil {
			t.Error("there is no error")
		}
		tr.standsAt(tr.from, usersEdits)
	})
}

func TestWhatAFilterKeptFromBeingPutBackFollowsLater(t *testing.T) {
	tr := newTrip(t, true)
	tr.Write(".git/info/attributes", "zz filter=down\n")
	for key, value := range map[string]string{"smudge": "false", "clean": "cat", "required": "true"} {
		tr.Git("config", "filter.down."+key, value)
	}
	if err := tr.advance(); !errors.Is(err, landing.ErrNotWritten) || !strings.Contains(err.Error(), "the next landing puts back") {
		t.Errorf("the error is %v", err)
	}
	tr.standsAt(tr.from, "M  staged\n M unstaged\n D zz\n?? untracked")
	tr.Git("config", "filter.down.smudge", "cat")
	if err := landing.TakeBackMoves(t.Context(), open(t, tr.Repo)); err != nil {
		t.Fatal(err)
	}
	tr.standsAt(tr.from, usersEdits)
}

func TestAMoveThatWasCutShortIsTakenBackButForLaterEdits(t *testing.T) {
	bothWays(t, func(t *testing.T, tr trip) {
		unwrap := wrapGit(t, thenNothing+gitDies)
		if err := tr.advance(); err == nil {
			t.Fatal("there is no error")
		}
		unwrap()
		tr.Write("changed", "one\n") // which is the start of both versions
		half, err := landing.Worktree(tr.Dir).HalfMoved(t.Context(), open(t, tr.Repo))
		if err != nil || !slices.Contains(half, "wide") || slices.Contains(half, "changed") {
			t.Errorf("half moved are %q, %v", half, err)
		}
		if err := landing.TakeBackMoves(t.Context(), open(t, tr.Repo)); err != nil {
			t.Fatal(err)
		}
		tr.standsAt(tr.from, " M changed\n"+usersEdits)
	})
}

func TestOnlyTheLockOfADeadGitIsRemoved(t *testing.T) {
	for content, stays := range map[string]bool{"": false, "DIRC, as a commit that waits for its editor has it": true} {
		tr := newTrip(t, true)
		unwrap := wrapGit(t, thenNothing+writeFails)
		_ = tr.advance()
		unwrap()
		tr.Write(".git/index.lock", content)
		err := landing.TakeBackMoves(t.Context(), open(t, tr.Repo))
		if _, lockErr := os.Stat(tr.Path(".git/index.lock")); (lockErr == nil) != stays || err != nil {
			t.Errorf("with %q in it, the lock: %v; the error: %v", content, lockErr, err)
		}
	}
}

func TestAHiddenEditStopsAMoveAndAnUneditedFileDoesNot(t *testing.T) {
	for _, mark := range []string{"--skip-worktree", "--assume-unchanged", "--skip-worktree --assume-unchanged"} {
		bothWays(t, func(t *testing.T, tr trip) {
			tr.Git("config", "core.trustCtime", "false")
			long := time.Now().Add(-time.Hour)
			save := func(text string, at time.Time) {
				tr.Write("zz", text)
				if err := os.Chtimes(tr.Path("zz"), at, at); err != nil {
					t.Fatal(err)
				}
			}
			save("z\n", long)
			tr.Git("add", "zz")
			for flag := range strings.FieldsSeq(mark) {
				tr.Git("update-index", flag, "zz", "unstaged")
			}
			save("y\n", long) // git itself cannot tell this from the last
			if err := tr.advance(); !errors.Is(err, landing.ErrInTheWay) || tr.read("zz") != "y\n" {
				t.Fatalf("under %s the file is %q, and the error %v", mark, tr.read("zz"), err)
			}
			save("z\n", long.Add(time.Minute))
			if err := tr.advance(); err != nil || tr.read("zz") != "later\n" || tr.read("unstaged") != "mine\n" {
				t.Fatalf("under %s the file is %q, and the error %v", mark, tr.read("zz"), err)
			}
			tr.standsAt(tr.to, "M  staged\n?? untracked")
		})
	}
}

func TestWhatASparseCheckoutLeavesOutIsNoEdit(t *testing.T) {
	bothWays(t, func(t *testing.T, tr trip) {
		tr.Git("sparse-checkout", "set", "--no-cone", "/*", "!/zz")
		if err := tr.advance(); err != nil || tr.read("zz") != "" {
			t.Fatalf("the file is %q, and the error %v", tr.read("zz"), err)
		}
		tr.standsAt(tr.to, usersEdits)
	})
}
