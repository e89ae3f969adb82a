package gitlocks

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func newWorktree(t *testing.T) *gitstore.Repo {
	r := gittest.New(t)
	r.Commit("first", "a", "1\n")
	repo, err := gitstore.Open(r.Worktree("work").Dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

// leave makes locks that have lain for an hour.
func leave(t *testing.T, folder string, names ...string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(folder, filepath.FromSlash(name))
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		_ = os.WriteFile(path, nil, 0o666)
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

func TestOnlyAWorktreesOwnLocksAreRemoved(t *testing.T) {
	w := newWorktree(t)
	want := slices.Concat(leave(t, w.CommonDir, "refs/heads/work.lock"), leave(t, w.GitDir(), "HEAD.lock", "index.lock", "modules/lib/index.lock"))
	shared := leave(t, w.CommonDir, "packed-refs.lock", "refs/stash.lock")
	leave(t, w.CommonDir, "index.lock", "refs/heads/main.lock")
	if got := RemoveOwn(w, "work"); !slices.Equal(got, want) {
		t.Errorf("removed %q, want %q", got, want)
	}
	if got := InTheWay(w, "work"); !slices.Equal(got, shared) {
		t.Errorf("in the way are %q, want %q", got, shared)
	}
}

func TestALiveGitKeepsItsLock(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists processes")
	}
	w := newWorktree(t)
	locks := leave(t, w.GitDir(), "index.lock")
	waiting := exec.Command("git", "cat-file", "--batch")
	waiting.Dir = w.Root
	input, _ := waiting.StdinPipe()
	output, _ := waiting.StdoutPipe()
	if err := waiting.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = input.Write([]byte("HEAD\n"))
	_, _ = output.Read(make([]byte, 1))
	if got := RemoveOwn(w, "work"); got != nil {
		t.Errorf("removed %q", got)
	}
	input.Close()
	_ = waiting.Wait()
	if got := RemoveOwn(w, "work"); !slices.Equal(got, locks) {
		t.Errorf("once that git had ended, removed %q", got)
	}
}
