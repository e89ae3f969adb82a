//go:build unix

package stack_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestADependentsAgentCannotFinishOrReopenItsBlocker(t *testing.T) {
	inEachWay(t, "a b:a", func(t *testing.T, n *night) {
		n.script("b", `for act in 'done a' 'set a status=cancelled' 'reopen a'; do ! git pull-work $act 2>>"$NIGHT/said" || exit; done`)
		n.pileUp("--jobs", "1")
		mentions(t, n.shared.Read("said"), "a is not your item")
		n.OK("land", "a")
		n.wantFiles("a", "a-old", "b")
	})
}

func TestANoteOnABlockersPageHoldsNothingUp(t *testing.T) {
	inEachWay(t, chain, func(_ *testing.T, n *night) {
		n.script("b", "git pull-work note a Thanks")
		n.pileUp()
		n.OK("land", "a")
		n.wantFiles("a", "a-old", "b", "c")
	})
}

func TestARebaseDoesNotBringBackWhatWasTakenOut(t *testing.T) {
	inEachWay(t, "a b:a", func(t *testing.T, n *night) {
		n.script("b", "git checkout -q shared; git add -A; git commit -qm Begin; finish='git pull-work ask Why'")
		n.pileUp()
		n.cancelBlocker()
		n.OK("answer", "b", "So")
		n.script("b.again", "git rebase -q -X ours main")
		n.run(0)
		n.wantFiles("b")
		n.wantNever("a.txt")
		mentions(t, n.shared.Read("b.prompt"), "do not rebase")
	})
}

func TestNothingIsBuiltOnWorkThatChangesItsOwnPage(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.script("a", "echo 'Edit .github/workflows/ci.yml' >>tasks/b.md; "+inReview)
	n.run(0)
	n.wantStarts("a")
}

func TestNothingIsBuiltOnWorkThatGivesItMoreToWaitFor(t *testing.T) {
	t.Parallel()
	for name, deed := range map[string]string{
		"a child":                 "git pull-work new kid --parent b",
		"a blocker of its parent": "git pull-work new kid; sed 's/^status.*/&\\nblocked_by: [kid]/' tasks/epic.md >next; mv next tasks/epic.md",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a", "merge", false)
			n.Page("epic", "status: todo")
			n.Page("b", "status: todo", "blocked_by: [a]", "parent: epic")
			n.Commit("Plan more")
			n.script("a", deed+"; "+inReview)
			n.run(0)
			n.wantStarts("a")
		})
	}
}

func TestWorkWaitsForAChildThatAMendBeneathItFiles(t *testing.T) {
	inEachWay(t, "a b:a c:b", func(t *testing.T, n *night) {
		n.pileUp()
		n.OK("reject", "a", "--feedback", "Again")
		n.script("a.again", "git pull-work new kid --parent b; "+inReview)
		n.run(0, "--follow-ups", "0")
		n.OK("land", "a")
		mentions(t, n.Run("land").Stdout, "land after kid, which became its blocker")
		n.wantFiles("a", "a-old")
		n.script("kid", "git checkout -q shared")
		n.run(0)
		n.wantFiles("a", "a-old", "b", "c", "kid")
	})
}

func TestWorkThatCouldNotBeReviewedDoesNotLandWithItsBlocker(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.pileUp()
	n.OK("reject", "a", "--feedback", "Tell b")
	n.script("a.again", "git pull-work note b Careful; "+inReview)
	n.run(0, "--review", "exit 1")
	mentions(t, n.OK("land", "a", "--json").Stdout, "review_failed")
	n.wantFiles("a", "a-old")
}

func TestABlockerThatMergesItsDependentIsReturned(t *testing.T) {
	inEachWay(t, chain, func(t *testing.T, n *night) {
		n.pileUp()
		n.OK("reject", "a", "--feedback", "Again")
		n.script("a.again", `git merge -q "$(git for-each-ref --format='%(refname)' 'refs/heads/agent/*/c')"`)
		mentions(t, n.run(3, "--attempts", "1").Stdout, "failed    a", "which is built on it")
		n.wantStarts("a a b c")
		n.wantFiles()
	})
}

func TestWorkOnADeletedBlockerGoesBack(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.script("b", "git checkout -q shared")
	n.pileUp()
	n.Git("rm", "-q", "tasks/a.md")
	n.Commit("Delete a")
	mentions(t, n.Run("land").Want(t, 3).Stdout, "cancelled or deleted")
	n.wantFiles()
}

func TestWorkWaitsForABlockerThatWasMergedAndRevertedByHand(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.script("b", "git checkout -q shared")
	n.pileUp()
	n.Git("merge", "-q", "--no-ff", "--no-edit", n.Git("for-each-ref", "--format=%(refname)", "refs/heads/agent/*/a"))
	n.Git("revert", "-m1", "--no-edit", "HEAD")
	n.OK("land")
	n.wantFiles()
}

func TestTheReportShowsAHeldDependentByItself(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.script("b", "git checkout -q shared; mkdir -p .github/workflows; echo 'on: push' >.github/workflows/ci.yml")
	n.pileUp()
	needs := n.report().NeedsYou
	testkit.Same(t, "the needs", len(needs), 2)
	testkit.Same(t, "what is said of a", needs[0].Message, "it is in review, on "+n.Git("for-each-ref", "--format=%(refname:short)", "refs/heads/agent/*/a"))
	testkit.Same(t, "the diff of b", n.Exec("sh", "-c", needs[1].Show+" --name-only").Stdout, ".github/workflows/ci.yml\nb.txt\ntasks/b.md\n")
}

// The new footing is then the commit that the branch began from, so the branch seems to be on it already.
func TestARebuildingThatFailsLeavesTheBlockersWorkMarked(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", true)
	n.script("b", "git checkout -q shared")
	n.pileUp()
	n.OK("set", "a", "status=cancelled")
	n.Write(".git/hooks/reference-transaction", "#!/bin/sh\n! grep -q refs/heads/agent/\n")
	n.Exec("chmod", "+x", ".git/hooks/reference-transaction").Want(t, 0)
	mentions(t, n.Run("land").Stdout, "cannot be moved")
	n.Exec("rm", ".git/hooks/reference-transaction").Want(t, 0)
	n.run(0)
	n.wantFiles("b")
	n.wantNever("a.txt")
}
