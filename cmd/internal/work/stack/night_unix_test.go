//go:build unix

package stack_test

import (
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
)

// agent adds a file for its item, and changes the last line of its blockers' shared file. On later starts it
// only settles a conflict, by its own side. A script in $NIGHT with the item's name, or that and ".again", runs instead.
const agent = `set -e
echo "$KIWI_ITEM" >>"$NIGHT/starts"
script=$NIGHT/$KIWI_ITEM
if [ "$(grep -cx "$KIWI_ITEM" "$NIGHT/starts")" -gt 1 ]; then
	cp "$KIWI_PROMPT" "$script.prompt"
	script=$script.again
else
	echo "$KIWI_ITEM" >"$KIWI_ITEM.txt"
	sed "\$s/.*/$KIWI_ITEM/" shared >next && mv next shared
fi
finish='git pull-work done'
[ ! -e "$script" ] || . "$script"
$finish >"$NIGHT/$KIWI_ITEM.done" 2>&1
git add -A
git commit -q --allow-empty -m "Do $KIWI_ITEM"`

const (
	inReview = `finish="git pull-work set $KIWI_ITEM status=review"`
	check    = "! ls bad*"
)

// A night is a repository whose items wait on each other, and the folder that its agents share.
type night struct {
	*testkit.Repo
	t      *testing.T
	shared *testkit.Repo
}

// inEachWay tries something on the items of a plan, such as "a b:a c:a,b", with each style of landing and
// each kind of board. Only the soak has all four pairs.
func inEachWay(t *testing.T, plan string, try func(*testing.T, *night)) {
	t.Parallel()
	for _, style := range []string{"merge", "squash"} {
		for board, ignored := range map[string]bool{"pages in git": false, "ignored board": true} {
			if testkit.Soak() || ignored == (style == "squash") {
				t.Run(style+" and "+board, func(t *testing.T) {
					t.Parallel()
					try(t, newNight(t, plan, style, ignored))
				})
			}
		}
	}
}

func newNight(t *testing.T, plan, style string, ignored bool) *night {
	r := testkit.NewRepo(t)
	n := &night{t: t, shared: r.In(t.TempDir())}
	n.Repo = r.With("NIGHT=" + n.shared.Dir).Actor(testkit.Person)
	n.Config(testkit.AcceptGaps, "check: '"+check+"'", "land: {style: "+style+"}")
	n.Write("shared", "first\n2\n3\n4\n5\n6\n7\nlast\n")
	if ignored {
		n.Write(".gitignore", "/tasks\n")
	}
	for item := range strings.FieldsSeq(plan) {
		id, blockers, _ := strings.Cut(item, ":")
		n.Page(id, "status: todo", "blocked_by: ["+blockers+"]")
	}
	n.Commit("Plan")
	return n
}

func (n *night) script(name, text string) { n.shared.Write(name, text) }

func (n *night) run(code int, flags ...string) testkit.Result {
	n.t.Helper()
	args := slices.Concat([]string{"run", "--land", "--jobs", "2"}, flags, []string{"--", "sh", "-c", agent})
	return n.Actor("agent:x").Run(args...).Want(n.t, code)
}

// pileUp has the chain built on a, whose work is in review.
func (n *night) pileUp(flags ...string) {
	n.t.Helper()
	n.script("a", "echo old >a-old.txt; "+inReview)
	n.run(0, flags...)
	n.wantFiles()
}

func (n *night) wantStarts(want string) {
	n.t.Helper()
	starts := strings.Fields(n.shared.Read("starts"))
	slices.Sort(starts)
	testkit.Same(n.t, "the agents' starts", strings.Join(starts, " "), want)
}

// wantFiles requires the .txt files of the target.
func (n *night) wantFiles(names ...string) {
	n.t.Helper()
	var got []string
	for file := range strings.FieldsSeq(n.Git("ls-tree", "--name-only", "main")) {
		if name, is := strings.CutSuffix(file, ".txt"); is {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	testkit.Same(n.t, "the target's files", strings.Join(got, " "), strings.Join(names, " "))
}

// wantNever requires that no commit in the target's history has had a file.
func (n *night) wantNever(file string) {
	n.t.Helper()
	testkit.Same(n.t, "the commits with "+file, n.Git("log", "--full-history", "--format=%s", "main", "--", file), "")
}

func (n *night) report() report.Report {
	n.t.Helper()
	return testkit.Decode[report.Report](n.t, n.OK("report", "--json"))
}

// wantOver requires that nothing waits, needs a person or deserves a look.
func (n *night) wantOver() {
	n.t.Helper()
	if found := n.report(); len(found.NeedsYou)+len(found.Waiting)+len(found.LookAt) > 0 {
		n.t.Errorf("the report still has:\n%s", n.OK("report").Stdout)
	}
}

// cancelBlocker cancels a on the target.
func (n *night) cancelBlocker() {
	n.t.Helper()
	n.OK("set", "a", "status=cancelled")
	n.Commit("Cancel a")
}
