package strays_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

const uncommittedWork = `echo draft >>src/a.go; mkdir new; echo idea >"new/an idea.sh"; chmod +x "new/an idea.sh"`

func TestAPersonsUncommittedWorkIsPutBack(t *testing.T) {
	for _, command := range []string{"checkout -q .", "restore .", "reset -q --hard", "clean -fdq", "stash -uq"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(uncommittedWork)
			n.run(map[string]string{"a": `git -C "$MAIN" ` + command})
			r := n.expect("", "a")
			says(t, r.NeedsYou[0].Message, "git "+command, "put back")
			testkit.Same(t, "the files", n.Read("src/a.go")+n.Read("new/an idea.sh"), "first line\ndraft\nidea\n")
			n.person(`test -x "new/an idea.sh"`)
			testkit.Same(t, "the warnings", len(r.Warnings), 0)
		})
	}
}

func TestWorkThatCannotSimplyBePutBackIsKept(t *testing.T) {
	for name, agent := range map[string]string{
		"overwritten":           `echo mine >"$MAIN/src/a.go"; git -C "$MAIN" add src`,
		"reset and overwritten": `git -C "$MAIN" reset -q --hard; echo mine >>"$MAIN/src/a.go"; git -C "$MAIN" add src`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a")
			n.person(`echo draft >>src/a.go`)
			n.run(map[string]string{"a": agent})
			n.mend(n.expect("", "a").NeedsYou[0])
			testkit.Same(t, "the file", n.Read("src/a.go"), "first line\ndraft\n")
		})
	}
}

func TestANameThatIsNotTextIsPutBack(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the file system refuses such names")
	}
	t.Parallel()
	const name = "-odd\n\xff\"name"
	n := newNight(t, "a")
	n.Write(name, "draft")
	n.run(map[string]string{"a": `git -C "$MAIN" clean -fq`})
	n.expect("", "a")
	testkit.Same(t, "the file", n.Read(name), "draft")
}

func TestAnEditByAnAbsolutePathHoldsOnlyItsItem(t *testing.T) {
	for name, c := range map[string]struct{ page, agent, why string }{
		"an expected file":  {"expected_files: [src/a.go, a.txt]", `echo fix >>"$MAIN/src/a.go"`, "lacks the change"},
		"deleted":           {"expected_files: [src/a.go, a.txt]", `rm "$MAIN/src/a.go"`, "lacks the change"},
		"in its scope":      {"planning_scope_refs: [src/]", `echo fix >>"$MAIN/src/a.go"`, "none of the work"},
		"with no scope":     {"priority: 1", `echo fix >>"$MAIN/src/a.go"; say done; finish; exit`, "none of the work"},
		"in both checkouts": {"priority: 1", `echo fix | tee -a src/a.go >>"$MAIN/src/a.go"`, "the same change is on its branch"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "b", "c", "d")
			n.Page("a", "status: todo", c.page)
			n.Commit("Plan a")
			n.run(map[string]string{"a": `hear b; hear c; hear d; ` + c.agent + `; say done`, "[bcd]": `say $KIWI_ITEM; hear done`}, "--jobs", "4")
			r := n.expect("b c d", "a")
			says(t, r.NeedsYou[0].Message, "src/a.go", c.why)
			testkit.Same(t, "the warnings", len(r.Warnings), 0)
			n.mend(r.NeedsYou[0])
			testkit.Same(t, "the status", n.Git("status", "--short"), "")
			n.OK("land", "a")
			says(t, n.expect("a b c d", "").LookAt[0].Message, "src/a.go")
		})
	}
}

func TestAClientsToolShowsWhoEdited(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a", "b")
	client := "#!/bin/sh\n" + prelude + `
use() { printf '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"%s","input":{"file_path":"%s"}}]}}\n' "$1" "$MAIN/$2"; }
if test $KIWI_ITEM = a; then use Edit src/a.go; hear read; echo fix >>"$MAIN/src/a.go"; say edited; else use Read src/a.go; say read; hear edited; fi
work; finish`
	bin := t.TempDir()
	testkit.Must(t, os.WriteFile(bin+"/claude", []byte(client), 0o755))
	n.Exec("sh", "-c", `PATH="$0:$PATH" git pull-work run --agent claude --land --no-review --jobs 2`, bin)
	says(t, n.expect("b", "a").NeedsYou[0].Message, "src/a.go", "Edit tool")
}

func TestAChangeThatCouldBeAnybodysIsMentioned(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.person(`echo draft >mine.txt`)
	n.run(map[string]string{"a": `rm "$MAIN/mine.txt"; echo more >>"$MAIN/notes.txt"`})
	r := n.expect("a", "")
	testkit.Same(t, "the warnings", len(r.Warnings), 1)
	says(t, r.Warnings[0].Message, "somebody changed mine.txt, notes.txt in the main checkout; if it was not you")
	_, kept, _ := strings.Cut(r.Warnings[0].Message, "mine.txt is in ")
	testkit.Same(t, "the copy", n.Exec("sh", "-c", "cat "+kept).Stdout, "draft\n")
}

func TestAPersonAtWorkHoldsNothing(t *testing.T) {
	for _, hooks := range []string{"status", "install"} {
		t.Run("hooks "+hooks, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "b", "c", "d")
			n.Page("a", "status: todo", "planning_scope_refs: [src/]")
			n.Commit("Plan a")
			n.addOrigin()
			n.Run("hooks", hooks)
			n.person(`echo old >>notes.txt; git stash -q; echo draft >>notes.txt`)
			_, wait := n.start(map[string]string{
				"a": `say a; hear done; echo fix >>src/b.go`,
				// These look at the main checkout, follow the target, and run tests that have a repository of their own.
				"b": `start=$(git rev-parse HEAD); say b; until test -e "$SIGNALS/done"; do sleep 0.05; git --no-optional-locks -C "$MAIN" status -s >/dev/null; git -C "$MAIN" stash list >/dev/null; git merge -q main; git reset -q --hard $start; done`,
				"c": `start=$(git rev-parse HEAD); say c; until test -e "$SIGNALS/done"; do sleep 0.05; git checkout -q main -- src/a.go; git reset -q --hard main; git rebase -q main; git reset -q --hard $start; done`,
				"d": `say d; until test -e "$SIGNALS/done"; do sleep 0.05; (cd "$(mktemp -d "$SIGNALS/XXXXXX")"; git init -q; ` + strayCommit + `; git stash clear; git update-ref refs/heads/main HEAD); done`,
			}, "--jobs", "4", "--push")
			n.person(`hear a; hear b; hear c; hear d
				git stash -q; git pull -q; git stash pop -q
				echo edit >>src/a.go; git commit -qm Mine src/a.go; git commit -q --amend -m Better
				echo oops >>src/a.go; git commit -qm Oops src/a.go; git reset -q --keep HEAD~1
				git switch -qc side; git switch -q main
				echo more >>src/a.go; echo new >src/new.go; git checkout -q notes.txt; git stash drop -q
				git pull-work new Later --json >/dev/null
				say done`)
			wait()
			r := n.report()
			for _, need := range r.NeedsYou {
				says(t, need.Message, "they see only pages that are committed")
			}
			testkit.Same(t, "the items that landed", len(r.Landed), 4)
			testkit.Same(t, "the upstream", n.Git("rev-parse", "origin/main"), n.Git("rev-parse", "main"))
			testkit.Same(t, "the stash", n.Git("stash", "list"), "")
			testkit.Same(t, "the notes", n.Read("notes.txt"), "first line\n")
		})
	}
}

func TestAQuietNightLeavesNoTrace(t *testing.T) {
	for _, ignored := range []string{"", "tasks/"} {
		t.Run("ignoring "+ignored, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, "a", "b", "c", "d", "e", "f")
			n.Write(".gitignore", ignored)
			n.person(`git rm -rq --cached tasks; git add -A; git commit -qm Ignore; echo old >>notes.txt; git stash -q; echo draft >>notes.txt`)
			n.run(nil, "--jobs", "3")
			testkit.Same(t, "the warnings", len(n.expect("a b c d e f", "").Warnings), 0)
			left := n.Exec("sh", "-c", `find .git/kiwi/strays -type f -size +0 ! -path '*/strays/????????????????????????.json'; ls .git | grep STASH`)
			testkit.Same(t, "what is left", left.Stdout, "")
		})
	}
}

func TestARunWithNoWorktreeIsNotWatched(t *testing.T) {
	t.Parallel()
	n := newNight(t, "a")
	n.OK("hooks", "install")
	n.OK("run", "--actor", "agent:a", "--", "sh", "-ec", prelude+"work; finish")
	testkit.Same(t, "the needs", len(n.report().NeedsYou), 0)
	testkit.Same(t, "the last commit", n.Git("log", "-1", "--format=%s", "main"), "Finish a")
}
