package strays_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/report"
	"pullwork/gitstore"
)

// A night is a repository in which a run's agents, and a person, do what a test says.
type night struct {
	*testkit.Repo
	t *testing.T
	// signals is a folder outside the repository.
	signals string
}

// prelude gives an agent's script its words. $MAIN is the main checkout.
const prelude = `
say() { touch "$SIGNALS/$1"; }
hear() { until test -e "$SIGNALS/$1"; do sleep 0.02; done; }
work() { echo "the work on $KIWI_ITEM" >"$KIWI_ITEM.txt"; }
finish() { git pull-work done >/dev/null 2>&1; git add -A; git commit -qm "Finish $KIWI_ITEM"; }
`

// newNight plans an item for each id. Git's own clock runs, unlike in most tests.
func newNight(t *testing.T, ids ...string) *night {
	t.Helper()
	testkit.NeedProgram(t, "sh")
	r := testkit.NewRepo(t)
	r.Env = slices.DeleteFunc(slices.Clone(r.Env), func(pair string) bool { return strings.HasPrefix(pair, "GIT_COMMITTER_DATE=") })
	r.Config(testkit.AcceptGaps, "check: 'true'")
	for _, file := range []string{"src/a.go", "src/b.go", "notes.txt"} {
		r.Write(file, "first line\n")
	}
	for _, id := range ids {
		r.Page(id)
	}
	r.Commit("Plan")
	signals := t.TempDir()
	return &night{Repo: r.With("MAIN="+r.Dir, "SIGNALS="+signals), t: t, signals: signals}
}

// start begins a run that lands. Each agent runs the script for its item, if there is one, and then works and finishes.
func (n *night) start(scripts map[string]string, flags ...string) (run *exec.Cmd, wait func()) {
	n.t.Helper()
	script := prelude + "case $KIWI_ITEM in\n"
	for id, lines := range scripts {
		script += id + ") " + lines + "\n;;\n"
	}
	script += "esac\nwork; finish"
	run = n.Tool(slices.Concat([]string{"run", "--land", "--timeout", "100s"}, flags, []string{"--", "sh", "-c", script})...)
	var out strings.Builder
	run.Stdout = &out
	run.Stderr = &out
	testkit.Must(n.t, run.Start())
	return run, func() {
		_ = run.Wait() // the report tells how it went
		n.t.Log(out.String())
	}
}

func (n *night) run(scripts map[string]string, flags ...string) {
	n.t.Helper()
	_, wait := n.start(scripts, flags...)
	wait()
}

// person runs some lines in the main checkout.
func (n *night) person(lines string) {
	n.t.Helper()
	n.Exec("sh", "-ec", prelude+lines).Want(n.t, 0)
}

func (n *night) hear(signal string) {
	n.t.Helper()
	for deadline := time.Now().Add(100 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(n.signals + "/" + signal); err == nil {
			return
		}
	}
	n.t.Fatal("no agent said " + signal)
}

func (n *night) report() report.Report {
	n.t.Helper()
	return testkit.Decode[report.Report](n.t, n.OK("report", "--json"))
}

// expect returns the report, which has to list just some items as landed, and some as needing a person.
func (n *night) expect(landed, needing string) report.Report {
	n.t.Helper()
	r := n.report()
	var gotLanded, gotNeeding []string
	for _, l := range r.Landed {
		gotLanded = append(gotLanded, l.ID)
	}
	for _, need := range r.NeedsYou {
		gotNeeding = append(gotNeeding, need.ID)
	}
	joined := func(ids []string) string { return strings.Join(slices.Compact(slices.Sorted(slices.Values(ids))), " ") }
	if joined(gotLanded) != landed || joined(gotNeeding) != needing {
		n.t.Fatalf("want %q landed and %q in need, but\n%s", landed, needing, n.OK("report").Stdout)
	}
	return r
}

// mend runs the commands that a need offers, but for its rejection.
func (n *night) mend(need report.Need) {
	n.t.Helper()
	for _, line := range need.Mend {
		if !strings.Contains(line, "pull-work reject") {
			n.person(line)
		}
	}
}

func (n *night) addOrigin() {
	n.t.Helper()
	n.Git("clone", "-q", "--bare", ".", "../origin.git")
	n.Git("remote", "add", "origin", n.Path("../origin.git"))
	n.Git("push", "-qu", "origin", "main")
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// awaitNoJob waits until the commands of a killed run with one job have ended.
func (n *night) awaitNoJob() {
	n.t.Helper()
	repo, err := gitstore.Open(n.Dir)
	testkit.Must(n.t, err)
	for slots.Held(repo, 1) {
		time.Sleep(10 * time.Millisecond)
	}
}
