package pick

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// readFetched is [backlog.Read] with the leases and the target brought up to date.
// It resolves the target once, and again only if there was an upstream to fetch.
func (p *pass) readFetched(ctx context.Context) (*backlog.View, error) {
	// The leases come first: a record goes only once the target shows its work.
	began := p.ws.Now()
	if err := p.ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	ledger, err := p.ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	p.reportSettled(ledger, began)
	tip, err := p.ws.CommittedTarget(ctx)
	if err != nil {
		return nil, err
	}
	tip, err = p.fetch(ctx, tip)
	if err != nil {
		return nil, err
	}
	if err := p.checkRemoteInUse(ctx, tip); err != nil {
		return nil, err
	}
	if fetched, ok := p.ws.Board.(board.Fetched); ok && p.req.BypassBoard != "" {
		fetched.Bypass()
	}
	if err := backlog.ReadLive(ctx, p.ws, p.req.Items...); err != nil {
		return nil, err
	}
	if _, ok := p.ws.Board.(board.Files); ok {
		p.ws.History.ReadAhead(ctx, tip)
	}
	return backlog.ReadAt(ctx, p.ws, ledger, tip)
}

// fetch brings the target's upstream up to date, and returns the target as it then
// is. A dry run only asks the remote whether it would have to.
func (p *pass) fetch(ctx context.Context, tip gitstore.Target) (_ gitstore.Target, err error) {
	ws := p.ws
	ttl := ws.Config.FetchTTL
	if ws.Remote != nil {
		ttl = 0 // other clones finish work at any moment
	}
	switch {
	case p.req.Offline:
		p.fetched = "skipped (--offline)"
		p.result.Warnings.Add(api.ReasonOffline, "the target was not fetched, so the board and the plan's freshness may be out of date")
		if ws.Advisory() {
			ws.WarnAdvisory(&p.result.Warnings)
		}
	case tip.Remote == "":
		p.fetched = "nothing to fetch (no upstream)"
	case p.req.DryRun:
		var moved bool
		moved, err = ws.Repo.UpstreamMoved(ctx, tip, ws.Now(), ttl)
		if moved {
			p.result.Warnings.Add(api.ReasonNotFetched, tip.Remote+" has new commits, which a real pass would fetch first")
		}
	default:
		p.fetched = "fetched from " + tip.Remote + " within " + ttl.String()
		err = ws.Repo.Fetch(ctx, tip, ws.Now(), ttl)
		if err == nil {
			return ws.CommittedTarget(ctx)
		}
	}
	if _, state := errors.AsType[*state.Error](err); err != nil && !state {
		p.fetched = "failed"
		return tip, api.FetchFailure(tip.Remote, err)
	}
	return tip, err
}

// checkRemoteInUse stops a pass whose fetch brought a config that shares leases in
// another place. The leases that it has read mean nothing to the other clones.
func (p *pass) checkRemoteInUse(ctx context.Context, tip gitstore.Target) error {
	if p.req.Offline || tip.Remote == "" {
		return nil
	}
	sharing, err := p.ws.SharingAt(ctx, tip)
	if err == nil && sharing != p.ws.Config.Sharing() {
		return api.Fail(api.Unverified, api.ReasonConfigBehind, "the config on "+tip.Ref+" shares leases through a claims remote in a way that this clone's does not",
			"run `git pull` in the main worktree, or go on unverified with %s", api.Flag("offline"))
	}
	return err
}
