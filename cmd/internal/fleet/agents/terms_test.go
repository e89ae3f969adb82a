package agents_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/testkit"
)

func TestOurModelTakesThePlaceOfTheUsers(t *testing.T) {
	for _, c := range []struct{ client, args, own, ref, flag string }{
		{"claude", "--model own --effort high", "own", "claude-opus-4-8@anthropic", "--model=claude-opus-4-8"},
		{"claude", "--model=first --model=own", "own", "claude-opus-4@20250514", "--model=claude-opus-4@20250514"},
		{"codex", "-mown", "own", "o3", "--model=o3"},
		{"gemini", "-m own", "own", "a b", "--model=a b"},
		{"opencode", "-m=a/own", "a/own", "glm-5.2@zai", "--model=zai/glm-5.2"},
	} {
		args := strings.Fields(c.args)
		testkit.Same(t, "the model in "+c.args, agents.Find(c.client).ModelIn(args), c.own)
		terms := agents.Terms{Model: c.ref}
		for _, start := range []agents.Launch{
			launch(t, c.client, agents.Job{Args: args, Terms: terms}), review(t, c.client, agents.Reading{Args: args, Terms: terms, Scratch: t.TempDir()}),
		} {
			if !slices.Contains(start.Args, c.flag) || slices.ContainsFunc(start.Args, func(arg string) bool { return strings.HasSuffix(arg, "own") }) {
				t.Errorf("%s is started as %s", c.client, start.Brief())
			}
		}
	}
	testkit.Same(t, "a model in a setting", agents.Find("codex").ModelIn([]string{"-c", `model="o3"`}), "o3")
	for _, name := range []string{"--yolo", "a\nb"} {
		if _, err := agents.Find("gemini").Review(agents.Reading{Terms: agents.Terms{Model: name}, Scratch: t.TempDir()}); err == nil {
			t.Errorf("%q passed for a model", name)
		}
	}
}

func TestTheLowerCapCountsAndOnlyOursIsTheRuns(t *testing.T) {
	capped := map[string]string{"claude": `{"type":"result","subtype":"error_max_budget_usd"}`, "codex": `{"type":"error","message":"budget reached"}`}
	for _, c := range []struct {
		client, args, has, lacks string
		ours                     bool
	}{
		{"claude", "--max-budget-usd 90", "--max-budget-usd=2.5", " 90", true},
		{"claude", "--max-budget-usd=1", "--max-budget-usd=1", "2.5", false},
		{"codex", "-c features.rollout_budget.limit_tokens=900", "limit_tokens=500", "=900", true},
		{"codex", "-c features.rollout_budget={enabled=true,limit_tokens=100}", "limit_tokens=100", "=500", false},
	} {
		start := launch(t, c.client, agents.Job{Args: strings.Fields(c.args), Terms: agents.Terms{MaxCost: 2.5, MaxTokens: 500}})
		transcript := transcriptOf(t, c.client, capped[c.client])
		transcript.Follow(start)
		if line := start.String(); !strings.Contains(line, c.has) || strings.Contains(line, c.lacks) || transcript.Capped() != c.ours {
			t.Errorf("with %s it is started as %s, and Capped is %v", c.args, start.Brief(), transcript.Capped())
		}
	}
}

func TestClaudesMessagesCountOnceHoweverTheyAreMixed(t *testing.T) {
	const (
		own = `{"type":"assistant","message":{"id":"a","usage":{"input_tokens":100,"output_tokens":1}}}`
		sub = `{"type":"assistant","parent_tool_use_id":"call","message":{"id":"b","usage":{"input_tokens":10,"output_tokens":2}}}`
	)
	got := transcriptOf(t, "claude", `{"type":"stream_event","event":{"type":"message_start","message":{"id":"a","usage":{"input_tokens":100}}}}`,
		own, sub, own, sub, `{"type":"stream_event","event":{"type":"message_delta","usage":{"output_tokens":70}}}`, `{"type":"result","subtype":"error_during_execution"}`)
	testkit.Same(t, "the usage", got.Usage(), usage.Amount{InputTokens: 110, OutputTokens: 72, Partial: true})
}

// A stuck log must not keep a run from learning that an agent has reached its cap.
func TestUsageIsKnownWhileTheLogIsStuck(t *testing.T) {
	stuck, log := io.Pipe()
	transcript := agents.Find("claude").Transcript(log)
	written := make(chan struct{})
	go func() {
		defer close(written)
		_, _ = io.WriteString(transcript, `{"type":"assistant","message":{"id":"a","content":"Hello","usage":{"input_tokens":5}}}`+"\n")
	}()
	_, err := stuck.Read(make([]byte, 1))
	testkit.Must(t, err)
	testkit.Same(t, "the tokens", transcript.Usage().InputTokens, 5)
	testkit.Must(t, stuck.Close())
	<-written
}

func TestSessionFilesCountSubagentsAndNoOtherSession(t *testing.T) {
	const id = "01234567-89ab"
	day := ".codex/sessions/" + time.Now().Format("2006/01/02")
	ofCodex := func(session, answer string) string {
		return `{"payload":{"session_id":"` + session + `"}}` + "\n" +
			`{"type":"token_usage_record","payload":{"response_id":"` + answer + `","model":"m","usage":{"input_tokens":10,"output_tokens":1}}}` + "\n"
	}
	ofGemini := func(answer string) string {
		return strings.Repeat(`{"id":"`+answer+`","model":"m","tokens":{"input":10,"total":11}}`+"\n", 2)
	}
	home := filepath.Join(t.TempDir(), "[odd]")
	for name, text := range map[string]string{
		day + "/rollout-a.jsonl": ofCodex(id, "a") + `{"type":"token_usage_record","pay`, day + "/rollout-b.jsonl": ofCodex(id, "b"), day + "/rollout-c.jsonl": ofCodex("other", "c"),
		".gemini/tmp/p/chats/session-1-01234567.jsonl": ofGemini("a"), ".gemini/tmp/p/chats/" + id + "/b.jsonl": ofGemini("b"), ".gemini/tmp/p/chats/session-1-76543210.jsonl": ofGemini("c"),
	} {
		testkit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		testkit.Must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	for client, event := range map[string]string{"codex": `{"type":"thread.started","thread_id":"` + id + `"}`, "gemini": `{"type":"init","model":"auto","session_id":"` + id + `"}`} {
		transcript := transcriptOf(t, client, event)
		transcript.Follow(review(t, client, agents.Reading{Scratch: t.TempDir(), Environ: []string{"HOME=" + home}}))
		testkit.Same(t, client+"'s model", transcript.Model(), "m")
		testkit.Same(t, client+"'s usage", transcript.Usage(), usage.Amount{InputTokens: 20, OutputTokens: 2, Partial: true})
	}
}
