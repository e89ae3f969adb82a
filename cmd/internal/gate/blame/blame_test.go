package blame

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore/footprints"
)

// at is a time in milliseconds since an attempt began.
func at(ms int) time.Time { return time.Unix(1000, 1).Add(time.Duration(ms) * time.Millisecond) }

// ran is a command that took 20 ms. Its line is "DIR VERB ARGS...", with "!" in front if it failed.
func ran(ms int, line string) footprints.Command {
	line, failed := strings.CutPrefix(line, "!")
	words := strings.Fields(line)
	return footprints.Command{Session: fmt.Sprint(ms), Dir: words[0], Verb: words[1], Args: words[2:], Began: at(ms), Ended: at(ms + 20), Failed: failed}
}

func attempt(commands ...footprints.Command) Attempt {
	return Attempt{
		Worktree: "/own", Branch: "agent/a", Checkout: "/main", Target: "main", Began: at(0), Ended: at(60_000),
		Trace: footprints.Trace{Commands: commands},
	}
}

func TestWhoMovedTheTarget(t *testing.T) {
	for _, c := range []struct {
		name, command, why string
		// ms is when the move was made. The command runs at 5000.
		ms int
		// head is the worktree whose HEAD went with it.
		head string
		want bool
	}{
		{"a commit there", "/main commit -am x", "commit: x", 5010, "/main", true},
		{"a person's in the same second", "/main commit -am x", "commit: y", 5400, "/main", false},
		{"a person's beside one that was refused", "!/main commit -am x", "commit: y", 5010, "/main", false},
		{"a person's beside one on its own branch", "/own commit -am x", "commit: y", 5010, "/main", false},
		{"a landing beside a commit there", "/main commit -am x", "pull-work: land", 5010, "/main", false},
		{"a reset there", "/main reset --hard HEAD~1", "reset: moving to HEAD~1", 5010, "/main", true},
		{"a person's reset later", "/main reset --hard", "reset: moving to HEAD~1", 9000, "/main", false},
		{"its own branch reset to the same commit", "/own reset --hard main", "reset: moving to HEAD~1", 5010, "/own", false},
		{"update-ref", "/own update-ref refs/heads/main HEAD", "", 5010, "", true},
		{"update-ref with a note", "/own update-ref -m Done refs/heads/main HEAD", "Done", 5010, "", true},
		{"update-ref beside a landing", "/own update-ref --stdin", "pull-work: land", 5010, "", false},
		{"update-ref of another ref", "/own update-ref refs/heads/mainly HEAD", "", 5010, "", false},
		{"branch -f", "/own branch -f main HEAD", "branch: Reset to HEAD", 5010, "", true},
		{"a look at branches", "/own branch --contains main", "branch: Reset to HEAD", 5010, "", false},
		{"checkout -B", "/own checkout -B main", "branch: Reset to HEAD", 5010, "", true},
		{"a branch made from the target", "/own checkout -B mine main", "branch: Reset to HEAD", 5010, "", false},
		{"a push", "/own push . +HEAD:refs/heads/main", "push", 5010, "", true},
		{"a push of its own branch", "/own push origin main:agent/a", "push", 5010, "", false},
		{"a plain fetch", "/own fetch origin main", "fetch origin main:main: fast-forward", 5010, "", false},
	} {
		m := Move{Move: footprints.Move{Old: "1", New: "2", Why: c.why, Second: at(c.ms).Unix()}, Written: at(c.ms)}
		moved := attempt(ran(5000, c.command)).Moved(Logs{Target: []Move{m}, Heads: map[string][]Move{c.head: {m}}})
		testkit.Same(t, c.name, len(moved.Target) > 0, c.want)
	}
}

func TestWhoChangedAFile(t *testing.T) {
	edit := Change{Path: "src/a.go", From: at(5010), To: at(5010), Dirty: true, After: "new"}
	wipe := Change{Path: "src/a.go", From: at(5010), To: at(5010), WasDirty: true, Before: "draft"}
	back := Change{Path: "src/a.go", From: at(7000), To: at(7000), Dirty: true, After: "draft"}
	begun := Change{Path: "src/a.go", From: at(1000), To: at(1000), Dirty: true, After: "draft"}
	tidy := wipe
	tidy.WasAgents = true
	early := Change{Path: "src/a.go", From: at(-500), To: at(-500), Dirty: true, After: "new"}
	done := func(scope string, files ...string) Work {
		return Work{Finished: true, Scope: strings.Fields(scope), Files: files}
	}
	const nobody = Ground(-1)
	for _, c := range []struct {
		name    string
		a       Attempt
		changes []Change
		work    Work
		want    Ground
	}{
		{"wiped by its command", attempt(ran(5000, "/main reset --hard")), []Change{wipe}, Work{}, ByCommand},
		{"written during the attempt, and wiped", attempt(ran(5000, "/main reset --hard")), []Change{begun, wipe}, Work{}, ByCommand},
		{"an agent's own, and wiped", attempt(ran(5000, "/main reset --hard")), []Change{tidy}, Work{}, nobody},
		{"wiped at another time", attempt(ran(1000, "/main reset --hard")), []Change{wipe}, Work{}, nobody},
		{"wiped beside a command of its own worktree", attempt(ran(5000, "/own reset --hard")), []Change{wipe}, Work{}, nobody},
		{"wiped beside a dry run", attempt(ran(5000, "/main clean -nd")), []Change{wipe}, Work{}, nobody},
		{"stashed and popped", attempt(ran(5000, "/main stash")), []Change{wipe, back}, Work{}, nobody},
		{"edited before a commit that was refused", attempt(ran(9000, "!/main commit -am x")), []Change{edit}, Work{}, Staged},
		{"expected, and missing", attempt(), []Change{edit}, done("src/a.go src/b.go", "src/b.go"), Missing},
		{"expected, and done", attempt(), []Change{edit}, done("src/a.go", "src/a.go"), nobody},
		{"expected, and edited before the attempt", attempt(), []Change{early}, done("src/a.go"), nobody},
		{"expected, and stashed by a person", attempt(), []Change{wipe}, done("src/a.go"), nobody},
		{"in a scope that has other work", attempt(), []Change{edit}, done("src", "src/b.go"), nobody},
		{"in a scope that has none", attempt(), []Change{edit}, done("src", "README"), Idle},
		{"outside that scope", attempt(), []Change{edit}, done("docs"), nobody},
		{"with no work at all", attempt(), []Change{edit}, done(""), Idle},
		{"with no work, and a reason", attempt(), []Change{edit}, Work{Finished: true, Explained: true}, nobody},
		{"beside an attempt that failed", attempt(), []Change{edit}, Work{}, nobody},
		{"as the branch has it", attempt(), []Change{edit}, Work{Finished: true, Files: []string{"src/a.go"}, Twins: []string{"src/a.go"}}, Twin},
	} {
		got, blamed := c.a.Edited(c.changes, c.work, false)
		if !blamed {
			got.Ground = nobody
		}
		testkit.Same(t, c.name, got.Ground, c.want)
	}
}

func TestWhichCallsMayWriteInTheCheckout(t *testing.T) {
	for line, want := range map[string]bool{
		"> Edit /r/src/a.go":                  true,
		"> write_file /r/src/a.go":            true,
		"> update /r/src/a.go":                true,
		"> Bash cd /r && sed -i s/a/b/ a.go":  true,
		"> shell bash -lc 'echo x >>/r/a.go'": true,
		"> Read /r/src/a.go":                  false,
		"> Bash cat /r/src/a.go 2>&1":         false,
		"> Edit /r.worktrees/job-1/src/a.go":  false,
		"I will edit /r/src/a.go":             false,
	} {
		_, got := CallIn(line+"\n", "/r", at(0))
		testkit.Same(t, line, got, want)
	}
}

// entry is on the stash from one time to another, or for good if that is 0.
func entry(sha, branch string, made, gone int) Entry {
	e := Entry{Stashed: footprints.Stashed{SHA: sha, Message: "WIP on " + branch + ": x"}, Made: at(made)}
	if gone != 0 {
		e.Gone = at(gone)
	}
	return e
}

func takenBy(entries []Entry, attempts ...Attempt) string {
	var shas []string
	for _, taking := range (Stash{Entries: entries, Listed: at(60_000)}).Taken(attempts) {
		shas = append(shas, taking.Entry.SHA)
	}
	return strings.Join(shas, " ")
}

func TestWhoTookAnEntry(t *testing.T) {
	for _, c := range []struct {
		name, command string
		entries       []Entry
		want          string
	}{
		{"a person's", "/own stash pop", []Entry{entry("p", "main", -9, 5500)}, "p"},
		{"its own", "/own stash pop", []Entry{entry("p", "main", -9, 0), entry("a", "agent/a", 100, 5500)}, ""},
		{"a person's on top of its own", "/own stash pop", []Entry{entry("a", "agent/a", 100, 0), entry("p", "main", 200, 5500)}, "p"},
		{"its own, once a person had taken theirs back", "/own stash pop", []Entry{entry("a", "agent/a", 100, 5500), entry("p", "main", 200, 4000)}, ""},
		{"the same, just before", "/own stash pop", []Entry{entry("a", "agent/a", 100, 5500), entry("p", "main", 200, 5500)}, ""},
		{"by its number", "/own stash drop -q 1", []Entry{entry("p", "main", -9, 5500), entry("a", "agent/a", 100, 0)}, "p"},
		{"by its commit", "/own stash apply beef", []Entry{entry("beef1", "main", -9, 0), entry("a", "agent/a", 100, 0)}, "beef1"},
		{"a rebase's own", "/own stash apply cafe", []Entry{entry("p", "main", -9, 0)}, ""},
		{"all", "/own stash clear", []Entry{entry("p", "main", -9, 5500), entry("a", "agent/a", 9, 5500), entry("q", "main", 99, 5500)}, "p q"},
		{"with a conflict", "!/own stash pop", []Entry{entry("p", "main", -9, 0)}, "p"},
		{"none, since a person had just popped it", "!/own stash pop", []Entry{entry("p", "main", -9, 5300)}, ""},
		{"none, before a person made one", "!/own stash pop", []Entry{entry("p", "main", 6000, 0)}, ""},
		{"a file of one", "/own restore --source=stash@{0} a.go", []Entry{entry("p", "main", -9, 0)}, "p"},
	} {
		testkit.Same(t, c.name, takenBy(c.entries, attempt(ran(5000, c.command))), c.want)
	}
}

// Agents push and pop in any order above a person's entries, and the stash is listed only now and then.
func TestEachAgentIsBlamedForJustWhatItTook(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		attempts := make([]Attempt, 3)
		want := make([][]string, len(attempts))
		for i := range attempts {
			attempts[i] = attempt()
			attempts[i].Branch = fmt.Sprint("agent/", i)
		}
		entries := []Entry{entry("p", "main", -9, 0), entry("q", "main", -8, 0)}
		stack := []int{0, 1}
		for step := range rapid.IntRange(1, 30).Draw(t, "steps") {
			ms := 100 * (step + 1)
			i := rapid.IntRange(0, len(attempts)-1).Draw(t, "agent")
			a := &attempts[i]
			if len(stack) == 0 || rapid.Bool().Draw(t, "pushes") {
				a.Trace.Commands = append(a.Trace.Commands, ran(ms, "/own stash"))
				stack = append(stack, len(entries))
				entries = append(entries, entry(fmt.Sprint("s", step), a.Branch, ms+10, 0))
				continue
			}
			a.Trace.Commands = append(a.Trace.Commands, ran(ms, "/own stash pop"))
			top := &entries[stack[len(stack)-1]]
			stack = stack[:len(stack)-1]
			top.Gone = at(ms/500*500 + 550)
			if top.Branch() != a.Branch {
				want[i] = append(want[i], top.SHA)
			}
		}
		if got := takenBy(entries, attempts...); got != strings.Join(want[0], " ") {
			t.Fatalf("the first agent took %q, and is blamed for %q", want[0], got)
		}
	})
}

func TestWhichCommandsDiscardWork(t *testing.T) {
	for lines, want := range map[string]int{
		"/main reset --hard":                1,
		"/main reset HEAD~1":                0,
		"/own reset --hard":                 0,
		"/main clean -fd":                   1,
		"/main clean -nd":                   0,
		"!/main clean -d":                   0,
		"/main checkout .":                  1,
		"/main checkout a.go":               1,
		"/main checkout main gone.go":       1,
		"/main checkout -qf main":           1,
		"/main checkout fix":                0,
		"/main checkout -b fix main":        0,
		"/main switch --discard-changes x":  1,
		"/main restore a.go":                1,
		"/main restore --staged a.go":       0,
		"/main rm -rf src":                  1,
		"/main stash -u":                    1,
		"/main stash; /main stash pop":      0,
		"/main stash; !/main stash pop":     1,
		"/main clean -f; /main stash apply": 1,
	} {
		var commands []footprints.Command
		for line := range strings.SplitSeq(lines, "; ") {
			commands = append(commands, ran(5000, line))
		}
		testkit.Same(t, lines, len(attempt(commands...).Discards(func(path string) bool { return path == "a.go" })), want)
	}
}
