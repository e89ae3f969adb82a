package main_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// withLFS is a repository on a machine that has Git LFS set up, and that has not used it yet.
func withLFS(t *testing.T) *testkit.Repo {
	t.Helper()
	t.Parallel()
	testkit.NeedProgram(t, "git-lfs")
	r := unguarded(t)
	r.Git("lfs", "install", "--skip-repo")
	return r
}

// commitLargeFile returns a function that says whether the remote has its content.
func commitLargeFile(t *testing.T, r *testkit.Repo) (uploaded func() bool) {
	t.Helper()
	r.Git("lfs", "track", "*.bin")
	r.Write("logo.bin", "picture")
	r.Commit("Add a logo")
	id := fmt.Sprintf("%x", sha256.Sum256([]byte("picture")))
	return func() bool {
		_, err := os.Stat(filepath.Join(r.Git("remote", "get-url", "origin"), "lfs", "objects", id[:2], id[2:4], id))
		return err == nil
	}
}

func TestHooksAndLFSBothRunInAnyOrder(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(*testing.T, *testkit.Repo){
		"LFS first": func(_ *testing.T, r *testkit.Repo) {
			r.Git("lfs", "install")
			r.OK("hooks", "install")
		},
		"LFS later": func(_ *testing.T, r *testkit.Repo) { r.OK("hooks", "install") },
		"LFS later, by force": func(t *testing.T, r *testkit.Repo) {
			r.OK("hooks", "install")
			r.Git("lfs", "install", "--force")
			wantGuardWarning(t, r, "another program has replaced .git/hooks/pre-push")
			r.OK("hooks", "install")
		},
		"after a hook of the user's": func(t *testing.T, r *testkit.Repo) {
			writeHook(t, r, ".git/hooks/pre-push", "#!/bin/sh\n# git lfs pre-push \"$@\"\n")
			r.OK("hooks", "install")
		},
		"in a team's folder": func(_ *testing.T, r *testkit.Repo) {
			r.OK("hooks", "install", "--dir", ".githooks")
			r.Git("config", "core.hooksPath", ".githooks")
		},
		"with the released shim": func(t *testing.T, r *testkit.Repo) {
			r.OK("hooks", "install")
			shim, err := os.ReadFile(filepath.Join(testkit.Root(t), "cmd/internal/dev/surface/testdata/stored/hooks-v1/git/hooks/pre-push"))
			if err != nil {
				t.Fatal(err)
			}
			writeHook(t, r, ".git/hooks/pre-push", string(shim))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := withLFS(t)
			setUp(t, r)
			uploaded := commitLargeFile(t, r)
			trace := r.With("GIT_TRACE=1").Exec("git", "push", "origin", "main").Want(t, 0).Stderr
			if runs := strings.Count(trace, "trace: exec: git-lfs pre-push"); !uploaded() || runs != 1 {
				t.Errorf("LFS ran %d times, and uploaded = %t", runs, uploaded())
			}
			wantGuards(t, r, true)
		})
	}
}

func TestHooksUploadForLFSWithoutTheProgram(t *testing.T) {
	r := withLFS(t)
	r.OK("hooks", "install")
	r.Git("config", "kiwi.program", r.Path("gone"))
	path := []string{filepath.Dir(testkit.NeedProgram(t, "git")), filepath.Dir(testkit.NeedProgram(t, "git-lfs")), "/bin"}
	uploaded := commitLargeFile(t, r)
	r.With("PATH="+strings.Join(path, string(os.PathListSeparator))).Git("push", "origin", "main")
	if !uploaded() {
		t.Error("the large file stayed behind")
	}
}

func TestHooksRefuseAPushWhoseLargeFilesCannotFollow(t *testing.T) {
	r := withLFS(t)
	r.OK("hooks", "install")
	commitLargeFile(t, r)
	r.Git("config", "lfs.url", "file://"+filepath.ToSlash(r.Path("nowhere")))
	guardRefuses(t, r.With("KIWI_OVERRIDE=it is only about claims"), []string{"push", "origin", "main"}, "Git LFS")
}
