package pulls

import (
	"errors"
	"fmt"
	"slices"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// FinishMerged finishes the items whose pull requests have been merged, and reports
// whether there is need of another round. GitHub is asked, because git cannot always
// tell that a squash has a branch's work.
func (r *Round) FinishMerged(clone Clone) (again bool, err error) {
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
		case r.branches.reaches(r.v.Target.UpstreamSHA, pull.MergeCommit):
			err = r.finish(clone, record, pull)
			if err == nil && r.v.Target.SHA == r.v.Target.UpstreamSHA {
				clone.CatchUp(r.v.Target.SHA)
			}
			again = again || err == nil
		case !slices.Contains(r.follower.unfetched, pull.Number):
			again = true
			r.follower.unfetched = append(r.follower.unfetched, pull.Number) // it may have been merged since this round's fetch
		}
		if err := r.tolerate(err); err != nil {
			return false, err
		}
	}
	return again, nil
}

// finish ends the record of an item whose pull request is in the target. Work that
// was added after its last push stays on record, and gets a pull request of its own.
func (r *Round) finish(clone Clone, seen *selection.Record, pull *github.Pull) error {
	e := queue.Entry{ID: seen.ID, Branch: seen.Pull.Branch, Outcome: queue.Landed, Commit: pull.MergeCommit, Pull: pull.URL}
	whole := true
	holder := seen.WorkPutAside()
	if seen.Merge != nil {
		holder = &seen.Merge.Holder
	}
	if holder != nil {
		e.Branch = holder.Branch
		whole = r.hasAll(seen, *holder, pull)
	}
	noteErr := progress.NoteMerge(r.v.WS.Repo, e.Commit, e.ID)
	pruneErr := clone.PruneLater(e.Commit, e.Branch, r.landedTip(e.Branch, seen.Pull, pull))
	e.Findings = r.missedReviews(seen, pull)
	keepErr := testimony.Merged(r.v.Ctx, r.v.WS.Repo, pull.URL, e.Commit, e.Findings)
	if err := errors.Join(noteErr, pruneErr, keepErr); err != nil {
		return err
	}
	i, listed := r.v.ItemOf[seen]
	if listed {
		e.Title = r.v.Page(i).Item.Title
	}
	var err error
	switch closed := queue.ClosedAs(r.v, seen); {
	case closed == selection.Cancelled:
		e.Message = pull.URL + " was merged, although the item is cancelled"
	case listed && whole && r.v.Listing.Ignored:
		_, err = r.v.WS.Board.Update(r.v.Ctx, seen.Path, board.Precondition{}, board.SetStatus(selection.Done))
	case closed == selection.Done && r.v.WS.Mirror() != nil: // the merge closed it too soon
		_, err = r.v.WS.Board.Update(r.v.Ctx, seen.Path, board.Precondition{}, board.SetStatus(selection.Todo))
	}
	if err != nil {
		return err
	}
	key := backlog.KeyOf(seen)
	err = r.v.WS.Leases.Update(r.v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return queue.ErrRaced
		}
		record.PullMerged(whole, r.v.WS.Now())
		ledger.Log(state.Event{At: r.v.WS.Now(), Event: "landed", Actor: queue.GitHubActor, Path: key.Path, ID: key.ID, Branch: e.Branch, Reason: e.Commit})
		return nil
	})
	if err != nil {
		return err
	}
	if whole {
		r.results.Put(e)
	} else {
		r.results.Warn(api.ReasonUnpushed, pull.URL+" was merged without the last commits on "+e.Branch)
	}
	return nil
}

// hasAll reports whether a pull request had the last of a holder's commits.
func (r *Round) hasAll(record *selection.Record, h selection.Holder, pull *github.Pull) bool {
	if r.v.WS.InOtherClone(h) {
		if record.Merge == nil || record.Return == nil {
			return true
		}
		returned := record.Return.Commit
		onlyUpdated := returned == record.Pull.Tip && pull.Head == record.Pull.Updated
		return returned != pull.Head && !onlyUpdated
	}
	tip := r.v.Inspector.Tip(h)
	return tip == "" || tip == record.Pull.Tip || r.had(pull, tip)
}

// landedTip returns the commit at which this clone's branch has nothing but the work of a merged
// pull request. That is older than the last push if another clone went on with the work.
func (r *Round) landedTip(branch string, kept *selection.PullRequest, pull *github.Pull) string {
	local, _ := r.v.WS.Repo.BranchTip(r.v.Ctx, branch) // a branch that cannot be read is kept
	if local != "" && local != kept.Tip && r.had(pull, local) {
		return local
	}
	return kept.Tip
}

// had reports whether a merged pull request had a commit. It is false if that cannot be found out.
func (r *Round) had(pull *github.Pull, commit string) bool {
	if !r.branches.has(pull.Head) {
		// GitHub keeps this ref when the branch is deleted.
		_ = r.v.WS.Repo.FetchCommits(r.v.Ctx, r.v.Target.Remote, fmt.Sprintf("refs/pull/%d/head", pull.Number))
	}
	return r.branches.reaches(pull.Head, commit)
}

// noteUnwanted keeps an unmerged pull request of a finished item on record until it is
// closed. It reports whether the view is now out of date.
func (r *Round) noteUnwanted(seen *selection.Record, pull *github.Pull) (bool, error) {
	after := seen.Clone()
	changed := after.SeePull(r.v.StateOf(seen), pull.Closed)
	if !changed {
		return false, nil
	}
	key := backlog.KeyOf(seen)
	err := r.v.WS.Leases.Update(r.v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return queue.ErrRaced
		}
		record.Restore(after)
		return nil
	})
	return err == nil, err
}
