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
	var used *Workspace
	result, refusal := Call(ctx, h, c, func(ctx context.Context, ws *Workspace) (*T, error) {
		used = ws
		return do(ctx, ws)
	})
	if result == nil {
		return nil, refusal
	}
	object, err := Encode(result)
	if notices := used.Notices(); err == nil && len(notices) > 0 {
		object, err = withWarnings(object, notices)
	}
	return object, cmp.Or(err, refusal)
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
