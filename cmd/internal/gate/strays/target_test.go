package strays_test

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const strayCommit = `echo stray >stray.txt && git add stray.txt && git commit -qm "Stray work"`

func TestAnAgentsCommitOnTheTargetIsNamed(t *testing.T) {
	for name, c := range map[string]struct{ before, agent string }{
		"in the main checkout": {"", `(cd "$MAIN" && ` + strayCommit + `)`},
		"by an alias":          {"git config alias.ci commit", `echo stray >"$MAIN/notes.txt"; git -C "$MAIN" ci -qam "Stray work"`},
		"backdated":            {"", `(cd "$MAIN" && export GIT_COMMITTER_DATE=2001-01-01T00:00:00Z && ` + strayCommit + `)`},
		"by a merge there":     {"", strayCommit + `; git -C "$MAIN" merge -q "$(git branch --show-current)"`},
		"by update-ref":        {"git switch -qc mine", strayCommit + `; git update-ref refs/heads/main HEAD`},
		"by branch -f":         {"git switch -qc mine", strayCommit + `; git branch -f main`},
		"by a push":            {"git switch -qc mine", strayCommit + `; git push -q . HEAD:main`},
		"by a fetch":           {"git switch -qc mine", strayCommit + `; git fetch -q . HEAD:main`},
		"in its own worktree":  {"git switch -qc mine", `git switch -q main; ` + strayCommit + `; git switch -q -`},
		"past the hooks":       {"git pull-work hooks install", `(cd "$MAIN" && ` + strayCommit + ` --no-verify)`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(c.before)
			n.run(map[string]string{"a": c.agent})
			need := n.expect("", "a").NeedsYou[0]
			sha := n.Git("log", "--format=%h", "--grep=Stray work", "main")
			says(t, need.Message, sha, "Stray work", "on main unchecked")
			says(t, strings.Join(need.Mend, "\n"), "git revert --no-edit "+sha)
		})
	}
}

func TestTheHooksRefuseAnAgentTheTarget(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b")
	n.addOrigin()
	n.OK("hooks", "install")
	start := n.Git("rev-parse", "main")
	_, wait := n.start(map[string]string{
		"a": `(cd "$MAIN" && ` + strayCommit + `) || say refused; hear committed`,
		"b": `work; git add -A; git commit -qm b; git push -q origin HEAD:main || say kept; hear committed`,
	}, "--jobs", "2")
	n.hear("refused")
	n.hear("kept")
	testkit.Same(t, "main", n.Git("rev-parse", "main", "origin/main"), start+"\n"+start)
	n.person(`echo mine >>notes.txt; git commit -qm Mine notes.txt; say committed`)
	wait()
	says(t, n.expect("b", "a").NeedsYou[0].Message, "stray.txt", "main checkout")
}

func TestARewoundTargetCanBePutRight(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.Write("mine.txt", "a day's work\n")
	mine := n.Commit("Mine")
	n.run(map[string]string{"a": `git -C "$MAIN" reset -q --hard HEAD~1`})
	need := n.expect("", "a").NeedsYou[0]
	says(t, need.Message, mine[:7], "off main")
	n.mend(need)
	testkit.Same(t, "main", n.Git("rev-parse", "main"), mine)
}

func TestASwitchOfTheMainCheckoutIsNamed(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b")
	n.run(map[string]string{
		"a": `git -C "$MAIN" switch -qc detour; git -C "$MAIN" switch -q main`,
		"b": `git -C "$MAIN" checkout -qb fix`,
	})
	need := n.expect("a", "b").NeedsYou[0]
	says(t, need.Message, "switched the main checkout from main to fix")
	n.mend(need)
	testkit.Same(t, "the branch", n.Git("branch", "--show-current"), "main")
}

func TestAnAgentsPushToTheUpstreamIsNamed(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.addOrigin()
	n.run(map[string]string{"a": strayCommit + `; git push -q origin HEAD:main`})
	says(t, n.expect("", "a").NeedsYou[0].Message, "Stray work", "on origin/main unchecked")
}

func TestAnUncheckedCommitIsNotPushed(t *testing.T) {
	decisions := map[string]func(*night){
		"reverted": func(n *night) {
			n.mend(n.report().NeedsYou[0])
			n.OK("land", "--push")
		},
		"approved": func(n *night) { n.OK("land", "a", "--push") },
	}
	for name, decide := range decisions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a", "b")
			n.addOrigin()
			start := n.Git("rev-parse", "main")
			// The other item lands while the agent that strayed is still at work.
			n.run(map[string]string{
				"a": `(cd "$MAIN" && ` + strayCommit + `); say strayed; until git cat-file -e main:b.txt 2>/dev/null; do sleep 0.1; done`,
				"b": `hear strayed`,
			}, "--jobs", "2", "--push")
			says(t, n.expect("b", "a").NeedsYou[0].Message, "Stray work")
			n.OK("land", "--push")
			testkit.Same(t, "the upstream", n.Git("rev-parse", "origin/main"), start)
			decide(n)
			testkit.Same(t, "the upstream", n.Git("rev-parse", "origin/main"), n.Git("rev-parse", "main"))
		})
	}
}

func TestARejectionDoesNotApproveTheCommit(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.addOrigin()
	start := n.Git("rev-parse", "main")
	n.run(map[string]string{"a": `(cd "$MAIN" && ` + strayCommit + `)`}, "--push")
	n.OK("reject", "a", "--feedback", "Stay in your worktree")
	n.run(map[string]string{"a": `echo more >more.txt`}, "--push")
	says(t, n.expect("a", "a").NeedsYou[0].Message, "Stray work", "no landing will push those commits")
	testkit.Same(t, "the upstream", n.Git("rev-parse", "origin/main"), start)
	n.Git("push", "-q")
	n.expect("a", "")
}

func TestAnAgentThatMergesItsOwnFinishedWorkIsReported(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.run(map[string]string{"a": `work; finish; git -C "$MAIN" merge -q "$(git branch --show-current)"; exit`})
	r := n.report()
	testkit.Same(t, "the needs", len(r.NeedsYou), 1)
	says(t, r.NeedsYou[0].Message, "Finish a", "unchecked")
}

func TestWorkThatAnAgentMergedIsMeasuredWhole(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.run(map[string]string{"a": strayCommit + `; work; finish; git -C "$MAIN" merge -q "$(git branch --show-current)"; exit`})
	landed := n.expect("a", "a").Landed[0]
	testkit.Same(t, "the files", landed.Files, []string{"a.txt", "stray.txt"})
	testkit.Same(t, "the lines", landed.Added, 2)
}

func TestARevertedMergeDoesNotHoldTheNextTry(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.run(map[string]string{"a": `work; finish; git -C "$MAIN" merge -q --no-ff -m Merge "$(git branch --show-current)"; exit`})
	n.mend(n.report().NeedsYou[0])
	n.run(nil)
	n.expect("a", "")
	testkit.Same(t, "the work", n.Read("a.txt"), "the work on a\n")
}
