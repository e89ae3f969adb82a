package model

import (
	"encoding/json"
	"fmt"
	"io"
)

const limitGoogle = `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED",` +
	`"message":"You exceeded your current quota, please check your plan and billing details.",` +
	`"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}]}}`

func readGoogle(body []byte) (turn, error) {
	var request struct {
		Tools    []json.RawMessage
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct{ Response json.RawMessage }
			}
		}
	}
	err := json.Unmarshal(body, &request)
	t := turn{aside: len(request.Tools) == 0}
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			if part.FunctionResponse != nil {
				t.results = append(t.results, string(part.FunctionResponse.Response))
			}
		}
	}
	return t, err
}

func answerGoogle(w io.Writer, _ string, call *Call, text string) {
	part := `{"text":` + Quote(text) + `}`
	if call != nil {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.Tool, call.Input)
	}
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":`+
		`{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}}`+"\n\n",
		part, InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens)
}
