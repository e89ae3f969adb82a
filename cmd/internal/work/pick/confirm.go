package pick

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// confirm checks the claimed items against the target and their pages as they
// are now. Between the view and the claim, another process may have taken an
// item, finished it, merged it and left no record behind.
func (p *pass) confirm(group []*backlog.Choice) (*api.Skip, error) {
	ledger, err := p.ws.Leases.Read(p.view.Ctx, p.groupQuery(group))
	if err != nil {
		return nil, err
	}
	tip, err := p.currentTarget()
	if err != nil {
		return nil, err
	}
	unchanged := tip.SHA == p.view.Target.SHA
	for _, chosen := range group {
		if record := ledger.Find(p.view.Key(chosen.Index)); record == nil || !record.HeldBy(p.view.Caller) {
			p.outbid = p.req.Force
			return &api.Skip{ID: p.view.ID(chosen.Index), Reason: api.ReasonConflict, Message: "it was taken over at once"}, nil
		}
		same, err := p.pageUnchanged(chosen.Index)
		if err != nil {
			return nil, err
		}
		unchanged = unchanged && same
		p.outdated = p.outdated || !same
	}
	if unchanged {
		return nil, nil
	}
	// The leases have been checked, so the new view keeps the old ones and
	// asks the same questions of the new board.
	current, err := backlog.ReadAt(p.view.Ctx, p.ws, p.view.Ledger, tip)
	if err != nil {
		return nil, err
	}
	for _, chosen := range group {
		skip := &api.Skip{Message: "its page has gone"}
		if i, found := current.IndexOf(p.view.Page(chosen.Index).Path); found {
			_, skip = backlog.Consider(current, selection.Candidate{Index: i}, p.req)
		}
		if skip != nil {
			return &api.Skip{ID: p.view.ID(chosen.Index), Reason: api.ReasonConflict, Message: "it changed during this pass: " + skip.Message}, nil
		}
	}
	return nil, nil
}

// currentTarget fetches first where other clones finish work at any moment.
func (p *pass) currentTarget() (gitstore.Target, error) {
	if p.ws.Remote != nil && !p.req.Offline && p.view.Target.Remote != "" {
		return p.fetch(p.view.Ctx, p.view.Target)
	}
	return p.ws.Target(p.view.Ctx)
}

// pageUnchanged reports whether item i, read afresh, says what the view saw.
func (p *pass) pageUnchanged(i int) (bool, error) {
	seen := p.view.Page(i)
	now, err := p.ws.Board.Get(p.view.Ctx, seen.Path)
	switch {
	case errors.Is(err, board.ErrNoItem):
		return seen.Missing, nil
	case err != nil:
		return false, err
	case seen.Source == pages.Behind:
		return selection.Status(now.Page.Item.Status).Startable(), nil // the view saw the target's version, not this
	default:
		return now.Page.Problem == nil && sameFacts(&now.Page.Item, &seen.Item), nil
	}
}

func sameFacts(a, b *markdown.Item) bool {
	return a.ID == b.ID && a.Status == b.Status && a.Parked == b.Parked && a.Parent == b.Parent && a.BaseSHA == b.BaseSHA &&
		a.LeftOut == b.LeftOut && slices.Equal(a.MaybeBlockedBy, b.MaybeBlockedBy) &&
		a.ClaimedBy == b.ClaimedBy && a.ClaimedUntil.Equal(b.ClaimedUntil) && slices.Equal(a.BlockedBy, b.BlockedBy) && slices.Equal(a.Labels, b.Labels) &&
		slices.Equal(a.Assignees, b.Assignees) && slices.Equal(a.Scope, b.Scope)
}

// undo puts the records back as they were before claimGroup.
func (p *pass) undo(group []*backlog.Choice, before []selection.Record, reason string) error {
	return p.ws.Leases.Update(context.WithoutCancel(p.view.Ctx), p.groupQuery(group), func(ledger *gitstore.Ledger) error {
		for at, chosen := range group {
			if record := ledger.Open(p.view.Key(chosen.Index)); record.HeldBy(p.view.Caller) {
				record.Restore(before[at])
				ledger.Log(state.Event{At: p.ws.Now(), Event: "released", Actor: p.view.Caller, Path: record.Path, ID: record.ID, Reason: reason})
			}
		}
		return nil
	})
}
