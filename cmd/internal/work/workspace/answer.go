package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"pullwork/cmd/internal/work/api"
)

// Answer is [Call] for a client that has no standard error to be warned on. It returns
// the result as a JSON object, or nil, with the call's [Workspace.Notices] among its warnings.
func Answer[T any](ctx context.Context, h *Host, c Caller, do func(context.Context, *Workspace) (*T, error)) (json.RawMessage, error) {
	var outcome Outcome[T]
	err := h.Visit(ctx, c.Worktree, func(ctx context.Context, visit Visit) { outcome = Ask(ctx, visit, c, do) })
	if err != nil {
		return nil, err
	}
	return outcome.Answer()
}

// An Outcome is what came of one caller's turn. It no longer needs the workspace.
type Outcome[T any] struct {
	result  *T
	refusal error
	notices api.Warnings
}

// Ask gives a caller its turn in a visit. The caller's Worktree is not looked at.
func Ask[T any](ctx context.Context, visit Visit, c Caller, do func(context.Context, *Workspace) (*T, error)) Outcome[T] {
	result, refusal := call(ctx, visit, c, do)
	return Outcome[T]{result, refusal, slices.Clone(visit.ws.Notices())}
}

// Answer words the outcome as [Answer] does.
func (o Outcome[T]) Answer() (json.RawMessage, error) {
	if o.result == nil {
		return nil, o.refusal
	}
	object, err := Encode(o.result)
	if err == nil && len(o.notices) > 0 {
		object, err = withWarnings(object, o.notices)
	}
	return object, cmp.Or(err, o.refusal)
}

// Encode leaves <, > and & as they are, since a model may read the text.
func Encode[T any](value T) (json.RawMessage, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(data.Bytes()), err
}

func withWarnings(object json.RawMessage, more api.Warnings) (_ json.RawMessage, err error) {
	var fields map[string]json.RawMessage
	var own struct{ Warnings api.Warnings }
	if err := cmp.Or(json.Unmarshal(object, &fields), json.Unmarshal(object, &own)); err != nil {
		return nil, err
	}
	for _, warning := range more {
		if !slices.Contains(own.Warnings, warning) {
			own.Warnings = append(own.Warnings, warning)
		}
	}
	fields["warnings"], err = Encode(own.Warnings)
	if err != nil {
		return nil, err
	}
	return Encode(fields)
}
