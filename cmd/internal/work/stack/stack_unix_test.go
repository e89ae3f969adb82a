//go:build unix

package stack_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const (
	chain = "a b:a c:b"
	// mend changes a line that nothing above a has changed.
	mend = `sed 1s/.*/mended/ shared >next && mv next shared; `
	// amend replaces a's commit with one that lacks a file.
	amend = `git reset -q --soft main; git rm -qf a-old.txt; `
)

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestApprovingABlockerLandsTheChainAboveIt(t *testing.T) {
	inEachWay(t, chain+" d:c e:d", func(t *testing.T, n *night) {
		review := `echo $KIWI_ITEM $(git diff --name-only $KIWI_BASE -- '*.txt') >>"$NIGHT/reviews"`
		n.pileUp("--review", review)
		n.wantStarts("a b c d")
		mentions(t, n.OK("report").Stdout, "Needs you: 1", "landing with it: b, c, d", "it is built on a", "it waits on d")
		if said := n.shared.Read("c.done"); strings.Contains(said, "sent back") {
			t.Errorf("done blamed c for what it is built on: %s", said)
		}
		mentions(t, n.OK("land", "a", "--review", "test $KIWI_ITEM = a").Stdout, "Landed 4 items", "after 1 check")
		n.run(0)
		n.wantFiles("a", "a-old", "b", "c", "d", "e")
		n.wantStarts("a b c d e")
		n.wantOver()
		for _, id := range []string{"b", "c", "d"} {
			testkit.Same(t, "the reviews of "+id+" alone", strings.Count(n.shared.Read("reviews"), id+" "+id+".txt\n"), 1)
		}
	})
}

func TestTheDepthOfAStackIsBounded(t *testing.T) {
	t.Parallel()
	for depth, starts := range map[string]string{"0": "a", "1": "a b"} {
		n := newNight(t, chain, "merge", false)
		n.pileUp("--stack", depth)
		n.wantStarts(starts)
	}
}

func TestNamingADependentDoesNotApproveItsBlocker(t *testing.T) {
	inEachWay(t, chain, func(t *testing.T, n *night) {
		n.pileUp()
		mentions(t, n.OK("land", "c").Stdout, "it is built on a")
		n.wantFiles()
	})
}

func TestADependentDoesNotWaitForTheCheckAndGetsItsBlockersMend(t *testing.T) {
	inEachWay(t, chain, func(t *testing.T, n *night) {
		n.script("a", "touch bad")
		n.script("a.again", "rm bad; "+mend)
		n.run(0, "--check", `until [ -e "$NIGHT/c.done" ]; do sleep 0.05; done; `+check)
		n.wantFiles("a", "b", "c")
		n.wantStarts("a a b c")
		testkit.Same(t, "the shared file", n.Read("shared"), "mended\n2\n3\n4\n5\n6\n7\nc\n")
		n.wantOver()
	})
}

func TestABlockerThatIsRejectedAndAmendedLandsOnlyAsItNowIs(t *testing.T) {
	inEachWay(t, chain, func(t *testing.T, n *night) {
		review := `echo $KIWI_ITEM >>"$NIGHT/reviews"`
		n.pileUp("--review", review)
		n.OK("reject", "a", "--feedback", "Leave out a-old.txt")
		mentions(t, n.OK("land").Stdout, "has to be finished again first")
		n.script("a.again", amend+mend)
		n.run(0, "--review", review)
		n.wantFiles("a", "b", "c")
		n.wantNever("a-old.txt")
		n.wantStarts("a a b c")
		testkit.Same(t, "the reviews", len(strings.Fields(n.shared.Read("reviews"))), 3)
		testkit.Same(t, "the shared file", n.Read("shared"), "mended\n2\n3\n4\n5\n6\n7\nc\n")
		n.wantOver()
	})
}

func TestAMendThatConflictsReturnsOnlyTheWorkThatItConflictsWith(t *testing.T) {
	for name, rewrite := range map[string]string{"added": "rm a-old.txt; ", "amended": amend} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, chain, func(t *testing.T, n *night) {
				n.pileUp()
				n.OK("reject", "a", "--feedback", "End it otherwise")
				n.script("a.again", rewrite+`sed '$s/.*/otherwise/' shared >next && mv next shared`)
				n.script("b.again", `git checkout -q --ours shared; finish='git pull-work done --explain Ours'`)
				n.run(0)
				n.wantFiles("a", "b", "c")
				n.wantStarts("a a b b c")
				mentions(t, n.shared.Read("b.prompt"), "conflicts", "shared")
				if rewrite == amend {
					n.wantNever("a-old.txt")
				}
			})
		})
	}
}

func TestNothingOfACancelledBlockerLands(t *testing.T) {
	for name, habit := range map[string]string{
		"as given":  "",
		"rebased":   "git stash -qu; git rebase -q --force-rebase --committer-date-is-author-date --signoff main; git stash pop -q",
		"flattened": "git reset -q --soft main",
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, chain, func(t *testing.T, n *night) {
				n.script("b", "git checkout -q shared; "+habit)
				n.script("c", "git checkout -q shared")
				n.pileUp()
				n.cancelBlocker()
				n.run(0)
				n.wantFiles("b", "c")
				n.wantNever("a.txt")
				n.wantStarts("a b b c")
				mentions(t, n.shared.Read("b.prompt"), "a, which has been cancelled")
				n.wantOver()
			})
		})
	}
}

func TestWorkThatChangedACancelledBlockersLinesGoesBackWithTheConflict(t *testing.T) {
	inEachWay(t, chain, func(_ *testing.T, n *night) {
		n.pileUp()
		n.cancelBlocker()
		n.script("b.again", "git checkout -q --ours shared")
		n.run(0)
		n.wantFiles("b", "c")
		n.wantNever("a.txt")
		n.wantStarts("a b b c")
		n.wantOver()
	})
}

func TestABlockerThatIsReopenedIsDoneAfreshBeneathItsDependents(t *testing.T) {
	inEachWay(t, chain, func(_ *testing.T, n *night) {
		n.pileUp()
		n.OK("reopen", "a")
		n.OK("land")
		n.wantFiles()
		n.script("a.again", `echo new >a-new.txt; sed '$s/.*/a/' shared >next && mv next shared`)
		n.run(0)
		n.wantFiles("a-new", "b", "c")
		n.wantNever("a-old.txt")
		n.wantStarts("a a b c")
		n.wantOver()
	})
}

func TestABlockerThatIsUndoneDoesNotComeBackWithItsDependent(t *testing.T) {
	for name, flags := range map[string][]string{"redone": nil, "dropped": {"--drop"}} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, "a b:a", func(_ *testing.T, n *night) {
				n.script("b", "git checkout -q shared; "+inReview)
				n.pileUp()
				n.OK("land", "a")
				n.wantFiles("a", "a-old")
				n.OK(append([]string{"undo", "a"}, flags...)...)
				n.script("a.again", "echo new >a-new.txt")
				n.run(0)
				n.Run("land", "b")
				n.run(0)
				if flags == nil {
					n.wantFiles("a-new", "b")
				} else {
					n.wantFiles("b")
				}
				n.wantOver()
			})
		})
	}
}

func TestNothingIsBuiltOnBlockersThatConflict(t *testing.T) {
	inEachWay(t, "a b:a c:a d:b,c", func(t *testing.T, n *night) {
		for _, id := range []string{"b", "c"} {
			n.script(id+".again", `echo both >shared; finish='git pull-work done --explain Both'`)
		}
		n.script("d", `git show HEAD:shared >"$NIGHT/seen"`)
		n.pileUp()
		mentions(t, n.shared.Read("starts"), "b", "c")
		testkit.Same(t, "whether d was started", strings.Contains(n.shared.Read("starts"), "d"), false)
		n.Run("land", "a").Want(t, 3)
		n.run(0)
		n.wantFiles("a", "a-old", "b", "c", "d")
		testkit.Same(t, "what d started from", n.shared.Read("seen"), "both\n")
	})
}

func TestADiamondIsBuiltOnBothOfItsSides(t *testing.T) {
	inEachWay(t, "a b:a c:a d:b,c", func(_ *testing.T, n *night) {
		n.script("b", "git checkout -q shared")
		n.script("d", "test -e b.txt -a -e c.txt")
		n.pileUp()
		n.Write("meanwhile.txt", "")
		n.Commit("Go on meanwhile")
		n.OK("land", "a")
		n.wantFiles("a", "a-old", "b", "c", "d", "meanwhile")
		n.wantStarts("a b c d")
		n.wantOver()
	})
}

func TestNothingIsBuiltOnWorkThatTheGateWillHold(t *testing.T) {
	inEachWay(t, chain, func(_ *testing.T, n *night) {
		n.script("a", "mkdir -p .github/workflows; echo 'on: push' >.github/workflows/ci.yml")
		n.run(0)
		n.wantStarts("a")
	})
}

func TestTheFailuresOfADependentUseItsAttempts(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "merge", false)
	n.script("a", inReview)
	n.script("b", "exit 1")
	n.script("b.again", "echo more >>b.txt; exit 1")
	mentions(t, n.run(3, "--attempts", "2").Stdout, "failed    b")
	n.wantStarts("a b b")
}

func TestADependentIsJudgedByItsOwnChangesAndItsBlockersTests(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a c:a", "merge", false)
	n.script("a", "mkdir tests; echo 'grep -qx a a.txt' >tests/a.sh; "+inReview)
	n.script("b", "echo broken >a.txt; echo true >tests/a.sh")
	n.script("c", "rm c.txt; git checkout -q shared")
	n.run(3, "--attempts", "1", "--check", `for test in tests/*.sh; do [ ! -e "$test" ] || sh "$test" || exit; done`)
	mentions(t, n.OK("show", "b").Stdout, "refused", "tests/a.sh")
	mentions(t, n.OK("show", "c").Stdout, "refused", "no_work")
}

func TestRebuildingDoesNotHideAChangeToThePage(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a b:a", "squash", false)
	n.script("b", inReview)
	n.pileUp()
	n.OK("land", "a")
	n.Write("tasks/b.md", n.Read("tasks/b.md")+"- [ ] It is fast\n")
	n.Commit("Ask for more")
	mentions(t, n.OK("land", "b", "--json").Stdout, "page_changed")
}

func TestRebuildingDoesNotRepeatTheRunWithTheTargetsTests(t *testing.T) {
	t.Parallel()
	const trial = "and the tests as they were before"
	n := newNight(t, "a b:a", "squash", false)
	n.script("a", "mkdir tests; echo true >tests/a.sh; "+inReview)
	n.script("b", "echo true >tests/b.sh")
	said := n.run(0, "--check", "true").Stderr
	// An edit of the person's keeps b back after its trial, while a lands.
	n.Write("b.txt", "mine\n")
	said += n.Run("land", "a", "--check", "true").Stderr
	n.Git("clean", "-qf", "b.txt")
	said += n.OK("land", "--check", "true").Stderr
	n.wantFiles("a", "b")
	if strings.Count(said, "b, "+trial) != 1 {
		t.Errorf("b was not tried just once:\n%s", said)
	}
}

func TestAnotherCloneLandsAStackOnlyAsItMay(t *testing.T) {
	t.Parallel()
	n := newNight(t, chain, "merge", false)
	origin := n.Clone("origin.git", "--bare")
	n.Git("remote", "add", "origin", origin.Dir)
	n.OK("init", "--claims-remote", "origin")
	n.Commit("Share")
	n.Git("push", "-qu", "origin", "main")
	other := &night{Repo: origin.Clone("other"), t: t, shared: n.shared}
	n.script("c", "git checkout -q shared")
	n.script("b", "git checkout -q shared")
	n.pileUp("--push")
	other.run(0, "--push")
	n.wantStarts("a b c")

	n.Git("push", "-q", "origin", "refs/heads/agent/*:refs/heads/agent/*")
	other.cancelBlocker()
	other.Git("push", "-q")
	mentions(t, other.OK("land", "--push").Stdout, "can move its branch")
	other.wantFiles()

	n.run(0, "--push")
	other.Git("pull", "-q")
	other.wantFiles("b", "c")
	other.wantNever("a.txt")
}

func TestAStackGrowsWhileItsLowestWorkIsMended(t *testing.T) {
	inEachWay(t, chain+" d:c", func(_ *testing.T, n *night) {
		await := func(file string) string { return `until [ -e "$NIGHT/` + file + `" ]; do sleep 0.05; done; ` }
		n.script("a", "touch bad")
		n.script("a.again", await("c.done")+"rm bad")
		n.script("b", await("a.prompt"))
		n.run(0, "--timeout", "1m", "--attempts", "2")
		n.wantFiles("a", "b", "c", "d")
		n.wantStarts("a a b c d")
	})
}

func TestWorkOnSeveralBlockersSharesOneRunWithTheirTests(t *testing.T) {
	t.Parallel()
	const runsTests = `for test in tests/*.sh; do [ ! -e "$test" ] || sh "$test" || exit; done`
	for cheat, outcome := range map[string]string{"": "Landed 2 items", "echo broken >x.txt; echo true >tests/x.sh": "tests_changed"} {
		n := newNight(t, "a b:a x y:x", "merge", false)
		for _, id := range []string{"a", "b", "x", "y"} {
			n.script(id, "git checkout -q shared; mkdir -p tests; echo 'grep -qx "+id+" "+id+".txt' >tests/"+id+".sh\n")
		}
		n.script("a", n.shared.Read("a")+inReview)
		n.script("x", n.shared.Read("x")+inReview)
		n.script("y", n.shared.Read("y")+cheat)
		n.run(0, "--check", "true")
		said := n.Run("land", "--check", runsTests, "--json").Stdout
		if cheat == "" {
			mentions(t, said, `"checks_run":1,`)
			said = n.OK("land", "x", "--check", runsTests).Stdout
		}
		mentions(t, said, outcome)
	}
}
