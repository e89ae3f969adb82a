package workspace

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
)

// concurrentCalls bounds a server's memory, since each call may hold the whole
// board, and keeps the queue at the leases' lock short.
const concurrentCalls = 16

// A Host opens a Workspace for each request of a server. It is safe for
// concurrent use, and keeps nothing between requests, so it sees every change
// to the config, the board and the repository.
type Host struct {
	options Options
	repo    *gitstore.Repo
	slots   chan struct{}
}

// NewHost finds the repository that a server is for.
func NewHost(o Options) (*Host, error) {
	ws, err := Unconfigured(o)
	if err != nil {
		return nil, err
	}
	repo := ws.Repo
	// A client does not know which subfolder the server was started in.
	o.Dir = repo.Root
	o.Served = true
	return &Host{options: o, repo: repo, slots: make(chan struct{}, concurrentCalls)}, nil
}

// Options are those of a call that names no actor and no worktree.
func (h *Host) Options() Options { return h.options }

// A Caller is who a request is from, and where it means.
type Caller struct {
	// Actor, if it is empty, is resolved as on the command line.
	Actor string
	// Worktree is the top of one of the repository's worktrees. Empty means the server's.
	Worktree string
	// Remote marks a caller that did not start the server, and so has no part
	// in the agent session that the server may run in.
	Remote bool
	// Browser marks a request from the web board.
	Browser bool
}

// Call runs do with a Workspace for one caller. Once it has begun it is not
// cancelled, so a client that hangs up never leaves a change half made.
func Call[T any](ctx context.Context, h *Host, c Caller, do func(context.Context, *Workspace) (*T, error)) (result *T, err error) {
	unopened := h.Visit(ctx, c.Worktree, func(ctx context.Context, visit Visit) {
		result, err = call(ctx, visit, c, do)
	})
	return result, cmp.Or(unopened, err)
}

// A Visit is one open Workspace of a Host, which callers use in turn.
type Visit struct {
	ws *Workspace
	// ownActor is the server's, for a caller that names none.
	ownActor string
}

// Visit opens a worktree, or the server's for "", and runs do unless that fails.
// Once do has begun, its context is not cancelled.
func (h *Host) Visit(ctx context.Context, worktree string, do func(context.Context, Visit)) error {
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx = context.WithoutCancel(ctx)
	options := h.options
	if worktree != "" {
		var err error
		options.Dir, err = h.worktree(ctx, worktree)
		if err != nil {
			return err
		}
	}
	ws, err := Open(options)
	if err != nil {
		return err
	}
	if ws.Repo.CommonDir != h.repo.CommonDir || ws.Repo.Root != options.Dir {
		ws.History.Close()
		return api.Fail(api.Invalid, api.ReasonBadWorktree, options.Dir+" is no longer a worktree of this repository", "see `git worktree list`")
	}
	defer ws.Close()
	do(ctx, Visit{ws, options.Actor})
	return nil
}

// call hands the visit's workspace to one caller.
func call[T any](ctx context.Context, visit Visit, c Caller, do func(context.Context, *Workspace) (*T, error)) (*T, error) {
	ws := visit.ws
	ws.identity = nil
	ws.Options.FromBrowser = c.Browser
	ws.Options.Actor = visit.ownActor
	if strings.TrimSpace(c.Actor) != "" {
		ws.Options.Actor = c.Actor
		if _, err := ws.Identity(ctx); err != nil {
			return nil, err
		}
		ws.identity.Source = "the request"
		if c.Remote {
			ws.identity.runtime = ""
		}
	}
	result, err := do(ctx, ws)
	if _, carried := errors.AsType[carriedError](err); err != nil && !carried {
		return nil, err
	}
	return result, err
}

// worktree looks name up in git's own list, so no other folder is ever opened.
func (h *Host) worktree(ctx context.Context, name string) (string, error) {
	worktrees, err := h.repo.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.repo.Root, path)
	}
	path, _ = filepath.EvalSymlinks(path) // a folder that is not there matches none
	var known []string
	for _, w := range worktrees {
		if w.Missing {
			continue
		}
		if w.Path == path {
			return path, nil
		}
		known = append(known, w.Path)
	}
	return "", api.Fail(api.Invalid, api.ReasonBadWorktree, name+" is not the top of one of this repository's worktrees", "name one of: "+plain.Some(known, 5))
}

// Carried marks a failure that the result beside it describes in full, such as
// a pass that took nothing. [Call] keeps the result of no other failure. It is
// nil for a nil failure.
func Carried(failure *api.Error) error {
	if failure == nil {
		return nil
	}
	return carriedError{failure}
}

type carriedError struct{ failure *api.Error }

func (e carriedError) Error() string { return e.failure.Error() }
func (e carriedError) Unwrap() error { return e.failure }
