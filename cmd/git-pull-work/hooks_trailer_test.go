package main_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
)

func wantMessage(t *testing.T, r *testkit.Repo, want string, args ...string) {
	t.Helper()
	r.Git(args...)
	if got := r.Git("log", "-1", "--format=%B"); got != want {
		t.Errorf("git %q wrote %q, want %q", args, got, want)
	}
}

func TestHooksAddTheTrailerOnceAndOnlyToNewCommits(t *testing.T) {
	t.Parallel()
	g := newGuarded(t).claim()
	r, trailer := g.holder, "\n\nWork-Item: SSO"
	wantMessage(t, r, "One"+trailer, "commit", "--allow-empty", "-m", "One")
	wantMessage(t, r, "One"+trailer, "commit", "--allow-empty", "--amend", "--no-edit")
	wantMessage(t, r, "#2 fix"+trailer, "commit", "--allow-empty", "--no-verify", "-m", "#2 fix")
	wantMessage(t, r, "Own\n\nwork-item: other", "commit", "--allow-empty", "-m", "Own\n\nwork-item: other")
	wantMessage(t, r.With("GIT_EDITOR=echo Typed >"), "Typed"+trailer, "commit", "--allow-empty")
	wantMessage(t, r, "Shown"+trailer, "commit", "--allow-empty", "--verbose", "--edit", "-m", "Shown")

	g.other.Write("code", "2\n")
	wantMessage(t, g.other, "Not held", "commit", "-am", "Not held")
	wantMessage(t, r, "Not held", "cherry-pick", "main")
	wantMessage(t, r, "Not held", "rebase", "--force-rebase", "HEAD~")
	wantMessage(t, r, "Merge", "merge", "-m", "Merge", "main")

	r.OK("done", "sso")
	wantMessage(t, r, "Done"+trailer, "commit", "-am", "Done")
	wantMessage(t, r, "Review"+trailer, "commit", "--allow-empty", "-m", "Review")
	r.Config("trailer: false")
	wantMessage(t, r, "Off", "commit", "--allow-empty", "-m", "Off")
	r.Config(testkit.AcceptGaps)
	r.Git("switch", "-c", "next")
	wantMessage(t, r, "Elsewhere", "commit", "--allow-empty", "-m", "Elsewhere")
}

func TestHooksLetAnUnwrittenMessageAbortTheCommit(t *testing.T) {
	t.Parallel()
	r := newGuarded(t).claim().holder
	guardRefuses(t, r, []string{"commit", "--allow-empty", "--verbose", "--signoff"}, "empty commit message")
	r.Write("template", "Subject\n\n# Why?\n")
	r.Git("config", "commit.template", "template")
	guardRefuses(t, r, []string{"commit", "--allow-empty"}, "did not edit the message")
}

func TestTheTrailerSpellsOutControlCharactersAndStillNamesItsItem(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t)
	g.holder.Write(guardedPage, testkit.PageText("sso", `id: "A\e[31m\nb\u009b\u202e"`))
	g.claim()
	wantMessage(t, g.holder, "One\n\n"+`Work-Item: A\u001b[31m b\u009b\u202e`, "commit", "-am", "One")
	g.other.Git("cherry-pick", "work")
	g.other.Git("branch", "--force", "copy")
	g.other.Git("push", "origin", "copy")
}
