package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/cmd/internal/testkit"
	"pullwork/hooks"
)

func writeHook(t *testing.T, r *testkit.Repo, path, text string) {
	t.Helper()
	r.Write(path, text)
	if err := os.Chmod(r.Path(path), 0o750); err != nil {
		t.Fatal(err)
	}
}

// hookFiles describes everything that the patterns match: kind, whether it is
// executable, and content.
func hookFiles(t *testing.T, root string, patterns ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range patterns {
		tops, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, top := range tops {
			err := filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
				if err != nil {
					return err
				}
				link, _ := os.Readlink(path)
				data, _ := os.ReadFile(path)
				files[strings.TrimPrefix(path, root)] = fmt.Sprint(info.Mode()&(fs.ModeType|0o100), link, string(data))
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return files
}

func hooksReport(t *testing.T, r *testkit.Repo, args ...string) hooks.Report {
	t.Helper()
	return testkit.Decode[hooks.Report](t, gitOnPath(r, append([]string{"pull-work", "hooks", "--json"}, args...)...).Want(t, 0))
}

// gitOnPath runs the git of the repository's own PATH, and not the test's.
func gitOnPath(r *testkit.Repo, args ...string) testkit.Result {
	return r.Exec("sh", append([]string{"-c", `exec git "$@"`, "sh"}, args...)...)
}

// unguarded is a repository with a remote and a claimed page, and no hooks yet.
// Only the hooks folder can guard it, whatever the version of git.
func unguarded(t *testing.T) *testkit.Repo {
	t.Helper()
	r := withClaimedPage(t)
	for _, hook := range hooks.Names() {
		r.Git("config", "--global", "hook.pull-work-"+hook+".enabled", "false")
	}
	return r
}

func withClaimedPage(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Page("sso")
	r.Commit("Plan")
	r.Git("remote", "add", "origin", r.Clone("remote", "--bare").Dir)
	r.Git("fetch")
	r.Actor("agent:a").OK("claim", guardedPage)
	return r
}

// wantGuards holds what status says of the commit and push guards to what git does.
func wantGuards(t *testing.T, r *testkit.Repo, fire bool) {
	t.Helper()
	start := r.Git("rev-parse", "HEAD")
	r.Git("rm", "-q", guardedPage)
	results := map[string]testkit.Result{"pre-commit": gitOnPath(r, "commit", "-m", "Delete", guardedPage)}
	r.Git("commit", "--no-verify", "--allow-empty", "-m", "Delete")
	results[hooks.PrePush] = gitOnPath(r, "push", "--dry-run", "origin", "HEAD:refs/heads/new")
	r.Git("reset", "-q", start)
	r.Git("-c", "core.hooksPath="+os.DevNull, "checkout", "--", guardedPage)
	for _, hook := range hooksReport(t, r, "status").Hooks {
		res, tried := results[hook.Name]
		fired := res.Code != 0 && strings.Contains(res.Stdout+res.Stderr, "claimed by agent:a")
		if tried && (hook.Active != fire || fired != fire || !fire && res.Code != 0) {
			t.Fatalf("want firing = %v; status says %+v; git: %s", fire, hook, res)
		}
	}
}

func TestHooksKeepAndRestoreWhatWasThere(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	// One hook relies on its name and its neighbour, and one is a relative link.
	r.Write(".git/hooks/lib.sh", `echo "$(basename "$0") $1 $(cat)" >>seen`+"\n")
	writeHook(t, r, ".git/hooks/pre-push", "#!/bin/sh\n. \"$(dirname \"$0\")/lib.sh\"\nexit 0")
	writeHook(t, r, "scripts/check", "#!/bin/sh\n! test -e refuse || { echo old hook says no >&2; exit 1; }\n")
	r.Write(".git/hooks/commit-msg", "#!/bin/sh\nexit 1 # turned off: not executable\n")
	if err := os.Symlink("../../scripts/check", r.Path(".git/hooks/pre-commit")); err != nil {
		t.Skip("this system has no links:", err)
	}
	state := func() map[string]string { return hookFiles(t, r.Dir, ".git/hooks*", "scripts") }
	before := state()
	wantGuards(t, r, false)

	r.OK("hooks", "install")
	installed := state()
	if again := hooksReport(t, r, "install"); len(again.Changed) > 0 || !again.Active || !cmp.Equal(installed, state()) {
		t.Errorf("a second install: %+v", again)
	}
	wantGuards(t, r, true)
	if got := r.Read("seen"); strings.Count(got, "pre-push origin HEAD ") != 2 {
		t.Errorf("the old pre-push saw %q", got)
	}
	r.Write("refuse", "")
	guardRefuses(t, r, []string{"commit", "--allow-empty", "-m", "x"}, "old hook says no")

	r.OK("hooks", "uninstall")
	if diff := cmp.Diff(before, state()); diff != "" || strings.Contains(r.Read(".git/config"), "program") {
		t.Errorf("after uninstall: %s\n%s", diff, r.Read(".git/config"))
	}
}

func TestHooksNeverOverwriteAKeptHook(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	writeHook(t, r, ".git/hooks/pre-commit", "#!/bin/sh\n: first\n")
	r.OK("hooks", "install")
	writeHook(t, r, ".git/hooks/pre-commit", "#!/bin/sh\n: second\n")
	r.Run("hooks", "install").Want(t, 3)
	if report := hooksReport(t, r, "uninstall"); len(report.Notes) != 1 ||
		!strings.Contains(r.Read(".git/hooks/pre-commit"), "second") || !strings.Contains(r.Read(".git/hooks.kept/pre-commit"), "first") {
		t.Errorf("got %+v", report)
	}
}

func TestHooksFindTheProgramOffPath(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install")
	gui := r.With("PATH=" + filepath.Dir(testkit.NeedProgram(t, "git")) + string(os.PathListSeparator) + "/bin")
	r.Git("rm", "-q", guardedPage)
	guardRefuses(t, gui, []string{"commit", "-m", "x"}, "claimed by agent:a")
	r.Git("config", "kiwi.program", r.Path("gone"))
	if res := gui.Exec("git", "commit", "-m", "x").Want(t, 0); strings.Count(res.Stderr, "warning:") != 1 {
		t.Errorf("want one warning: %s", res)
	}
}

func TestHooksRespectHooksPath(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install")
	r.Git("config", "core.hooksPath", "../shared")
	wantGuards(t, r, false)
	if !testkit.HasConfigHooks("git") {
		r.Run("hooks", "install").Want(t, 3)
	}

	r.Git("config", "core.hooksPath", "team")
	writeHook(t, r, "team/pre-push", "#!/usr/bin/env sh\nset -eu\ncat >seen\nexit 0\n")
	writeHook(t, r, "team/commit-msg", "#!/usr/bin/env true\n")
	before := hookFiles(t, r.Dir, "team*")
	report := hooksReport(t, r, "install")
	if report.Active || !strings.Contains(report.Hooks[4].Lines, "hooks run commit-msg") || r.Git("config", "core.hooksPath") != "team" {
		t.Errorf("got %+v", report)
	}
	wantGuards(t, r, true)
	r.Git("push", "origin", "HEAD:refs/heads/x")
	if seen := r.Read("seen"); !strings.HasPrefix(seen, "HEAD ") || strings.Count(seen, "\n") != 1 {
		t.Errorf("the team's pre-push saw %q", seen)
	}
	r.OK("hooks", "uninstall")
	if diff := cmp.Diff(before, hookFiles(t, r.Dir, "team*", ".git/hooks/pre-commit")); diff != "" {
		t.Error(diff)
	}
}

func TestHooksOfThisRepositoryAreWhatInstallWrites(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install", "--dir", ".githooks")
	if diff := cmp.Diff(hookFiles(t, r.Dir, ".githooks"), hookFiles(t, testkit.Root(t), ".githooks")); diff != "" {
		t.Errorf("run `git pull-work hooks install --dir .githooks`:\n%s", diff)
	}
	wantGuards(t, r, false)
	r.Git("config", "core.hooksPath", ".githooks")
	wantGuards(t, r, true)
}
