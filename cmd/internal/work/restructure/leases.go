package restructure

import (
	"context"
	"path"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

func moveKeys(ws *workspace.Workspace, plan *moves.Plan, move Moved) (from, to gitstore.Key) {
	key := func(path, id string) gitstore.Key {
		return gitstore.Key{Path: path, ID: id, Item: ws.Board.Key(id), Twin: func(other string) bool {
			if other == move.From || other == move.To {
				return move.Merged
			}
			return board.Exists(plan.Root, other)
		}}
	}
	return key(move.From, move.FromID), key(move.To, move.ToID)
}

func planQuery(ws *workspace.Workspace, plan *moves.Plan) gitstore.Query {
	var q gitstore.Query
	for _, move := range plan.Moves {
		from, to := moveKeys(ws, plan, move)
		q.Add(from.Path, from.Item)
		q.Add(to.Path, to.Item)
	}
	return q
}

// checkSupervised keeps a supervised agent from taking items off a central board, by a merge or by a
// move to a folder that closes or hides them. It may rename its own.
func (p *planner) checkSupervised() error {
	v := p.view
	if !lease.GuardsBoard(v) {
		return nil
	}
	own := lease.OwnRecords(v)
	for _, move := range p.plan.Moves {
		i, isItem := v.IndexOf(move.From)
		switch {
		case !isItem:
		case move.Merged:
			return lease.RefuseOnBoard(v, "merges "+move.FromID+" into "+move.ToID)
		case !slices.Contains(own, v.Records[i]), path.Dir(move.From) != path.Dir(move.To):
			return lease.RefuseOnBoard(v, "moves "+v.ID(i))
		}
	}
	return nil
}

// checkRecords refuses what guard would, so that a dry run does too, and a new
// name that has somebody's unmerged work.
func (p *planner) checkRecords() error {
	for at := range p.plan.Moves {
		move := &p.plan.Moves[at]
		fromKey, toKey := moveKeys(p.view.WS, p.plan, *move)
		from := p.view.Ledger.Find(fromKey)
		to := p.view.Ledger.Find(toKey)
		for _, record := range []*selection.Record{from, to} {
			if record != nil && record.Excludes(p.view.Caller, p.view.Now) {
				return heldPage(record, p.view.Now)
			}
		}
		if err := p.checkHeldHere(move.From, move.To); err != nil {
			return err
		}
		if err := p.checkBoardClaims(move.From, move.To); err != nil {
			return err
		}
		if !move.Merged && to != nil && to != from && (to.Lease != nil || to.Left != nil || to.Merge != nil && !to.RemovedBy(p.plan.Holder)) {
			return api.Fail(api.Refused, api.ReasonAlreadyExists, "another branch has work under the name "+to.Path, "choose another name; see %s", api.Run("log"))
		}
		if from == nil || from.Lease == nil {
			continue
		}
		move.Claimed = from.HeldBy(p.view.Caller) && (!move.Merged || to == nil || !to.HeldBy(p.view.Caller))
		if from.Lease.Actor != p.view.Caller {
			p.warnings.Add(api.ReasonLeftWork, from.Lease.Actor+" worked on "+move.From+", and its branch still has that name")
		}
	}
	return nil
}

// checkHeldHere refuses a page that the caller holds in another worktree. The plan
// is not made there instead, since it changes other pages too.
func (p *planner) checkHeldHere(paths ...string) error {
	for _, path := range paths {
		if i, listed := p.view.IndexOf(path); listed {
			if err := p.view.CheckHeldHere(i); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *planner) checkBoardClaims(paths ...string) error {
	for _, path := range paths {
		if i, ok := p.view.IndexOf(path); ok {
			if item := &p.view.Page(i).Item; p.view.Now.Before(item.ClaimedUntil) && !p.view.WS.Policy.Same(p.view.Caller, item.ClaimedBy) {
				return api.Fail(api.Refused, api.ReasonBoardClaim, path+" is claimed on the board by "+item.ClaimedBy, heldHint)
			}
		}
	}
	return nil
}

const heldHint = "a page that another actor holds cannot be moved or merged; try again once it is released"

func heldPage(record *selection.Record, now time.Time) *api.Error {
	failure := api.AlreadyClaimed(record, now, false)
	failure.Hint = api.Advise(heldHint)
	return failure
}

// guard leases both names of each move for the plan's holder, all or none. That keeps
// claims out across a crash and through a claims remote, where a lock could not.
func guard(ctx context.Context, ws *workspace.Workspace, plan *moves.Plan, moves []Moved) error {
	caller, err := ws.Identity(ctx)
	if err != nil {
		return err
	}
	return ws.Leases.Update(ctx, planQuery(ws, plan), func(ledger *gitstore.Ledger) error {
		now := ws.Now()
		for _, move := range moves {
			from, to := moveKeys(ws, plan, move)
			for _, key := range []gitstore.Key{from, to} {
				record := ledger.Open(key)
				if record.Excludes(plan.Holder.Actor, now) && record.Excludes(caller.Actor, now) {
					return heldPage(record, now)
				}
				record.Guard(plan.Holder, now)
			}
		}
		return nil
	})
}

// renameRecords drops the guards, and gives each record the name that its file
// now has. A repeat changes nothing.
func renameRecords(ctx context.Context, ws *workspace.Workspace, plan *moves.Plan, applied bool) error {
	tip, err := ws.Target(ctx)
	if err != nil {
		return err
	}
	in := progress.Inspect(ctx, ws, tip)
	removals := make([]*selection.Merge, len(plan.Moves))
	for at, move := range plan.Moves {
		if from, to := moveKeys(ws, plan, move); applied && from.Item != to.Item {
			removals[at] = in.Awaited(&selection.Record{Path: from.Path, ID: from.ID, Lease: &selection.Lease{Holder: plan.Holder}}, plan.Holder, selection.Deleted)
		}
	}
	return ws.Leases.Update(ctx, planQuery(ws, plan), func(ledger *gitstore.Ledger) error {
		for at, move := range plan.Moves {
			fromKey, toKey := moveKeys(ws, plan, move)
			from := ledger.Open(fromKey)
			to := ledger.Open(toKey)
			ofRecords := selection.Move{
				By: plan.Holder, From: move.From, FromID: move.FromID, To: move.To, ToID: move.ToID, Merged: move.Merged, Claimed: move.Claimed,
			}
			from.Unguard(plan.Holder)
			to.Unguard(plan.Holder)
			if !applied {
				if to.HeldBy(plan.Holder.Actor) && !move.Merged || move.Claimed {
					lease.TellMoved(ws, plan.Holder.Actor, Moved{From: move.To, FromID: move.ToID, To: move.From, ToID: move.FromID})
				}
				ofRecords.TakeBack(from, to, plan.At)
				continue
			}
			if from.Lease != nil {
				lease.TellMoved(ws, from.Lease.Actor, move)
			}
			ofRecords.Carry(from, to, removals[at])
			event := state.Event{At: ws.Now(), Event: "moved", Actor: plan.Holder.Actor, Path: move.To, ID: move.ToID, Reason: "from " + move.From}
			if move.Merged {
				event.Event = "merged"
			}
			ledger.Log(event)
		}
		return nil
	})
}
