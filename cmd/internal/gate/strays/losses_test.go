package strays_test

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// copied is a line of a script that waits until a look has kept a copy with some text.
func (n *night) copied(text string) string {
	return fmt.Sprintf("until grep -rqs %q %q; do sleep 0.05; done; ", text, n.Path(".git/kiwi/strays/copies"))
}

// meanwhile runs a night in which a person does something after the agent of a has done one thing, and before it does another.
func (n *night) meanwhile(first, person, then string) {
	n.t.Helper()
	_, wait := n.start(map[string]string{"a": first + "\nsay ready; hear go; " + then})
	n.hear("ready")
	n.person(person + "\nsay go")
	wait()
}

func TestWorkBegunDuringTheAttemptIsPutBack(t *testing.T) {
	for name, agent := range map[string]string{
		"reset":    `git -C "$MAIN" reset -q --hard; git -C "$MAIN" clean -fdq`,
		"checkout": `git -C "$MAIN" checkout -q .; git -C "$MAIN" clean -fq new.txt`,
		"stash":    `git -C "$MAIN" stash -uq`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.meanwhile("", `echo draft >>notes.txt; echo idea >new.txt; `+n.copied("idea"), agent)
			says(t, n.expect("", "a").NeedsYou[0].Message, "your uncommitted new.txt, notes.txt was put back")
			testkit.Same(t, "the files", n.Read("notes.txt")+n.Read("new.txt"), "first line\ndraft\nidea\n")
		})
	}
}

func TestAnOverwriteOfWorkBegunDuringTheAttemptNamesItsCopy(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.meanwhile("", `echo draft >>notes.txt; `+n.copied("draft"), `echo agent | tee notes.txt >"$MAIN/notes.txt"`)
	n.mend(n.expect("", "a").NeedsYou[0])
	n.person(`grep -q draft notes.txt.earlier-*`)
}

func TestADestructiveCommandIsToldEvenIfNoLookSawALoss(t *testing.T) {
	for _, command := range []string{"reset -q --hard", "clean -fdq", "checkout -q notes.txt", "stash -uq"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.run(map[string]string{"a": `git -C "$MAIN" ` + command})
			says(t, n.expect("", "a").NeedsYou[0].Message, "git "+command, "may have taken uncommitted work")
		})
	}
}

func TestLinksAndMovesArePutBack(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.person(`ln -s src/a.go old; git add old; git commit -qm Link; ln -sf notes.txt old; ln -s ../nowhere new; git mv src/a.go src/c.go`)
	n.run(map[string]string{"a": `git -C "$MAIN" reset -q --hard; git -C "$MAIN" clean -fdq`})
	n.expect("", "a")
	testkit.Same(t, "the files", n.Exec("sh", "-c", "readlink old; readlink new; ls src").Stdout, "notes.txt\n../nowhere\nb.go\nc.go\n")
}

func TestAMendKeepsLaterWork(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.person(`seq 5 >notes.txt; git commit -qam Longer; echo early >>notes.txt; echo old >new.txt`)
	n.meanwhile(`git -C "$MAIN" reset -q --hard; git -C "$MAIN" clean -fq`, `{ echo later; seq 5; } >notes.txt; echo newer >new.txt`, "")
	n.mend(n.expect("", "a").NeedsYou[0])
	testkit.Same(t, "the notes", n.Read("notes.txt"), "later\n1\n2\n3\n4\n5\nearly\n")
	testkit.Same(t, "the new files", n.Exec("sh", "-c", "cat new.txt new.txt.earlier-*").Stdout, "newer\nold\n")
}

func TestWorkThatACommitSweptUpIsNamedAndKept(t *testing.T) {
	const commit = `echo own >own.txt; git add own.txt; git add -A; git commit -qm "Add all"`
	for name, agent := range map[string]string{
		"on the target":     commit,
		"amended":           commit + `; git commit -q --amend -m Better`,
		"on another branch": `git switch -qc fix; ` + commit,
		"and then dropped":  commit + `; git reset -q --hard HEAD~1`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(`echo draft >>notes.txt; printf 'idea\0' >"an idea"`)
			n.run(map[string]string{"a": `(cd "$MAIN"; ` + agent + `)`})
			need := n.expect("", "a").NeedsYou[0]
			says(t, need.Message, "your uncommitted an idea, notes.txt")
			n.mend(need)
			testkit.Same(t, "the files", n.Read("notes.txt")+n.Read("an idea"), "first line\ndraft\nidea\x00")
			testkit.Same(t, "the status", strings.Fields(n.Git("status", "--short")), strings.Fields(`M notes.txt ?? "an idea"`))
		})
	}
}

func TestAnAgentMayTakeAwayWhatItLeft(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.run(map[string]string{"a": `echo agent | tee x.go "$MAIN/x.go" notes.txt >"$MAIN/notes.txt"`})
	n.OK("reject", "a", "--feedback", "Take your files out of the main checkout")
	n.run(map[string]string{"a": `git -C "$MAIN" clean -fq x.go; git -C "$MAIN" checkout -q -- notes.txt; echo more | tee -a x.go >>notes.txt`})
	testkit.Same(t, "the warnings", len(n.expect("a", "").Warnings), 0)
	testkit.Same(t, "the status", n.Git("status", "--short"), "")
}
