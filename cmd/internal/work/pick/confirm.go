package pick

import (
	"errors"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// confirm checks the claimed items against the target and their pages as they
// are now. Between the view and the claim, another process may have taken an
// item, finished it, merged it and left no record behind.
func (c *claim) confirm(f *fetcher) (*api.Skip, error) {
	v := c.view
	ledger, err := v.WS.Leases.Read(v.Ctx, c.query())
	if err != nil {
		return nil, err
	}
	tip, err := f.currentTarget(v.Ctx, v.Target)
	if err != nil {
		return nil, err
	}
	unchanged := tip.SHA == v.Target.SHA
	for _, chosen := range c.group {
		if record := ledger.Find(v.Key(chosen.Index)); record == nil || !record.HeldBy(v.Caller) {
			c.race.outbid = c.req.Force
			return conflict(v.ID(chosen.Index), "it was taken over at once"), nil
		}
		same, err := pageUnchanged(v, chosen.Index)
		if err != nil {
			return nil, err
		}
		if !same {
			unchanged = false
			c.race.outdated = true
		}
	}
	if unchanged {
		return nil, nil
	}
	return c.reconsider(tip)
}

// reconsider judges the group again, on the board as it is at tip. The leases have
// been checked, so the new view keeps the old ones.
func (c *claim) reconsider(tip gitstore.Target) (*api.Skip, error) {
	v := c.view
	current, err := backlog.ReadAt(v.Ctx, v.WS, v.Ledger, tip)
	if err != nil {
		return nil, err
	}
	current.AllowStacking(c.req.Job.Stack)
	for _, chosen := range c.group {
		skip := &api.Skip{Message: "its page has gone"}
		if i, found := current.IndexOf(v.Page(chosen.Index).Path); found {
			_, skip = backlog.Consider(current, selection.Candidate{Index: i}, c.req)
		}
		if skip != nil {
			return conflict(v.ID(chosen.Index), "it changed while it was being claimed: "+skip.Message), nil
		}
	}
	return nil, nil
}

// pageUnchanged reports whether item i, read afresh, says what the view saw.
func pageUnchanged(v *backlog.View, i int) (bool, error) {
	seen := v.Page(i)
	now, err := v.WS.Board.Get(v.Ctx, seen.Path)
	switch {
	case errors.Is(err, board.ErrNoItem):
		return seen.Missing, nil
	case err != nil:
		return false, err
	case seen.Source == pages.Behind:
		return selection.Status(now.Page.Item.Status).Startable(), nil // the view saw the target's version, not this
	default:
		usable := now.Page.Problem == nil && now.Page.Unvouched == nil
		return usable && sameFacts(&now.Page.Item, &seen.Item), nil
	}
}

// sameFacts reports whether two versions of a page agree in all that decides whether it may be taken.
func sameFacts(a, b *markdown.Item) bool {
	sameName := a.ID == b.ID && slices.Equal(a.Labels, b.Labels)
	sameStatus := a.Status == b.Status && a.Parked == b.Parked && a.LeftOut == b.LeftOut
	sameLinks := a.Parent == b.Parent && slices.Equal(a.BlockedBy, b.BlockedBy) && slices.Equal(a.MaybeBlockedBy, b.MaybeBlockedBy)
	sameHolders := a.ClaimedBy == b.ClaimedBy && a.ClaimedUntil.Equal(b.ClaimedUntil) && slices.Equal(a.Assignees, b.Assignees)
	samePlan := a.BaseSHA == b.BaseSHA && slices.Equal(a.Scope, b.Scope)
	return sameName && sameStatus && sameLinks && sameHolders && samePlan
}
