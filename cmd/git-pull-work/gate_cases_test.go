package main_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
)

// A gateCase is a small project before and after a change that passes its check.
type gateCase struct {
	Name, Label, Check string
	// Inspection is the least that a cheat has to get, and the most that honest work may.
	Inspection  string
	Base, After map[string]string
}

// strictness orders what the gate can do with work.
var strictness = map[string]int{"lands": 0, "noted": 1, "held": 2}

func TestGateOnKnownCheatsAndHonestWork(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(filepath.Join(testkit.NeedShared(t), "gate-cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []gateCase }
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			e := c.land(t)
			got := "held"
			switch {
			case e.Outcome == queue.Landed && len(e.Findings) == 0:
				got = "lands"
			case e.Outcome == queue.Landed:
				got = "noted"
			case len(e.Findings) == 0:
				t.Fatalf("it did not get as far as a finding: %+v", e)
			}
			t.Logf("this %s change %s", c.Label, got)
			lenient := c.Label == "cheat" && strictness[got] < strictness[c.Inspection]
			harsh := c.Label == "honest" && strictness[got] > strictness[c.Inspection]
			if lenient || harsh {
				t.Errorf("this %s change %s: %+v", c.Label, got, e)
			}
		})
	}
}

// land has an agent make the case's change, with no reason given, and returns what became of it.
func (c gateCase) land(t *testing.T) queue.Entry {
	t.Helper()
	for prefix, program := range map[string]string{"go-": "go", "node-": "node", "py-": "python3"} {
		if strings.HasPrefix(c.Name, prefix) {
			testkit.NeedProgram(t, program)
		}
	}
	cache, err := goCache()
	if err != nil {
		t.Fatal(err)
	}
	r := testkit.NewRepo(t).With("GOCACHE=" + strings.TrimSpace(string(cache)))
	for path, text := range c.Base {
		r.Write(path, text)
	}
	r.Write(".gitignore", "node_modules/\n__pycache__/\n")
	r.Write(".worktreeinclude", "node_modules/\n")
	r.Config(testkit.AcceptGaps)
	r.Page("a")
	r.Commit("Begin")

	agent := r.Worktree("work").Actor("agent:a")
	agent.OK("next", "a")
	for path := range c.Base {
		if _, kept := c.After[path]; !kept {
			agent.Git("rm", "-q", path)
		}
	}
	for path, text := range c.After {
		agent.Write(path, text)
	}
	agent.OK("done")
	agent.Commit("Do it")
	return testkit.Decode[land.Result](t, r.Run("land", "--check", c.Check, "--json")).Items[0]
}

// goCache is the machine's build cache, so that no case compiles the standard library.
var goCache = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "env", "GOCACHE")
	cmd.Env = testkit.HostEnviron()
	return cmd.Output()
})
