package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// An effect is what a tool does to the repository.
type effect int

const (
	reads effect = iota
	// adds changes or ends nothing that was there, but for a lease's expiry.
	adds
	// writes may overwrite a value, or end a lease.
	writes
)

// place is the arguments that every tool takes.
type place struct {
	Actor    string `json:"actor,omitempty" jsonschema:"who you are; leave it out unless you were given a name"`
	Worktree string `json:"worktree,omitempty" jsonschema:"the top folder of the git worktree you work in, if not the server's"`
}

func (p place) where() place { return p }

type arguments interface{ where() place }

// A tool is one call of package work.
type tool struct {
	name, description string
	effect            effect
	input             reflect.Type
	// call returns the encoded result, an error, or both for a refusal that
	// still has a full answer.
	call func(context.Context, *backend, *sdk.CallToolRequest) (json.RawMessage, error)
}

func newTool[In arguments, Out any](name string, e effect, description string, act func(context.Context, *workspace.Workspace, In) (*Out, error)) tool {
	call := func(ctx context.Context, b *backend, req *sdk.CallToolRequest) (json.RawMessage, error) {
		in, err := decode[In](req.Params.Arguments)
		if err != nil {
			return nil, err
		}
		caller, err := b.caller(req, in.where(), e)
		if err != nil {
			return nil, err
		}
		return workspace.Answer(ctx, b.host, caller, func(ctx context.Context, ws *workspace.Workspace) (*Out, error) { return act(ctx, ws, in) })
	}
	return tool{name: name, description: description, effect: e, input: reflect.TypeFor[In](), call: call}
}

// describe is told whether the leases or the board lie on another machine.
// Selection may fetch the target wherever they lie.
func (t tool) describe(remote bool) (*sdk.Tool, error) {
	schema, err := jsonschema.ForType(t.input, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		// Some models' APIs refuse a property with several types, such as list or null.
		reflect.TypeFor[[]string](): {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[priority](): {Type: "integer", Minimum: new(1.0), Maximum: new(5.0)},
	}})
	if err != nil {
		return nil, err
	}
	for _, property := range schema.Properties {
		if len(property.Types) == 2 && property.Types[0] == "null" { // a pointer
			property.Type = property.Types[1]
			property.Types = nil
		}
	}
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == writes), OpenWorldHint: new(remote || t.name == "pull_work"),
		},
	}, nil
}

// decode refuses an unknown argument, since a misspelt worktree or actor would
// otherwise act in the wrong place or name. A null is an argument left out.
func decode[In arguments](data json.RawMessage) (in In, err error) {
	bad := func(why string) error {
		return api.Usage("bad arguments: "+why, "call the tool again, with the arguments in its schema")
	}
	if !utf8.Valid(data) {
		return in, bad("they are not UTF-8")
	}
	if len(data) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&in)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return in, bad(cmp.Or(name, "they") + " cannot be a JSON " + mismatch.Value)
	} else if err != nil {
		return in, bad(strings.TrimPrefix(err.Error(), "json: "))
	}
	for field, value := range reflect.ValueOf(in).Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value.Kind() == reflect.String && options == "" && strings.TrimSpace(value.String()) == "" {
			return in, bad(name + " is required")
		}
	}
	return in, nil
}

func (b *backend) caller(req *sdk.CallToolRequest, at place, e effect) (workspace.Caller, error) {
	caller := workspace.Caller{Actor: strings.TrimSpace(at.Actor), Worktree: at.Worktree, Remote: b.session == nil}
	if !caller.Remote {
		if thread, ok := req.Params.Meta["threadId"].(string); ok {
			return caller, workspace.AdoptCodexThread(thread)
		}
		return caller, nil
	}
	if caller.Actor == "" && req.Extra != nil {
		caller.Actor = strings.TrimSpace(req.Extra.Header.Get("X-Actor"))
	}
	if caller.Actor == "" && e != reads {
		return caller, api.Fail(api.Invalid, api.ReasonNoActor, "actor is required", "pass actor, such as agent:builder-1, or send the X-Actor header")
	}
	return caller, nil
}

// respond gives the answer as structured content and as text, because clients
// differ in which of the two they show.
func (b *backend) respond(t tool, data json.RawMessage, refusal error) (*sdk.CallToolResult, error) {
	var err error
	if refusal != nil {
		failure := *api.AsError(refusal)
		if t.input != reflect.TypeFor[pullArguments]() && failure.Hint.Names("offline") {
			failure.Hint = withoutOffline(failure.Hint)
		}
		failure.Hint = toolHint(&failure)
		data, err = merge(data, failure)
	}
	if lost := b.session.news(); len(lost) > 0 && err == nil {
		data, err = merge(data, struct {
			Lost []api.Lost `json:"lost_leases"`
		}{lost})
	}
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(data)}}, StructuredContent: data, IsError: refusal != nil}, nil
}

// merge lays the fields of extra over object, which may be nil.
func merge[T any](object json.RawMessage, extra T) (json.RawMessage, error) {
	added, err := workspace.Encode(extra)
	if err != nil || object == nil {
		return added, err
	}
	var fields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(object, &fields), json.Unmarshal(added, &fields)); err != nil {
		return nil, err
	}
	return workspace.Encode(fields)
}
