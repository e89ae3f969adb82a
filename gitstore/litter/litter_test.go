//go:build unix

package litter

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// everyKind is a set-up that makes one change of each kind.
const everyKind = `echo 2 >lock; rm -f old; chmod +x tool; mkdir -p out; echo o >'out/-a b é'; ln -sfn /nowhere deps
rm -rf vendor; ln -s /shared vendor; test -d clone || git init -q clone; echo s >staged; git add staged`

func newWorktree(t *testing.T) *gittest.Repo {
	r := gittest.New(t)
	for _, name := range []string{"lock", "old", "tool", "vendor/a", "src"} {
		r.Write(name, "1\n")
	}
	r.Git("add", "-A")
	r.Git("commit", "-qm", "first")
	return r.Worktree("work")
}

func sh(t *testing.T, w *gittest.Repo, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir = w.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", line, err, out)
	}
	return string(out)
}

func setUp(t *testing.T, w *gittest.Repo, line string) {
	t.Helper()
	if _, err := Watch(t.Context(), w.Dir, func() { sh(t, w, line) }); err != nil {
		t.Fatal(err)
	}
}

func wantWork(t *testing.T, w *gittest.Repo, want ...string) {
	t.Helper()
	got, err := Read(t.Context(), w.Dir).Others(t.Context())
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the work is %q (%v), want %q", got, err, want)
	}
}

func TestOnlyWhatGoesFurtherIsWork(t *testing.T) {
	for agent, want := range map[string]string{
		"true":                            "",
		"touch lock out/*; echo 2 >lock":  "",
		"git add lock old tool out deps":  "",
		"git checkout -q lock; rm -r out": "",
		"echo 3 >lock":                    "lock",
		"chmod +x lock":                   "lock",
		"echo 2 >tool":                    "tool",
		"echo mine >old":                  "old",
		"echo mine >out/new":              "out/new",
		"ln -sfn /elsewhere deps":         "deps",
		"echo mine >clone/file":           "clone/",
		"echo 2 >src":                     "src",
		"cp -p lock .t; echo 3 >lock; touch -r .t lock; rm .t": "lock",
		"echo 3 >lock; git add lock; echo 2 >lock":             "lock",
		"echo 3 >lock; git commit -qm mine lock; echo 2 >lock": "lock",
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			w := newWorktree(t)
			setUp(t, w, everyKind)
			sh(t, w, agent)
			wantWork(t, w, strings.Fields(want)...)
		})
	}
}

func TestASetUpThatChangesNothingLeavesNoRecord(t *testing.T) {
	w := newWorktree(t)
	setUp(t, w, "touch lock")
	if r := Read(t.Context(), w.Dir); r != nil {
		t.Errorf("the record is %+v", r)
	}
}

func TestASetUpThatRunsAgainKeepsTheWork(t *testing.T) {
	w := newWorktree(t)
	setUp(t, w, everyKind)
	sh(t, w, "echo mine >lock; echo mine >old; echo mine >new; rm src")
	setUp(t, w, everyKind+"; git checkout -q src")
	wantWork(t, w, "lock", "new", "old", "src")
	if got := sh(t, w, "cat lock old new; test ! -e src"); got != "mine\nmine\nmine\n" {
		t.Errorf("the files have %q", got)
	}
}

func TestAKilledSetUpIsToldFromLaterWork(t *testing.T) {
	w := newWorktree(t)
	sh(t, w, "echo mine >src")
	r, err := begin(t.Context(), w.Dir)
	if err != nil {
		t.Fatal(err)
	}
	sh(t, w, "ln -s /nowhere deps; echo half >src")
	time.Sleep(beatEvery)
	if err := os.Chtimes(r.file, time.Now(), time.Now()); err != nil {
		t.Fatal(err)
	}
	sh(t, w, "echo half >lock; echo mine >later")
	if !Read(t.Context(), w.Dir).CutShort() {
		t.Error("it does not count as cut short")
	}
	wantWork(t, w, "later", "lock", "src")
	setUp(t, w, "echo whole >lock")
	wantWork(t, w, "later", "src")
	if got := sh(t, w, "cat lock src later"); got != "whole\nmine\nmine\n" {
		t.Errorf("the files have %q", got)
	}
}

func TestMakeWayPutsBackOnlyLitterThatIsInTheWay(t *testing.T) {
	w := newWorktree(t)
	setUp(t, w, everyKind)
	sh(t, w, "echo mine >tool")
	if err := Read(t.Context(), w.Dir).MakeWay(t.Context(), []string{"lock", "old", "tool", "out", "vendor/a"}); err != nil {
		t.Fatal(err)
	}
	if got, want := sh(t, w, "git status --porcelain"), " M tool\n?? clone/\n?? deps\n?? staged\n"; got != want {
		t.Errorf("the status is %q, want %q", got, want)
	}
	if r := Read(t.Context(), w.Dir); !r.Undone() || r.Intact(t.Context()) {
		t.Errorf("the record is %+v", r)
	}
}

func TestAChangeKnowsWhatItWasMadeFrom(t *testing.T) {
	const line = "cat src src >lock; echo same >local"
	w := newWorktree(t)
	head := func() string { return strings.TrimSpace(sh(t, w, "git rev-parse HEAD")) }
	first := head()
	want := func(lock string) {
		t.Helper()
		setUp(t, w, line)
		r := Read(t.Context(), w.Dir)
		if r.MadeOn("lock") != lock || r.MadeOn("local") != first {
			t.Errorf("lock was made on %q and local on %q, want %q and %q", r.MadeOn("lock"), r.MadeOn("local"), lock, first)
		}
	}
	want(first)
	sh(t, w, "echo 2 >src; git commit -qm mine src")
	want(head())
	sh(t, w, "echo 3 >src")
	want("")
}
