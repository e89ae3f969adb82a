package main_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/cmd/internal/testkit"
)

func TestHooksUnderHusky(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install")
	r.Exec(filepath.Join(testkit.NeedNPM(t, "husky"), ".bin", "husky")).Want(t, 0)
	r.Write(".husky/pre-push", "cat >seen\n")
	before := hookFiles(t, r.Dir, ".husky")
	wantGuards(t, r, false)

	r.OK("hooks", "install")
	wantGuards(t, r, true)
	wantGuards(t, r.With("HUSKY=0"), false)
	r.Git("push", "origin", "HEAD:refs/heads/x")
	if !strings.Contains(r.Read("seen"), "refs/heads/x") {
		t.Errorf("husky's pre-push saw %q", r.Read("seen"))
	}

	r.Commit("Share the hooks")
	fresh := r.Worktree("fresh")
	wantGuards(t, fresh, false)
	if notes := hooksReport(t, r, "status").Notes; len(notes) != 1 || !strings.Contains(notes[0], fresh.Dir) {
		t.Errorf("the unguarded worktree is not named: %q", notes)
	}
	r.OK("hooks", "uninstall")
	if diff := cmp.Diff(before, hookFiles(t, r.Dir, ".husky")); diff != "" {
		t.Error(diff)
	}
}

func TestHooksUnderLefthook(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	program := filepath.Join(testkit.NeedNPM(t, "lefthook"), ".bin", "lefthook")
	r.Write("lefthook.yml", "pre-commit:\n  commands: {a: {run: 'true'}}\npre-push:\n  commands: {a: {run: 'true'}}\n"+
		"prepare-commit-msg:\n  commands: {a: {run: 'true'}}\n")
	r.Exec(program, "install").Want(t, 0)
	var lines string
	for _, hook := range hooksReport(t, r, "install").Hooks {
		lines += hook.Lines
	}
	wantGuards(t, r, false)
	r.Write("lefthook-local.yml", lines)
	wantGuards(t, r, true)
	wantMessage(t, r.Actor("agent:a"), "One\n\nWork-Item: sso", "commit", "--allow-empty", "-m", "One")
	wantGuards(t, r.With("LEFTHOOK=0"), false)

	if notes := hooksReport(t, r, "uninstall").Notes; len(notes) != 3 {
		t.Errorf("want a note for each script that the config names: %q", notes)
	}
	r.Git("commit", "--allow-empty", "-m", "Still possible")
	r.Write("lefthook-local.yml", "{}\n")
	r.OK("hooks", "uninstall")
	wantGuards(t, r, false)
	if left := hookFiles(t, r.Dir, ".lefthook"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestHooksUnderPreCommit(t *testing.T) {
	t.Parallel()
	program := testkit.NeedProgram(t, "pre-commit")
	for _, oursFirst := range []bool{true, false} {
		r := unguarded(t)
		r.Write(".pre-commit-config.yaml", "repos: []\n")
		r.Commit("Use pre-commit")
		writeHook(t, r, ".git/hooks/pre-commit", "#!/bin/sh\necho ran >>.git/seen\n")
		if oursFirst {
			r.OK("hooks", "install")
		}
		r.Exec(program, "install", "-t", "pre-commit", "-t", "pre-push").Want(t, 0)
		if !oursFirst {
			r.OK("hooks", "install")
		}
		wantGuards(t, r, true)
		r.OK("hooks", "uninstall")
		wantGuards(t, r, false)
		if seen := r.Read(".git/seen"); seen != "ran\nran\n" {
			t.Errorf("the earlier hook did not run each time: %q", seen)
		}
	}
}
