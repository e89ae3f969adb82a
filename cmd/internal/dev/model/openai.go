package model

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

const limitOpenAI = `{"error":{"type":"usage_limit_reached","message":"The usage limit has been reached","plan_type":"plus","resets_at":RESET}}`

func readOpenAI(body []byte) (turn, error) {
	var request struct {
		Input []struct {
			Type   string
			Output json.RawMessage
		}
	}
	err := json.Unmarshal(body, &request)
	var t turn
	for _, item := range request.Input {
		if strings.HasSuffix(item.Type, "_call_output") {
			t.results = append(t.results, string(item.Output))
		}
	}
	return t, err
}

func answerOpenAI(w io.Writer, id string, call *Call, text string) {
	var item string
	switch {
	case call == nil:
		item = `"type":"message","role":"assistant","content":[{"type":"output_text","text":` + Quote(text) + `}]`
	case !json.Valid([]byte(call.Input)):
		item = fmt.Sprintf(`"type":"custom_tool_call","call_id":%q,"name":%q,"input":%s`, id, call.Tool, Quote(call.Input))
	default:
		item = fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":%s`, id, call.Tool, Quote(call.Input))
		if call.Namespace != "" {
			item += `,"namespace":` + Quote(call.Namespace)
		}
	}
	event(w, "response.created", `,"response":{"id":%q}`, id)
	event(w, "response.output_item.done", `,"item":{"id":"item_%s",%s}`, id, item)
	event(w, "response.completed", `,"response":{"id":%q,"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},`+
		`"output_tokens":%d,"total_tokens":%d}}`, id, InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens)
}
