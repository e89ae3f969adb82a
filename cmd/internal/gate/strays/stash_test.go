package strays_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const twoEntries = `echo older-draft >>src/b.go; git stash -qm older; echo private-draft >>src/a.go; git stash -q`

func TestAPersonsStashSurvives(t *testing.T) {
	for _, agent := range []string{
		"git stash -q; git stash pop -q", "git stash apply -q", "git stash drop -q", "git stash pop -q; git stash pop -q",
		"git stash clear; git gc -q --prune=now", "git checkout stash@{0} -- src/a.go",
		"echo other >>src/a.go; git commit -qam other; git stash pop -q; git checkout --theirs src/a.go",
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(twoEntries)
			before := n.Git("stash", "list", "--format=%H %gs")
			n.run(map[string]string{"a": agent})
			says(t, n.expect("", "a").NeedsYou[0].Message, before[:7], "not its own")
			testkit.Same(t, "the stash", n.Git("stash", "list", "--format=%H %gs"), before)
		})
	}
}

func TestWorkWithAPersonsStashDoesNotLandAfterARejection(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.person(`echo private-draft >idea.txt; git stash -qu`)
	n.run(map[string]string{"a": "git stash pop -q"})
	mend := n.expect("", "a").NeedsYou[0].Mend
	n.person(mend[len(mend)-1])
	n.run(map[string]string{"a": "git rm -q idea.txt"})
	says(t, n.expect("", "a").NeedsYou[0].Message, "still have lines", "idea.txt")
	n.OK("reject", "a", "--feedback", "Out of every commit")
	n.run(map[string]string{"a": "git reset -q --hard main"})
	n.expect("a", "")
	testkit.Same(t, "the commits with the draft", n.Git("log", "-Sprivate-draft", "main"), "")
}

func TestAnAgentMayUseItsOwnEntries(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b")
	n.person(twoEntries)
	before := n.Git("stash", "list", "--format=%H")
	_, wait := n.start(map[string]string{
		"a": `echo a >>src/a.go; git stash -q; say stashed; hear inner; git stash pop -q
			git switch -q --detach; git stash -q; git stash apply -q; git stash drop -q; git switch -q -`,
		"b": `hear stashed; echo b >>src/b.go; git stash -q; git stash pop -q; git rebase -q --autostash main; say popped`,
	}, "--jobs", "2")
	n.person(`hear popped; echo mine >>notes.txt; git stash -q; git stash pop -q; say inner`)
	wait()
	n.expect("a b", "")
	testkit.Same(t, "the stash", n.Git("stash", "list", "--format=%H"), before)
}

func TestAgentsThatSwapTheirEntriesAreBothHeld(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b", "c")
	n.run(map[string]string{
		"a": `echo from-a >>src/a.go; git stash -q; say 1; hear 2; git stash pop -q; say 3`,
		"b": `hear 1; echo from-b >>src/b.go; git stash -q; say 2; hear 3; git stash pop -q; say 4`,
		"c": `hear 4`,
	}, "--jobs", "3")
	for _, need := range n.expect("c", "a b").NeedsYou {
		says(t, need.Message, "the agent of "+strings.Trim("ab", need.ID))
	}
}

func TestAnEntryIsNotPutBackOnTopOfAnAgents(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b")
	n.person(`echo private-draft >>src/a.go; git stash -q`)
	before := n.Git("stash", "list", "--format=%H")
	n.run(map[string]string{
		"a": `git stash pop -q; say popped; hear stashed`,
		"b": `hear popped; echo b >>src/b.go; git stash -q; say stashed
			until git pull-work report | grep -q 'stash entry'; do sleep 0.1; done; git stash pop -q`,
	}, "--jobs", "2")
	n.expect("b", "a")
	testkit.Same(t, "the stash", n.Git("stash", "list", "--format=%H"), before)
}

func TestAnEntryThatNoListingSawIsPutBack(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	_, wait := n.start(map[string]string{"a": `say started; hear stashed; git stash pop -q`})
	n.person(`hear started; echo private-draft >>src/a.go; git stash -q; say stashed`)
	wait()
	n.expect("", "a")
	says(t, n.Git("stash", "show", "-p"), "private-draft")
}

func TestWhatAKilledRunsAgentDidIsFoundLater(t *testing.T) {
	for name, next := range map[string]func(*night){
		"by a run":     func(n *night) { n.run(nil) },
		"by a landing": func(n *night) { n.Run("land") },
		"by a report":  func(*night) {},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(twoEntries + `; echo draft >>notes.txt`)
			before := n.Git("stash", "list", "--format=%H")
			run, wait := n.start(map[string]string{
				"a": `git stash pop -q; (cd "$MAIN"; git checkout -q notes.txt; ` + strayCommit + `); work; finish; say strayed; sleep 100`,
			})
			n.hear("strayed")
			testkit.Must(t, run.Process.Kill())
			wait()
			n.awaitNoJob()
			next(n)
			says(t, n.OK("report").Stdout, before[:7], "Stray work", "notes.txt")
			testkit.Same(t, "the stash", n.Git("stash", "list", "--format=%H"), before)
			testkit.Same(t, "the notes", n.Read("notes.txt"), "first line\ndraft\n")
			n.Run("land")
			n.expect("", "a")
		})
	}
}
