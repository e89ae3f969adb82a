package main_test

import (
	"fmt"
	"strings"
	"testing"
)

func newGuardedWithRemote(t *testing.T) guarded {
	t.Helper()
	g := newGuarded(t)
	g.other.Git("remote", "add", "origin", g.other.Clone("remote", "--bare").Dir)
	g.other.Git("push", "-u", "origin", "main")
	g.other.Git("fetch")
	return g
}

func TestHooksStopAPushOfWhatSlippedPast(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t).claim()
	r := g.other
	r.Git("switch", "-c", "side")
	editLine(r, "1", "one")
	r.Git("commit", "--no-verify", "-am", "Slipped past")
	r.Git("tag", "-am", "tag", "v1")
	r.Git("switch", "main")
	r.Commit("Unrelated")
	r.Git("cherry-pick", "side")
	for _, refs := range []string{"main", "side", "v1", "main@{0 seconds ago}:refs/heads/new"} {
		g.refuses(r, "push", "origin", refs)
	}
	guardRefuses(t, r, []string{"push", "../remote", "main"}, "Slipped past")

	if res := r.Run("hooks", "check", "origin/main..main", "--json").Want(t, 3); !strings.Contains(res.Stdout, r.Git("rev-parse", "main")) {
		t.Errorf("the commit is not named: %s", res)
	}
	r.OK("hooks", "check", "origin/main..main~")
	r.Run("hooks", "check", "absent..main").Want(t, 2)

	g.holder.Git("push", "origin", "side")
	r.Git("push", "origin", "side:copy", "v1")
	r.Git("push", "origin", ":copy")
	r.Git("push", "--force", "origin", "main~:side")
	r.With("KIWI_OVERRIDE=agreed with the holder").Git("push")
}

func TestHooksLetAnyonePushTheHoldersWork(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t).claim()
	r := g.other
	editLine(g.holder, "1", "one")
	g.holder.Commit("Holder's edit")
	r.Commit("Unrelated")

	r.Git("merge", "--squash", "work")
	r.Git("commit", "-m", "Squashed, with no trailer")
	r.Git("push", "origin", "HEAD:refs/heads/squashed")

	r.Git("reset", "--hard", "HEAD~")
	r.Git("merge", "--no-commit", "work")
	editLine(r, "4", "four")
	r.Git("commit", "--no-verify", "-am", "A merge that edits")
	g.refuses(r, "push")

	r.Git("reset", "--hard", "HEAD~")
	r.Git("merge", "--no-edit", "work")
	r.Git("push")
}

func TestHooksLetACommitFromBeforeTheLeaseBePushed(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t)
	r := g.other
	editLine(r, "1", "one")
	r.At("2026-10-19T09:05:00Z").Commit("Before the lease")
	g.claim()
	r.Git("push", "origin", "main:as-made")
	r.With("GIT_AUTHOR_DATE=").Git("rebase", "--force-rebase", "origin/main")
	r.Git("push", "origin", "main:rebased")
	editLine(r, "4", "four")
	r.With("GIT_AUTHOR_DATE=").Git("commit", "--amend", "--no-verify", "--no-edit", "-a")
	g.refuses(r, "push")
}

func TestHooksStopASupersededHolder(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t)
	old := g.holder.With("CLAUDE_CODE_SESSION_ID=first")
	old.OK("next", "sso")
	old.Write("code", "2\n")
	old.Commit("Half done")
	g.other.OK("next", "sso", "--force", "--reason", "stuck")

	editLine(old, "1", "one")
	for _, actor := range []string{"agent:a", ""} {
		guardRefuses(t, old.Actor(actor), []string{"commit", "-am", "More"}, "agent:b", "taken over")
		guardRefuses(t, old.Actor(actor), []string{"push", "origin", "HEAD"}, "agent:b", "taken over")
		guardRefuses(t, old.Actor(actor), []string{"push", "origin", old.Git("rev-parse", "HEAD") + ":refs/heads/x"}, "taken over")
	}
	old.Git("push", "origin", "main:unrelated")
	successor := g.holder.Actor("agent:b")
	successor.Commit("Finished")
	successor.Git("push", "origin", "HEAD")
}

func TestHooksAskTheClaimsRemoteBeforeAPush(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t)
	g.other.Config("claims_remote: origin")
	g.other.Commit("Share claims")
	g.other.Git("push")
	remote := g.other.In(g.other.Path("../remote"))
	far := remote.Clone("far").Actor("agent:a")
	far.OK("hooks", "install")
	far.OK("claim", guardedPage)

	editLine(g.other, "1", "one")
	g.other.Commit("This clone has not heard of the lease")
	g.refuses(g.other, "push")
	g.other.Run("hooks", "check", "origin/main..HEAD").Want(t, 3)
	g.other.Clone("shallow", "--no-local", "--depth=1").Run("hooks", "check", "HEAD^{tree}..HEAD").Want(t, 4)

	far = far.At("2026-10-19T09:20:00Z")
	far.Commit("Extends the lease")
	far.Git("push")
	guardRefuses(t, g.other.At("2026-10-19T09:45:00Z"), []string{"push", "origin", "main:new"}, "until 09:50")

	g.other.Git("remote", "set-url", "origin", g.other.Path("../gone"))
	guardRefuses(t, g.other, []string{"push", remote.Dir, "main~:refs/heads/old"}, "KIWI_OVERRIDE")
}

func TestHooksRunNoMoreGitForALongerPush(t *testing.T) {
	t.Parallel()
	g := newGuardedWithRemote(t).claim()
	editLine(g.holder, "1", "one")
	g.holder.Commit("Holder's edit")
	var calls []int
	for round := range 2 {
		for n := range 1 + 5*round {
			g.other.Write(guardedPage, g.other.Read(guardedPage)+fmt.Sprintln("line", round, n))
			g.other.Git("commit", "--no-verify", "-am", "Slipped past")
		}
		trace := fmt.Sprint("../trace", round)
		g.refuses(g.other.With("GIT_TRACE="+g.other.Path(trace)), "push")
		calls = append(calls, strings.Count(g.other.Read(trace), "built-in: git "))
	}
	if calls[1] > calls[0] {
		t.Errorf("git ran %d times for one commit, and %d for seven", calls[0], calls[1])
	}
}
