package pick

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// A fetcher brings the target and the board up to date, as far as a request allows.
type fetcher struct {
	ws       *workspace.Workspace
	req      *api.NextRequest
	warnings *api.Warnings
	// fetched says, for the handoff, how the last fetch of the target went.
	fetched string
}

// view is [backlog.ReadWith] with the target and the board brought up to date.
// It resolves the target once, and again only if there was an upstream to fetch.
func (f *fetcher) view(ctx context.Context, ledger *gitstore.Ledger) (*backlog.View, error) {
	ws := f.ws
	tip, err := ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	tip, err = f.fetch(ctx, tip)
	if err != nil {
		return nil, err
	}
	if err := f.checkRemoteInUse(ctx, tip); err != nil {
		return nil, err
	}
	if fetched, ok := ws.Board.(board.Fetched); ok && f.req.BypassBoard != "" {
		fetched.Bypass()
	}
	if err := backlog.ReadLive(ctx, ws, f.req.Items...); err != nil {
		return nil, err
	}
	if _, ok := ws.Board.(board.Files); ok {
		ws.History.ReadAhead(ctx, tip)
	}
	return backlog.ReadAt(ctx, ws, ledger, tip)
}

// currentTarget reads the target again. With a claims remote it fetches first, since other
// clones finish work at any moment.
func (f *fetcher) currentTarget(ctx context.Context, seen gitstore.Target) (gitstore.Target, error) {
	if f.ws.Remote != nil && !f.req.Offline && seen.Remote != "" {
		return f.fetch(ctx, seen)
	}
	return f.ws.Target(ctx)
}

// fetch brings the target's upstream up to date, and returns the target as it then
// is. A dry run only asks the remote whether it would have to.
func (f *fetcher) fetch(ctx context.Context, tip gitstore.Target) (gitstore.Target, error) {
	ws := f.ws
	ttl := ws.Config.FetchTTL
	if ws.Remote != nil {
		ttl = 0 // other clones finish work at any moment
	}
	var err error
	switch {
	case f.req.Offline:
		f.fetched = "skipped (--offline)"
		f.warnings.Add(api.ReasonOffline, "the target was not fetched, so the board and the plan's freshness may be out of date")
		if ws.Advisory() {
			ws.WarnAdvisory(f.warnings)
		}
	case tip.Remote == "":
		f.fetched = "nothing to fetch (no upstream)"
	case f.req.DryRun:
		var moved bool
		moved, err = ws.Repo.UpstreamMoved(ctx, tip, ws.Now(), ttl)
		if moved {
			f.warnings.Add(api.ReasonNotFetched, tip.Remote+" has new commits, which would be fetched first without --dry-run")
		}
	default:
		f.fetched = "fetched from " + tip.Remote + " within " + ttl.String()
		err = ws.Repo.Fetch(ctx, tip, ws.Now(), ttl)
		if err == nil {
			return ws.CommittedTarget(ctx)
		}
	}
	_, inState := errors.AsType[*state.Error](err)
	if err != nil && !inState {
		f.fetched = "failed"
		return tip, api.FetchFailure(tip.Remote, err)
	}
	return tip, err
}

// checkRemoteInUse stops a pass whose fetch brought a config that shares leases in
// another place. The leases that it has read mean nothing to the other clones.
func (f *fetcher) checkRemoteInUse(ctx context.Context, tip gitstore.Target) error {
	if f.req.Offline || tip.Remote == "" {
		return nil
	}
	sharing, err := f.ws.SharingAt(ctx, tip)
	if err == nil && sharing != f.ws.Config.Sharing() {
		return api.Fail(api.Unverified, api.ReasonConfigBehind, "the config on "+tip.Ref+" shares leases through a claims remote in a way that this clone's does not",
			"run `git pull` in the main worktree, or go on unverified with %s", api.Flag("offline"))
	}
	return err
}
