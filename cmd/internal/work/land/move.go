package land

import (
	"context"
	"errors"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// land moves the target to the last of links, which has passed with the given log.
func (r *round) land(links []link, log string) error {
	if err := r.confirm(links); err != nil {
		return err
	}
	for _, l := range links {
		if err := leftovers(r.ws).Put(l.commit, leftover{Branch: l.holder.Branch, Tip: l.tip}); err != nil {
			return err
		}
	}
	if err := r.move(links[len(links)-1].commit); err != nil {
		return err
	}
	for _, l := range links {
		r.warnOfOthers(l)
		for at, e := range l.entries(Entry{Outcome: Landed, Commit: l.commit}) {
			record := l.items[at].record
			if log != "" {
				e.Log = logs.Of(r.ws.Repo, record.Item).Add(log)
			}
			r.result.put(e)
			event := state.Event{At: r.ws.Now(), Event: "landed", Actor: r.by, Path: record.Path, ID: record.ID, Branch: l.holder.Branch, Reason: l.commit}
			_ = r.ws.Repo.State().Journal().Log(r.ctx, event) // the commit itself is the record
			if r.v.Listing.Ignored && l.items[at].merge.Status.InReview() {
				if _, err := r.ws.Board.Update(r.ctx, record.Path, board.Precondition{}, board.SetStatus(selection.Done)); err != nil {
					r.warn(api.ReasonStatus, record.ID+" has landed, but is still in review on the board: "+err.Error())
				}
			}
		}
	}
	return nil
}

// confirm is errRaced if some of the work was rejected, reopened, taken or added to during the check.
func (r *round) confirm(links []link) error {
	r.ws.ChooseLeases() // a provider asks its remote only once
	if err := r.ws.LearnLeases(r.ctx); err != nil {
		return err
	}
	ledger, err := r.ws.Leases.Read(r.ctx, gitstore.Query{All: true})
	if err != nil {
		return err
	}
	in := progress.Inspect(r.ctx, r.ws, r.v.Target)
	now := r.ws.Now()
	for _, l := range links {
		if tip := in.Tip(l.holder); tip != l.tip && tip != "" {
			return errRaced
		}
		for _, it := range l.items {
			if !stillFinished(ledger.Find(backlog.KeyOf(it.record)), it.record, now) {
				return errRaced
			}
		}
	}
	return nil
}

// stillFinished reports whether a record, which may be nil, has the finish that it was seen with.
// Work that only its page shows finished is known by a lease that has ended.
func stillFinished(record, seen *selection.Record, now time.Time) bool {
	switch {
	case record == nil || record.Lease.Live(now) || record.WorkPutAside() != nil:
		return false
	case record.Merge != nil && seen.Merge != nil:
		return record.Merge.At.Equal(seen.Merge.At)
	}
	return record.Merge == nil && seen.Merge == nil && (record.Lease != nil || len(record.Left) > 0)
}

// move makes commit the target's tip, if that is still where the round found it.
func (r *round) move(commit string) error {
	seen := r.v.Target
	if r.commands.Push {
		return r.push(commit)
	}
	local, err := r.ws.Repo.BranchTip(r.ctx, seen.Branch)
	if err != nil {
		return err
	}
	if now, err := r.ws.CommittedTarget(r.ctx); err != nil {
		return err
	} else if now.SHA != seen.SHA || now.Diverged != seen.Diverged {
		return errRaced
	}
	return r.advance(local, commit)
}

// advance moves the local branch, which only ever goes forwards.
func (r *round) advance(from, to string) error {
	if from != "" {
		if forwards, err := r.ws.Repo.Reaches(r.ctx, to, from); err != nil {
			return err
		} else if !forwards {
			return errRaced
		}
	}
	carried, err := r.editsToCarry(from, to)
	if err != nil {
		return err
	}
	ctx := context.WithoutCancel(r.ctx)
	for _, c := range carried {
		err = errors.Join(err, c.Apply(ctx))
	}
	if err == nil {
		err = landing.Advance(ctx, r.ws.Repo, r.v.Target.Branch, from, to)
	}
	if err != nil {
		for _, c := range carried {
			err = errors.Join(err, c.Undo(ctx))
		}
	}
	if errors.Is(err, landing.ErrMoved) {
		return errRaced
	}
	return targetDirty(err)
}

// warnOfOthers names the open items that a branch closed beside its own, since nobody will take them now.
func (r *round) warnOfOthers(l link) {
	for _, path := range l.files {
		i, listed := r.v.IndexOf(path)
		if !listed || r.v.Graph.Finished(i) || r.v.Records[i] != nil && l.has(r.v.Records[i]) {
			continue
		}
		if r.v.Inspector.StatusAt(&selection.Record{Path: path, ID: r.v.ID(i)}, l.commit).Finished() {
			r.warn(api.ReasonClosedOther, "the work on "+plain.Some(l.ids(), 3)+" also closed "+r.v.ID(i)+"; if that is wrong, run "+api.Run("reopen", r.v.ID(i)).String())
		}
	}
}
