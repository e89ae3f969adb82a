package agents_test

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
)

// outputs have the shape of what each client prints when it fails, or is stopped.
var outputs = []struct {
	client, output, log string
	usage               usage.Amount
}{
	{"claude", `{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"Red\u001b[31m\r\nnext"}],"usage":{"input_tokens":5,"cache_creation_input_tokens":2,"cache_read_input_tokens":3,"output_tokens":1}}}
{"type":"assistant","message":{"id":"a","content":[{"type":"tool_use","name":"Grep","input":{"pattern":"x"}}],"usage":{"input_tokens":5,"cache_creation_input_tokens":2,"cache_read_input_tokens":3,"output_tokens":1}}}
{"type":"user","message":{"content":[{"type":"tool_result","content":[{"type":"text","text":"1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11"}]}]}}
{"type":"system","subtype":"permission_denied","message":"needs approval"}
{"type":"assist`,
		plain.Line("Red\x1b[31m") + "\nnext\n> Grep {\"pattern\":\"x\"}\n  (1 line left out)\n  2\n  3\n  4\n  5\n  6\n  7\n  8\n  9\n  10\n  11\n{\"type\":\"assist\n",
		usage.Amount{InputTokens: 10, CachedTokens: 3, OutputTokens: 1, Partial: true}},
	{"claude", `{"type":"result","subtype":"error_max_budget_usd","errors":["Over budget"],"total_cost_usd":0.5,"modelUsage":{"a":{"inputTokens":1,"outputTokens":2},"b":{"cacheReadInputTokens":4,"cacheCreationInputTokens":8}}}`,
		"error: error_max_budget_usd: Over budget\n", usage.Amount{InputTokens: 13, CachedTokens: 4, OutputTokens: 2, CostUSD: 0.5}},
	{"codex", "Please log in\n" + `{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"FAIL\n","status":"failed"}}
{"type":"error","message":"No credit left"}
{"type":"turn.failed","error":{"message":"No credit left"}}
`, "Please log in\n  FAIL\n  (failed)\nerror: No credit left\n", usage.Amount{}},
	{"gemini", `{"type":"message","role":"user","content":"the prompt"}
{"type":"message","role":"assistant","content":"One\nTw","delta":true}
{"type":"message","role":"assistant","content":"o","delta":true}
{"type":"result","status":"error","error":{"message":"No credit left"},"stats":{"total_tokens":20,"input_tokens":12,"output_tokens":5,"cached":4}}
`, "One\nTwo\nerror: No credit left\n", usage.Amount{InputTokens: 12, CachedTokens: 4, OutputTokens: 8}},
	{"opencode", `{"type":"step_finish","part":{"tokens":{"input":1,"output":2,"reasoning":4,"cache":{"write":8,"read":16}},"cost":0.25}}
{"type":"error","error":{"name":"APIError","data":{"message":"No credit left"}}}
`, "error: No credit left\n", usage.Amount{InputTokens: 25, CachedTokens: 16, OutputTokens: 6, CostUSD: 0.25}},
}

func transcribe(client string, pieces ...string) (string, usage.Amount, error) {
	var log strings.Builder
	var errs error
	transcript := agents.Find(client).Transcript(&log)
	for _, piece := range pieces {
		_, err := io.WriteString(transcript, piece)
		errs = errors.Join(errs, err)
	}
	errs = errors.Join(errs, transcript.Close())
	return log.String(), transcript.Usage(), errs
}

func TestTranscriptIsTheSameHoweverOutputArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SampledFrom(outputs).Draw(t, "output")
		var pieces []string
		for rest := want.output; rest != ""; {
			n := rapid.IntRange(0, len(rest)).Draw(t, "length")
			pieces, rest = append(pieces, rest[:n]), rest[n:]
		}
		if log, usage, err := transcribe(want.client, pieces...); log != want.log || usage != want.usage || err != nil {
			t.Fatalf("got %q, %+v, %v\nwant %q, %+v", log, usage, err, want.log, want.usage)
		}
	})
}

func TestTranscriptOfDamagedOutputIsPlainText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		output := rapid.SampledFrom(outputs).Draw(t, "output").output
		at := rapid.IntRange(0, len(output)).Draw(t, "at")
		log, _, err := transcribe(rapid.SampledFrom(agents.Names()).Draw(t, "client"), output[:at], rapid.String().Draw(t, "damage"), output[at:])
		if err != nil || !plain.Safe(strings.ReplaceAll(log, "\n", "")) {
			t.Fatalf("got %q, %v", log, err)
		}
	})
}

func TestTranscriptGoesOnAfterAHugeLine(t *testing.T) {
	log, _, err := transcribe("codex", strings.Repeat("x", 17<<20), "x\nafter\n")
	if want := "(a line of over 16 MiB is left out)\nafter\n"; log != want || err != nil {
		t.Fatalf("got %.100q, %v", log, err)
	}
}

func launch(t *testing.T, client string, job agents.Job) agents.Launch {
	t.Helper()
	job.GitDir = cmp.Or(job.GitDir, t.TempDir())
	job.CommonDir = cmp.Or(job.CommonDir, job.GitDir)
	job.Prompt = filepath.Join(t.TempDir(), "prompt.md")
	if err := os.WriteFile(job.Prompt, []byte("Do it.\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	start, err := agents.Find(client).Launch(job)
	if err != nil {
		t.Fatal(err)
	}
	return start
}

func TestUsersModeTakesThePlaceOfThePresets(t *testing.T) {
	for client, mode := range map[string][2]string{
		"claude": {"acceptEdits", "--permission-mode=auto"}, "codex": {"workspace-write", "--approve-for-me"},
		"gemini": {"auto_edit", "--yolo"}, "opencode": {"OPENCODE_PERMISSION", "--auto"},
	} {
		usual, own := launch(t, client, agents.Job{}), launch(t, client, agents.Job{Args: []string{mode[1]}})
		if !strings.Contains(usual.String(), mode[0]) || strings.Contains(own.String(), mode[0]) || own.Args[len(own.Args)-1] != mode[1] || strings.Contains(own.Stdin, "Nobody is here") {
			t.Errorf("%s is started as\n%s\nand with %s as\n%s", client, usual, mode[1], own)
		}
	}
}

func TestAliasKeepsTheUsersGitConfigVariables(t *testing.T) {
	env := launch(t, "claude", agents.Job{Check: "a | b", Environ: []string{"GIT_CONFIG_COUNT=2"}}).Env
	if !slices.Contains(env, "GIT_CONFIG_COUNT=3") || !slices.Contains(env, "GIT_CONFIG_KEY_2=alias.project-check") {
		t.Errorf("the variables are %q", env)
	}
}
