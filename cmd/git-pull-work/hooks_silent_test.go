package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// inGeminiShell has the setting that Gemini CLI gives its shell.
func inGeminiShell(r *testkit.Repo) *testkit.Repo {
	shell := r.With("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath")
	shell.Env = append(shell.Env, "GIT_CONFIG_VALUE_0=")
	return shell
}

func withNewGit(t *testing.T, r *testkit.Repo) *testkit.Repo {
	t.Helper()
	return r.With("PATH=" + strings.Join([]string{testkit.NeedConfigHooks(t), filepath.Dir(testkit.Binary(t)), os.Getenv("PATH")}, string(os.PathListSeparator)))
}

type guardedPass struct {
	Worktree string
	Warnings []struct{ Reason, Message string }
}

func (p guardedPass) guardWarning() string {
	for _, w := range p.Warnings {
		if w.Reason == "hooks_inactive" {
			return w.Message
		}
	}
	return ""
}

// takeSpare takes a new page with next, and gives it back.
func takeSpare(t *testing.T, r *testkit.Repo, flags ...string) guardedPass {
	t.Helper()
	if _, err := os.Stat(r.Path("tasks/spare.md")); err != nil {
		r.Config(testkit.AcceptGaps)
		r.Page("spare")
		r.Commit("Plan more")
	}
	r = r.Actor("agent:spare")
	pass := testkit.Decode[guardedPass](t, r.Exec(testkit.Binary(t), append([]string{"next", "spare", "--json"}, flags...)...).Want(t, 0))
	r.OK("release", "spare")
	return pass
}

// wantGuardWarning requires next and doctor to say why a guard is off.
func wantGuardWarning(t *testing.T, r *testkit.Repo, why string) {
	t.Helper()
	if got := takeSpare(t, r).guardWarning(); !strings.Contains(got, why) {
		t.Errorf("next warned %q, want %q", got, why)
	}
	if res := r.Exec(testkit.Binary(t), "doctor"); !strings.Contains(res.Stdout+res.Stderr, why) {
		t.Errorf("doctor does not say %q: %s", why, res)
	}
}

func wantNoGuardWarning(t *testing.T, r *testkit.Repo) {
	t.Helper()
	if got := takeSpare(t, r).guardWarning(); got != "" {
		t.Errorf("next warned: %s", got)
	}
}

func TestNextWarnsOnlyOfHooksThatWereInstalledAndAreOff(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	wantNoGuardWarning(t, r)
	wantNoGuardWarning(t, inGeminiShell(r))
	r.OK("hooks", "install")
	wantNoGuardWarning(t, r)

	wantGuards(t, inGeminiShell(r), false)
	wantGuardWarning(t, inGeminiShell(r), "core.hooksPath is set to nothing")
	r.Git("rm", "-q", guardedPage)
	guardRefuses(t, inGeminiShell(r), []string{"-c", "core.hooksPath=.git/hooks", "commit", "-m", "As the fix says"}, "claimed by agent:a")
	r.Git("reset", "-q", "--hard")

	r.Git("config", "core.hooksPath", "elsewhere")
	wantGuardWarning(t, r, "not installed")
	r.OK("hooks", "uninstall")
	wantNoGuardWarning(t, r)
}

func TestNextChecksTheHooksWithoutAProcess(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	takeSpare(t, r)
	processes := func() int {
		trace := filepath.Join(t.TempDir(), "trace")
		takeSpare(t, r.With("GIT_TRACE="+trace))
		text, _ := os.ReadFile(trace) // there is none if git never ran
		return strings.Count(string(text), "trace: built-in:")
	}
	before := processes()
	r.OK("hooks", "install")
	if after := processes(); after > before {
		t.Errorf("next ran git %d times without hooks, and %d with them", before, after)
	}
}

func TestHooksFireUnderHuskyInAWorktreeThatNextMade(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	husky := filepath.Join(testkit.NeedNPM(t, "husky"), ".bin", "husky")
	r.Exec(husky).Want(t, 0)
	r.OK("hooks", "install")
	pass := takeSpare(t, r, "--worktree")
	made := *r
	made.Dir = pass.Worktree
	if warning, dirt := pass.guardWarning(), made.Git("status", "--porcelain"); warning != "" || dirt != "" {
		t.Errorf("next warned %q, and left %q", warning, dirt)
	}
	wantGuards(t, &made, true)

	r.OK("hooks", "uninstall")
	if left := hookFiles(t, made.Dir, ".husky/_"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	made.Exec(husky).Want(t, 0)
	wantGuards(t, &made, true) // Its branch still has the blocks.
}

func TestNextWarnsOfAWorktreeThatLacksTheTeamsHooks(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	takeSpare(t, r)
	r.Git("config", "core.hooksPath", "uncommitted")
	r.OK("hooks", "install")
	wantNoGuardWarning(t, r)
	if pass := takeSpare(t, r, "--worktree"); !strings.Contains(pass.guardWarning(), "not installed") {
		t.Errorf("got %+v", pass)
	}
}

func TestTheTeamsHooksInANewCloneAndASparseWorktree(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install", "--dir", ".githooks")
	r.Git("config", "--unset", "kiwi.program") // as in a new clone
	wantGuardWarning(t, r, "not installed")

	r.Git("config", "core.hooksPath", ".githooks")
	r.OK("hooks", "install")
	r.Git("sparse-checkout", "set", "tasks", ".kiwi")
	pass := takeSpare(t, r, "--worktree")
	if warning := pass.guardWarning(); warning != "" {
		t.Errorf("next warned: %s", warning)
	}
	r.Dir = pass.Worktree
	wantGuards(t, r, true)
}

func TestAHooksPathThatOnlyTheMainWorktreeHasIsNamed(t *testing.T) {
	t.Parallel()
	r := unguarded(t)
	r.OK("hooks", "install")
	r.Git("config", "core.hooksPath", ".git/hooks")
	pass := takeSpare(t, r, "--worktree")
	_, folder, found := strings.Cut(pass.guardWarning(), "`git config core.hooksPath ")
	if !found {
		t.Fatalf("got %+v", pass)
	}
	r.Dir = pass.Worktree
	r.Exec(testkit.Binary(t), "hooks", "install").Want(t, 3)
	r.Git("config", "core.hooksPath", strings.TrimSuffix(folder, "`"))
	wantGuards(t, r, true)
}

func TestHooksInGitsConfigFireWhereTheFolderCannot(t *testing.T) {
	t.Parallel()
	old := withClaimedPage(t)
	r, config := withNewGit(t, old), old.Read(".git/config")
	if report := hooksReport(t, r, "install"); !report.Active || !report.Hooks[0].InConfig || !slices.Contains(report.Changed, ".git/config") {
		t.Fatalf("got %+v", report)
	}
	if again := hooksReport(t, r, "install"); len(again.Changed) > 0 {
		t.Errorf("a second install changed %q", again.Changed)
	}
	wantGuards(t, old, true)
	wantGuards(t, inGeminiShell(r), true)
	wantNoGuardWarning(t, inGeminiShell(r))
	gitOnPath(inGeminiShell(r).Actor("agent:a"), "commit", "--allow-empty", "-m", "One").Want(t, 0)
	if got := r.Git("log", "-1", "--format=%B"); got != "One\n\nWork-Item: sso" {
		t.Errorf("the message is %q", got)
	}

	for _, folder := range []string{".husky/_", "../shared"} {
		r.Git("config", "core.hooksPath", folder)
		wantGuards(t, r, true)
	}
	if report := hooksReport(t, r, "install"); !report.Active || len(report.Changed) > 0 {
		t.Errorf("with a folder that others use: %+v", report)
	}
	for _, hook := range []string{"pre-commit", "pre-push"} {
		r.Git("config", "--global", "hook.pull-work-"+hook+".enabled", "false")
	}
	wantGuards(t, r, false)
	wantGuardWarning(t, r, "not installed")

	r.Git("config", "--unset", "core.hooksPath")
	old.OK("hooks", "uninstall")
	if got := r.Read(".git/config"); got != config {
		t.Errorf("the config was\n%s\nand is\n%s", config, got)
	}
}

func TestAHookInBothPlacesRunsOnce(t *testing.T) {
	t.Parallel()
	r := withNewGit(t, withClaimedPage(t))
	hooksReport(t, r, "install")
	r.Git("rm", "-q", guardedPage)
	for _, args := range [][]string{{"commit", "-m", "Delete"}, {"push", "origin", "main"}} {
		if res := gitOnPath(r.With("KIWI_OVERRIDE=agreed"), args...).Want(t, 0); strings.Count(res.Stderr, "overridden") != 1 {
			t.Errorf("want one warning: %s", res)
		}
	}
}

func TestHooksStatusSeesAConfigHookOfTheUsers(t *testing.T) {
	t.Parallel()
	r := withNewGit(t, withClaimedPage(t))
	for _, hook := range []string{"pre-commit", "pre-push"} {
		r.Git("config", "hook.my-"+hook+".command", "git pull-work hooks run "+hook+" --")
		r.Git("config", "hook.my-"+hook+".event", hook)
	}
	wantGuards(t, r, true)
}
