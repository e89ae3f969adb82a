package agents_test

import (
	"io"
	"strings"
	"testing"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/testkit"
)

func transcriptOf(t *testing.T, client string, events ...string) *agents.Transcript {
	t.Helper()
	transcript := agents.Find(client).Transcript(io.Discard)
	_, err := io.WriteString(transcript, strings.Join(events, "\n"))
	testkit.Must(t, err)
	testkit.Must(t, transcript.Close())
	return transcript
}

func TestLastMessageIsTheAgentsOwnAndWhole(t *testing.T) {
	for client, events := range map[string][]string{
		"claude": {
			`{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"Earlier"}]},"parent_tool_use_id":null}`,
			`{"type":"assistant","message":{"id":"b","content":[{"type":"text","text":"One"}]},"parent_tool_use_id":null}`,
			`{"type":"assistant","message":{"id":"b","content":[{"type":"text","text":"Two"}]},"parent_tool_use_id":null}`,
			`{"type":"assistant","message":{"id":"c","content":[{"type":"text","text":"A sub-agent"}]},"parent_tool_use_id":"call"}`,
			`{"type":"user","message":{"content":[{"type":"text","text":"A hook"},{"type":"tool_result","content":"A tool"}]}}`,
			`{"type":"assistant","message":{"id":"d","content":[{"type":"text","text":"API Error"}]},"error":"unknown"}`,
		},
		"codex": {
			`{"type":"item.completed","item":{"type":"agent_message","text":"Earlier"}}`,
			`{"type":"item.completed","item":{"type":"agent_message","text":"One\nTwo\n"}}`,
			`{"type":"item.completed","item":{"type":"reasoning","text":"A thought"}}`,
			`{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"A tool"}}`,
			`Not an event`,
		},
		"gemini": {
			`{"type":"message","role":"assistant","content":"Earlier","delta":true}`,
			`{"type":"tool_use","tool_name":"glob"}`,
			`{"type":"message","role":"assistant","content":"One\nTw","delta":true}`,
			`{"type":"message","role":"assistant","content":"o","delta":true}`,
			`{"type":"tool_use","tool_name":"glob"}`,
			`{"type":"message","role":"assistant","content":"Cut sh","delta":true}`,
			`{"type":"result","status":"error"}`,
		},
		"opencode": {
			`{"type":"text","part":{"messageID":"a","text":"Earlier"}}`,
			`{"type":"text","part":{"messageID":"b","text":"One"}}`,
			`{"type":"text","part":{"messageID":"b","text":"Two"}}`,
			`{"type":"tool_use","part":{"tool":"task","state":{"output":"A sub-agent"}}}`,
			`{"type":"text","part":{"messageID":"c","text":" "}}`,
		},
	} {
		testkit.Same(t, client+"'s last message", transcriptOf(t, client, events...).LastMessage(), "One\nTwo")
	}
}
