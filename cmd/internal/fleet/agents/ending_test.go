package agents_test

import (
	"io"
	"slices"
	"testing"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/testkit"
)

// turns have the events of each client for a message that speaks of a limit, a call of a tool, and so on.
var turns = map[string]struct {
	message, tool, end, failure string
	limits                      []string
}{
	"claude": {
		message: `{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"rate limit"}]}}`,
		tool:    `{"type":"assistant","message":{"id":"a","content":[{"type":"tool_use","name":"Read"}]}}`,
		end:     `{"type":"result","subtype":"success","is_error":false}`,
		failure: `{"type":"result","subtype":"success","is_error":true,"api_error_status":401}`,
		limits: []string{
			`{"type":"assistant","message":{"content":[{"type":"text","text":"Try later"}]},"error":"rate_limit"}`,
			`{"type":"system","subtype":"api_retry","error_status":529,"error":"server_error"}`,
			`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1}}`,
			`{"type":"result","subtype":"success","is_error":true,"api_error_status":429}`,
		},
	},
	"codex": {
		message: `{"type":"item.completed","item":{"type":"agent_message","text":"rate limit"}}`,
		tool:    `{"type":"item.started","item":{"type":"command_execution","command":"ls"}}`,
		end:     `{"type":"turn.completed"}`,
		failure: `{"type":"error","message":"Please log in"}`,
		limits: []string{
			`{"type":"error","message":"You’ve hit your usage limit."}`,
			`{"type":"error","message":"Selected model is at capacity."}`,
		},
	},
	"gemini": {
		message: `{"type":"message","role":"assistant","content":"rate limit","delta":true}`,
		tool:    `{"type":"tool_use","tool_name":"glob"}`,
		end:     `{"type":"result","status":"success"}`,
		failure: `{"type":"result","status":"error","error":{"message":"Please log in"}}`,
		limits:  []string{`{"type":"result","status":"error","error":{"message":"[API Error: You have exhausted your daily quota on this model.]"}}`},
	},
	"opencode": {
		message: `{"type":"text","part":{"messageID":"a","text":"rate limit"}}`,
		tool:    `{"type":"tool_use","part":{"tool":"read","state":{"output":"rate limit"}}}`,
		end:     `{"type":"step_finish","part":{"reason":"stop"}}`,
		failure: `{"type":"error","error":{"name":"APIError","data":{"message":"Please log in","statusCode":401}}}`,
		limits:  []string{`{"type":"error","error":{"name":"APIError","data":{"message":"Try later","statusCode":429}}}`},
	},
}

func TestOnlyAMessageThatEndsAGoodTurnIsFinal(t *testing.T) {
	for _, client := range agents.Names() {
		e := turns[client]
		for _, events := range [][]string{{e.tool, e.message, e.end}, {e.limits[0], e.message, e.end}} {
			transcript := transcriptOf(t, client, events...)
			if text, final := transcript.FinalMessage(); text != "rate limit" || !final || transcript.Limited() {
				t.Errorf("%s: %q ends with %q, %v", client, events, text, final)
			}
		}
		for _, events := range [][]string{{e.end}, {e.message}, {e.message, e.tool, e.end}, {e.message, e.failure}, {e.message, e.end, e.failure}} {
			transcript := transcriptOf(t, client, events...)
			if text, final := transcript.FinalMessage(); final || transcript.Limited() {
				t.Errorf("%s: %q ends with %q, or at a limit", client, events, text)
			}
		}
	}
}

func TestALimitIsReadFromErrors(t *testing.T) {
	for client, e := range turns {
		missed := slices.DeleteFunc(slices.Clone(e.limits), func(limit string) bool { return transcriptOf(t, client, e.message, limit).Limited() })
		testkit.Same(t, "limits that "+client+" missed", missed, []string{})
	}
}

func TestALimitIsReadFromHowAClientExited(t *testing.T) {
	const logged = `timestamp=2027-01-02T04:54:46.858Z level=ERROR message="stream error" providerID=anthropic error.error=`
	for _, c := range []struct {
		client  string
		status  int
		stderr  string
		limited bool
	}{
		{"gemini", 173, "", true},
		{"gemini", 1, "quota", false},
		{"claude", 173, "rate limit", false},
		{"opencode", 143, logged + `"AI_APICallError: Overloaded"` + "\n" + logged + `"Aborted"`, true},
		{"opencode", 143, logged + `"Cannot connect"` + "\nrate limit", false},
	} {
		transcript := transcriptOf(t, c.client)
		_, err := io.WriteString(transcript.Stderr(), c.stderr+"\n")
		testkit.Must(t, err)
		transcript.Exited(c.status)
		testkit.Same(t, c.client+" with "+c.stderr, transcript.Limited(), c.limited)
	}
}
