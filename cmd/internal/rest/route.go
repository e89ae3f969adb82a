package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/workspace"
)

// A route is one operation of the API, and all that its document says of it.
type route struct {
	method, path, summary string
	// query, body and result are the types of each, or nil where there is none.
	query, body, result reflect.Type
	// bodyMedia and resultMedia are set for what is not JSON.
	bodyMedia, resultMedia string
	// conditional marks a route that takes If-Match or If-None-Match.
	conditional bool
	// serve returns a failure that it has not yet written.
	serve func(*Server, http.ResponseWriter, *http.Request) error
}

// An action is one call of package work. For a refusal that still has a full
// answer, such as a pass that took nothing, its error is a [workspace.Carried] one.
type action[In, Out any] func(context.Context, *workspace.Workspace, In) (*Out, error)

// none is the input of a route that takes none.
type none struct{}

// get is a route that reads. In's fields are its query parameters. Requests share a reading if they ask just the same.
func get[In, Out any](path, summary string, act action[In, Out]) route {
	alone := func(ctx context.Context, ws *workspace.Workspace, _ *kanban.Shared, in In) (*Out, error) {
		return act(ctx, ws, in)
	}
	return reader(path, summary, alone, func(asked question) topic { return topic(asked) })
}

// A sharedAction is an action that can answer from a reading of the board that other callers use too.
type sharedAction[In, Out any] func(context.Context, *workspace.Workspace, *kanban.Shared, In) (*Out, error)

// getShared is get for a route whose requests share a reading whoever asks, and whatever for.
func getShared[In, Out any](path, summary string, act sharedAction[In, Out]) route {
	return reader(path, summary, act, func(asked question) topic {
		query, _ := url.ParseQuery(asked.query) // it has been decoded
		return topic{path: path, worktree: asked.worktree, query: query.Get(asFetchedParameter)}
	})
}

func reader[In, Out any](path, summary string, act sharedAction[In, Out], topicOf func(question) topic) route {
	return route{
		method: http.MethodGet, path: path, summary: summary, query: reflect.TypeFor[In](), result: reflect.TypeFor[Out](),
		serve: func(s *Server, w http.ResponseWriter, r *http.Request) error {
			in, err := decodeQuery[In](r)
			if err != nil {
				return err
			}
			c := caller(r)
			answer := func(ctx context.Context, visit workspace.Visit, shared *kanban.Shared) func() reply {
				outcome := workspace.Ask(ctx, visit, c, func(ctx context.Context, ws *workspace.Workspace) (*Out, error) {
					return act(ctx, ws, shared, in)
				})
				return func() reply { return replyWith(outcome.Answer()) }
			}
			asked := question{path, c.Worktree, r.URL.RawQuery, c.Actor}
			answered, err := s.readings.share(r.Context(), topicOf(asked), asked, answer)
			if err == nil {
				answered.write(w)
			}
			return err
		},
	}
}

// send is a route that writes. In is its JSON body.
func send[In, Out any](method, path, summary string, act action[In, Out]) route {
	return route{
		method: method, path: path, summary: summary, body: reflect.TypeFor[In](), result: reflect.TypeFor[Out](),
		serve: func(s *Server, w http.ResponseWriter, r *http.Request) error {
			in, err := decodeBody[In](r)
			if err != nil {
				return err
			}
			answer(r.Context(), s, caller(r), in, act).write(w)
			return nil
		},
	}
}

// conditional is a POST that changes one item, and only if If-Match holds.
func conditional[In, Out any](path, summary string, act func(context.Context, *workspace.Workspace, In, board.Precondition) (*Out, error)) route {
	expecting := func(expect board.Precondition) route {
		return send(http.MethodPost, path, summary, func(ctx context.Context, ws *workspace.Workspace, in In) (*Out, error) {
			return act(ctx, ws, in, expect)
		})
	}
	rt := expecting(board.Precondition{})
	rt.conditional = true
	rt.serve = func(s *Server, w http.ResponseWriter, r *http.Request) error {
		return expecting(precondition(r)).serve(s, w, r)
	}
	return rt
}

func answer[In, Out any](ctx context.Context, s *Server, c workspace.Caller, in In, act action[In, Out]) reply {
	return replyWith(workspace.Answer(ctx, s.host, c, func(ctx context.Context, ws *workspace.Workspace) (*Out, error) {
		return act(ctx, ws, in)
	}))
}

// replyWith takes what [workspace.Answer] returns.
func replyWith(out json.RawMessage, err error) reply {
	if out == nil {
		return replyOf(statusOf(err), api.AsError(err))
	}
	var body bytes.Buffer
	body.Grow(len(out) + len(out)/16)
	json.HTMLEscape(&body, out)
	return reply{statusOf(err), append(body.Bytes(), '\n')}
}

func caller(r *http.Request) workspace.Caller {
	return workspace.Caller{
		Actor: r.Header.Get(actorHeader), Worktree: r.URL.Query().Get(worktreeParameter), Remote: true,
		Browser: r.Header.Get("Origin") != "", // a browser sends it with each write
	}
}

const (
	actorHeader       = "X-Actor"
	worktreeParameter = "worktree"
	// asFetchedParameter asks for a reading that may be too old for a request without it.
	asFetchedParameter = "as_fetched"
)

func (rt route) writes() bool { return rt.method != http.MethodGet }

// needsActor leaves out the PUT of a page, which like a save in an editor
// changes no lease and is nobody's act.
func (rt route) needsActor() bool { return rt.writes() && rt.method != http.MethodPut }

// handler never lets a lease change under the server's own actor.
func (rt route) handler(s *Server) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var err error
		if rt.needsActor() && strings.TrimSpace(r.Header.Get(actorHeader)) == "" {
			err = api.Fail(api.Invalid, api.ReasonNoActor, "X-Actor header required", "say who you are, as in `X-Actor: agent:builder-1`")
		} else {
			err = rt.serve(s, w, r)
		}
		if err != nil {
			writeFailure(w, err)
		}
	})
}

// An httpError is a failure that only HTTP has, and so no kind describes.
type httpError struct {
	status int
	cause  *api.Error
}

func (e httpError) Error() string { return e.cause.Error() }
func (e httpError) Unwrap() error { return e.cause }

func refuse(status int, reason api.Reason, message, hint string) error {
	return httpError{status, api.Fail(api.Invalid, reason, message, hint)}
}

func statusOf(err error) int {
	if err == nil {
		return http.StatusOK
	}
	if e, ok := errors.AsType[httpError](err); ok {
		return e.status
	}
	switch failure := api.AsError(err); failure.Kind {
	case api.Invalid:
		return http.StatusBadRequest
	case api.Refused:
		if failure.Reason == api.ReasonPageChanged || failure.Reason == api.ReasonLeaseChanged {
			return http.StatusPreconditionFailed
		}
		return http.StatusConflict
	case api.Unverified:
		return http.StatusServiceUnavailable
	case api.NotFound:
		return http.StatusNotFound
	case api.NotHolder:
		return http.StatusForbidden
	default:
		return http.StatusInternalServerError
	}
}

func writeFailure(w http.ResponseWriter, err error) { writeJSON(w, statusOf(err), api.AsError(err)) }

func writeJSON[T any](w http.ResponseWriter, status int, value T) { replyOf(status, value).write(w) }

// A reply is an answer in JSON that is ready to send.
type reply struct {
	status int
	body   []byte
}

func replyOf[T any](status int, value T) reply {
	body, _ := json.Marshal(value) // every answer is plain data
	return reply{status, append(body, '\n')}
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // the client has gone
}
