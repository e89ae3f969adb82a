package land

import (
	"errors"
	"slices"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// settleMerged finishes the items whose pull requests have been merged, and reports
// whether there is need of another round. GitHub is asked, because git cannot always
// tell that a squash has a branch's work.
func (r *round) settleMerged() (again bool, err error) {
	for _, record := range r.v.Ledger.Records() {
		if record.Pull == nil || record.Lease.Live(r.v.Now) || r.v.Inspector.Running(record) {
			continue
		}
		pull, err := r.readPull(record.Pull.Number)
		switch {
		case err != nil:
		case !pull.Merged:
			var changed bool
			changed, err = r.noteUnwanted(record, pull)
			again = again || changed
		case r.reaches(r.v.Target.UpstreamSHA, pull.MergeCommit):
			err = r.settle(record, pull)
			if err == nil && r.v.Target.SHA == r.v.Target.UpstreamSHA {
				r.catchUp(r.v.Target.SHA)
			}
			again = again || err == nil
		case !slices.Contains(r.refetched, pull.Number):
			again = true
			r.refetched = append(r.refetched, pull.Number) // it may have been merged since this round's fetch
		}
		if err := r.setAside(err); err != nil {
			return false, err
		}
	}
	return again, nil
}

// settle ends the record of an item whose pull request is in the target. Work that
// was added after its last push stays on record, and gets a pull request of its own.
func (r *round) settle(seen *selection.Record, pull *github.Pull) error {
	e := Entry{ID: seen.ID, Branch: seen.Pull.Branch, Outcome: Landed, Commit: pull.MergeCommit, Pull: pull.URL}
	whole := true
	holder := seen.WorkPutAside()
	if seen.Merge != nil {
		holder = &seen.Merge.Holder
	}
	if holder != nil {
		e.Branch = holder.Branch
		whole = r.hasAll(seen, *holder, pull)
	}
	if err := errors.Join(progress.NoteMerge(r.ws.Repo, e.Commit, e.ID), leftovers(r.ws).Put(e.Commit, leftover{Branch: e.Branch, Tip: seen.Pull.Tip})); err != nil {
		return err
	}
	i, listed := r.v.ItemOf[seen]
	if listed {
		e.Title = r.v.Page(i).Item.Title
	}
	var err error
	switch closed := closedAs(r.v, seen); {
	case closed == selection.Cancelled:
		e.Message = pull.URL + " was merged, although the item is cancelled"
	case listed && whole && r.v.Listing.Ignored:
		_, err = r.ws.Board.Update(r.ctx, seen.Path, board.Precondition{}, board.SetStatus(selection.Done))
	case closed == selection.Done && r.ws.Mirror() != nil: // the merge closed it too soon
		_, err = r.ws.Board.Update(r.ctx, seen.Path, board.Precondition{}, board.SetStatus(selection.Todo))
	}
	if err != nil {
		return err
	}
	key := backlog.KeyOf(seen)
	err = r.ws.Leases.Update(r.ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return errRaced
		}
		record.PullMerged(whole, r.ws.Now())
		ledger.Log(state.Event{At: r.ws.Now(), Event: "landed", Actor: r.by, Path: key.Path, ID: key.ID, Branch: e.Branch, Reason: e.Commit})
		return nil
	})
	if err == nil && whole {
		r.result.put(e)
	} else if err == nil {
		r.warn(api.ReasonUnpushed, pull.URL+" was merged without the last commits on "+e.Branch)
	}
	return err
}

// hasAll reports whether a pull request had the last of a holder's commits.
func (r *round) hasAll(record *selection.Record, h selection.Holder, pull *github.Pull) bool {
	if r.ws.InOtherClone(h) {
		return record.Merge == nil || record.Return == nil || record.Return.Commit != pull.Head
	}
	tip := r.v.Inspector.Tip(h)
	return tip == "" || tip == record.Pull.Tip || tip == pull.Head
}
