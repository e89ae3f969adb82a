package clienttest

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/testkit"
)

// A session is a client that was started from its preset, with no run around it.
type session struct {
	*agents.Transcript
	process *process.Process
	log     strings.Builder
}

func begin(t *testing.T, r *testkit.Repo, c client, job agents.Job) *session {
	t.Helper()
	job.Prompt = filepath.Join(t.TempDir(), "prompt.md")
	testkit.Must(t, os.WriteFile(job.Prompt, []byte("Do it.\n"), 0o644))
	job.Worktree = r.Path(".")
	job.GitDir = r.Path(".git")
	job.CommonDir = job.GitDir
	job.Environ = r.Env
	preset := agents.Find(c.name)
	launch, err := preset.Launch(job)
	testkit.Must(t, err)
	s := &session{}
	s.Transcript = preset.Transcript(&s.log)
	s.Follow(launch)
	program := filepath.Join(filepath.SplitList(variable(r, "PATH"))[0], c.name)
	s.process, err = process.Start(process.Spec{
		Path: program, Args: launch.Args, Dir: job.Worktree, Env: r.With(launch.Env...).Env,
		Stdin: strings.NewReader(launch.Stdin), Stdout: s.Transcript, Stderr: s.Stderr(),
	})
	testkit.Must(t, err)
	t.Cleanup(s.process.Stop)
	return s
}

// until waits for something to hold, or for the client to end.
func (s *session) until(t *testing.T, holds func() bool) {
	t.Helper()
	patience := time.After(2 * time.Minute)
	for !holds() {
		select {
		case <-s.process.Ended():
			return
		case <-patience:
			t.Fatal("the client is still running")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// end waits for the client to end, and returns its log.
func (s *session) end(t *testing.T) string {
	t.Helper()
	s.until(t, func() bool { return false })
	testkit.Must(t, s.Close())
	s.Exited(s.process.Status())
	return s.log.String()
}

func answers(n int64) usage.Amount {
	return usage.Amount{InputTokens: n * model.InputTokens, CachedTokens: n * model.CachedTokens, OutputTokens: n * model.OutputTokens}
}

func tokensOf(used usage.Amount) usage.Amount {
	return usage.Amount{InputTokens: used.InputTokens, CachedTokens: used.CachedTokens, OutputTokens: used.OutputTokens}
}

// It is in a sandbox of the caller's, as far as it knows, and so runs a command that is on no list.
func TestClientUsesOurModelAndIsCountedWhileItRuns(t *testing.T) {
	models := map[string]string{"claude": "claude-haiku-4-5", "codex": "gpt-5.5", "gemini": "gemini-2.5-flash-lite", "opencode": "claude-haiku-4-5"}
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, testkit.NewRepo(t))
		m.Play([]model.Call{c.shell("echo $(uname -s)"), c.shell("touch waiting && tail -f /dev/null")})
		terms := agents.Terms{Model: models[c.name] + "@anthropic"}
		s := begin(t, r, c, agents.Job{Terms: terms, Args: []string{"--model", "the-users"}, Sandboxed: true})
		want := answers(2)
		if c.name == "opencode" { // it counts a step once its tools are through
			want = answers(1)
		}
		s.until(t, func() bool {
			_, err := os.Stat(r.Path("waiting"))
			return err == nil && tokensOf(s.Usage()) == want
		})
		signal := agents.Find(c.name).StopSignal()
		if signal == nil {
			signal = syscall.SIGTERM
		}
		s.process.Signal(signal)
		log := s.end(t)
		wantText(t, "the log", log, "Linux")
		wantText(t, "the request", m.Path()+m.Request(), models[c.name])
		testkit.Same(t, "the tokens", tokensOf(s.Usage()), want)
		testkit.Same(t, "whether it gave a cost", s.Usage().CostUSD > 0, agents.Find(c.name).MeasuresCost())
		if c.name != "opencode" {
			testkit.Same(t, "the model", s.Model(), models[c.name])
		}
	})
}

func TestClientKeepsOurCap(t *testing.T) {
	for _, c := range []client{claude, codex} {
		t.Run(c.name, func(t *testing.T) {
			r, m := c.install(t, testkit.NewRepo(t))
			m.Play([]model.Call{c.shell("true"), c.shell("pwd"), c.shell("ls"), c.shell("echo"), c.shell("touch too-far")})
			s := begin(t, r, c, agents.Job{Terms: agents.Terms{MaxCost: 0.001, MaxTokens: 1000}})
			log := s.end(t)
			if !s.Capped() || s.Limited() || strings.Contains(log, "too-far") || s.Usage().InputTokens == 0 {
				t.Errorf("it used %+v:\n%s", s.Usage(), log)
			}
		})
	}
}

func TestNoSubagentGoesUncountedUnderACap(t *testing.T) {
	delegations := map[string]model.Call{
		"claude":   {Tool: "Agent", Input: `{"description":"Help","prompt":"Lend a hand","subagent_type":"general-purpose","run_in_background":false}`},
		"opencode": {Tool: "task", Input: `{"description":"Help","prompt":"Lend a hand","subagent_type":"general"}`},
	}
	for _, c := range []client{claude, opencode} {
		t.Run(c.name, func(t *testing.T) {
			r, m := c.install(t, testkit.NewRepo(t))
			m.Play([]model.Call{delegations[c.name]})
			m.PlayOn("Lend a hand", nil)
			s := begin(t, r, c, agents.Job{Terms: agents.Terms{MaxTokens: 1e6}})
			wantText(t, "the log", s.end(t), model.Farewell)
			testkit.Same(t, "the tokens", tokensOf(s.Usage()), answers(m.Answers()))
		})
	}
}

func TestClientTellsOfEachKindOfLimit(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		for name, limit := range map[string]model.Limit{"usage": model.UsageLimit, "overload": model.Overload} {
			t.Run(name, func(t *testing.T) {
				r, m := c.install(t, testkit.NewRepo(t))
				m.TurnAway(limit)
				began := time.Now()
				s := begin(t, r, c, agents.Job{})
				s.until(t, s.Limited)
				s.process.Stop()
				log := s.end(t)
				if !s.Limited() || s.Capped() {
					t.Errorf("it is not known to be at a limit:\n%s", log)
				}
				// The others name no time to the holder of an API key.
				namesTime := limit == model.UsageLimit && c.name == "codex"
				wait := s.ResetsAt().Sub(began)
				if namesTime && (wait-model.ResetsIn).Abs() > 10*time.Minute {
					t.Errorf("its limit ends after %s:\n%s", wait, log)
				}
			})
		}
	})
}
