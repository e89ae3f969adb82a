package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// firstWithoutBatches is the version of the protocol that dropped them.
const firstWithoutBatches = "2025-06-18"

// A batch is messages that came as one list, whose answers go back as one.
type batch struct {
	answers [][]byte
	// open counts the calls that have no answer yet.
	open int
}

// admitBatch returns the members that are messages. The SDK gets them one by one,
// since it would end the session at a batch with a bad member.
func (s *stdio) admitBatch(members []json.RawMessage) (messages [][]byte) {
	b := &batch{open: 1} // It is not complete until it has been read.
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		call, _ := message.(*jsonrpc.Request)
		switch {
		case err != nil:
			b.answers = append(b.answers, errorLine(jsonrpc.CodeInvalidRequest, "a member of the batch is not a JSON-RPC 2.0 message"))
		case call != nil && call.IsCall() && s.isUnanswered(call.ID):
			b.answers = append(b.answers, errorLine(jsonrpc.CodeInvalidRequest, "a member of the batch has the id of a call that is under way"))
		default:
			s.note(call, b)
			messages = append(messages, member)
		}
	}
	_ = s.conclude(b, nil) // the next answer meets the same error
	return messages
}

// conclude ends the wait for one call of a batch, and sends the answers once it has all.
func (s *stdio) conclude(b *batch, answer []byte) error {
	if answer != nil {
		b.answers = append(b.answers, bytes.Clone(bytes.TrimSpace(answer)))
	}
	b.open--
	if b.open > 0 || len(b.answers) == 0 {
		return nil
	}
	_, err := fmt.Fprintf(s.out, "[%s]\n", bytes.Join(b.answers, []byte(",")))
	return err
}

// cancel keeps a batch from waiting for a call that its client has given up.
func (s *stdio) cancel(params json.RawMessage) {
	var cancelled sdk.CancelledParams
	if json.Unmarshal(params, &cancelled) != nil {
		return
	}
	if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil && s.unanswered[id] != nil {
		_ = s.conclude(s.unanswered[id], nil) // the next answer meets the same error
		delete(s.unanswered, id)
	}
}
