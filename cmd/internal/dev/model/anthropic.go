package model

import (
	"encoding/json"
	"fmt"
	"io"
)

const limitAnthropic = `{"type":"error","error":{"type":"rate_limit_error",` +
	`"message":"This request would exceed your account's rate limit. Please try again later."}}`

func readAnthropic(body []byte) (turn, error) {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct{ Content json.RawMessage }
	}
	err := json.Unmarshal(body, &request)
	t := turn{aside: len(request.Tools) == 0}
	for _, message := range request.Messages {
		var blocks []struct {
			Type    string
			Content json.RawMessage
		}
		_ = json.Unmarshal(message.Content, &blocks) // plain text has no blocks
		for _, block := range blocks {
			if block.Type == "tool_result" {
				t.results = append(t.results, string(block.Content))
			}
		}
	}
	return t, err
}

func answerAnthropic(w io.Writer, id string, call *Call, text string) {
	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":` + Quote(text) + `}`
	stop := "end_turn"
	if call != nil {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, id, call.Tool)
		delta = `{"type":"input_json_delta","partial_json":` + Quote(call.Input) + `}`
		stop = "tool_use"
	}
	event(w, "message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`, id, InputTokens-CachedTokens, CachedTokens)
	event(w, "content_block_start", `,"index":0,"content_block":%s`, block)
	event(w, "content_block_delta", `,"index":0,"delta":%s`, delta)
	event(w, "content_block_stop", `,"index":0`)
	event(w, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, OutputTokens)
	event(w, "message_stop", "")
}
