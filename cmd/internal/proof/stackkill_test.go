//go:build unix

package proof

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// stackAgent can be started again at any point. The first version of a has a file that fails the
// check, and its mend is an amend, so what was built on it has to be rebuilt.
const stackAgent = `set -e
if grep -q check_failed "$KIWI_PROMPT"; then
	git reset -q --soft main
	git rm -qf --ignore-unmatch bad
elif [ "$KIWI_ITEM" = a ]; then
	touch bad
fi
echo "$KIWI_ITEM" >"$KIWI_ITEM.txt"
"$TOOL" done "$KIWI_ITEM"
git add -A
git commit -q --allow-empty -m "Do $KIWI_ITEM"`

// stackCheck does not end before b has been built on a.
const stackCheck = `until git log --all --format=%s | grep -qx 'Do b'; do sleep 0.05; done; test ! -e bad`

// A run's steps are its calls of git, and those of its agents. The brief form kills it at a few.
func TestARunThatStacksIsKilledAtEveryStepSoak(t *testing.T) {
	for n, flags := range [][]string{nil, {"--squash"}} {
		t.Run(fmt.Sprint(flags), func(t *testing.T) {
			t.Parallel()
			r := testkit.NewRepo(t).Actor("agent:x").With("TOOL=" + testkit.Binary(t))
			r.Config(testkit.AcceptGaps, "land: {timeout: 1m}")
			r.Page("a")
			r.Page("b", "status: todo", "blocked_by: [a]")
			r.Page("c", "status: todo", "blocked_by: [b]")
			r.Commit("Plan")
			reset := snapshot(t, r)
			// The first word is the shell's, which the run then replaces.
			run := slices.Concat([]string{"-c", `export RUN=$$; exec "$0" "$@"`, testkit.Binary(t), "run", "--land", "--jobs", "2"},
				flags, []string{"--check", stackCheck, "--", "sh", "-c", stackAgent})

			faulty, dir := withFaultyGit(t, r)
			faulty.Exec("sh", run...).Want(t, 0)
			judgeStack(t, r)
			calls := strings.Count(r.Read(filepath.Join(dir, "calls")), "\n")
			steps := random(t, n).Perm(calls)[:size(2, calls)]
			for _, call := range slices.Sorted(slices.Values(steps)) {
				t.Run(fmt.Sprint("call ", call+1), func(t *testing.T) {
					reset()
					faulty, _ := withFaultyGit(t, r)
					killed := faulty.With(fmt.Sprintf("AT=^%d:", call+1), "FAULT=kill -9 $RUN; exit 1").Exec("sh", run...)
					t.Log(killed.Stderr)
					t.Log(r.Exec("sh", run...).Want(t, 0))
					judgeStack(t, r)
				})
			}
			t.Logf("killed at %d of %d calls of git", len(steps), calls)
		})
	}
}

func judgeStack(t *testing.T, r *testkit.Repo) {
	t.Helper()
	equal(t, "the landings", r.Git("log", "--first-parent", "--format=%s", "main"), "Land c\nLand b\nLand a\nPlan\nStart")
	equal(t, "the work", r.Read("a.txt")+r.Read("b.txt")+r.Read("c.txt"), "a\nb\nc\n")
	equal(t, "the commits with a's first version", r.Git("log", "--full-history", "--format=%s", "main", "--", "bad"), "")
	equal(t, "git status", r.Git("status", "--porcelain"), "")
	mentions(t, r.OK("report").Stdout, "Nothing needs you")
}
