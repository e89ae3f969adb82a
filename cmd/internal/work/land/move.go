package land

import (
	"errors"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/backup"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// land moves the target to the last of links, which has passed with the given log.
func (r *round) land(links []link, log string) error {
	if err := r.confirmAndMove(links); err != nil {
		return err
	}
	r.warnOfLateRejections(links)
	strays.Approve(r.ws.Repo, approved(links))
	notePass(r.ws, links[len(links)-1].commit, r.commands.Check)
	for _, l := range links {
		r.warnOfOthers(l)
		r.recordLanded(l, log)
		r.dropBackups(l)
	}
	return nil
}

// dropBackups deletes the pushed copies of landed work, once the target's upstream has that work.
func (r *round) dropBackups(l link) {
	for _, it := range l.Items {
		if len(it.Record.Backups) == 0 {
			continue
		}
		now, err := r.ws.CommittedTarget(r.ctx)
		if err == nil && r.v.Inspector.Reaches(now.UpstreamSHA, l.commit) {
			backup.Drop(r.v, it.Record, l.Holder.Branch, l.Tip)
		}
	}
}

// confirmAndMove lets no rejection come between the last look at the work and its landing.
func (r *round) confirmAndMove(links []link) error {
	unlock, err := r.ws.Repo.State().LockVerdict(r.ctx)
	if errors.Is(err, state.ErrLockTimeout) {
		return queue.ErrRaced
	}
	if err != nil {
		return err
	}
	defer unlock()
	if err := r.confirm(links); err != nil {
		return err
	}
	for _, l := range links {
		if err := r.local.PruneLater(l.commit, l.Holder.Branch, l.Tip); err != nil {
			return err
		}
	}
	if err := r.announce(links); err != nil {
		return err
	}
	err = r.move(links[len(links)-1].commit, approved(links))
	if err != nil {
		r.retract(links)
	}
	return err
}

// warnOfLateRejections keeps the feedback that came from another clone during a push that took longer than [longestPush].
func (r *round) warnOfLateRejections(links []link) {
	if r.ws.Remote == nil {
		return
	}
	r.ws.ChooseLeases() // a provider asks its remote only once
	ledger, err := readLeases(r.ctx, r.ws)
	if err != nil {
		return // the work has landed, and the next round meets the same trouble
	}
	for _, l := range links {
		for _, it := range l.Items {
			back := ledger.Find(backlog.KeyOf(it.Record)).Returned()
			if back != nil && back.Reason == selection.Rejected {
				r.results.Warn(api.ReasonNothingToReject, it.Record.ID+" landed just as "+back.By+" rejected it in another clone; take it back with "+
					api.Run("undo", it.Record.ID).String()+". The feedback was: "+back.Text)
			}
		}
	}
}

func landedEntry(l link) queue.Entry {
	return queue.Entry{Outcome: queue.Landed, Findings: l.Testimony.Findings, OverriddenBy: l.Testimony.OverriddenBy}
}

// recordLanded tells the results, the journal and a central board that a link is in the target.
func (r *round) recordLanded(l link, log string) {
	for at, e := range l.Entries(landedEntry(l)) {
		e.Commit = l.commit
		record := l.Items[at].Record
		if log != "" {
			e.Log = logs.Of(r.ws.Repo, record.Item).Add(log)
		}
		r.results.Put(e)
		event := state.Event{At: r.ws.Now(), Event: "landed", Actor: r.by, Path: record.Path, ID: record.ID, Branch: l.Holder.Branch, Reason: l.commit}
		_ = r.ws.Repo.State().Journal().Log(r.ctx, event) // the commit itself is the record
		if r.v.Listing.Ignored && l.Items[at].Merge.Status.InReview() {
			_, err := r.ws.Board.Update(r.ctx, record.Path, board.Precondition{}, board.SetStatus(selection.Done))
			if err != nil {
				r.results.Warn(api.ReasonStatus, record.ID+" has landed, but is still in review on the board: "+err.Error())
			}
		}
	}
}

// confirmOpen is [queue.ErrRaced] if somebody closed one of the items on a central board during the check.
func (r *round) confirmOpen(links []link) error {
	if !r.v.Listing.Ignored || r.commands.Check == "" {
		return nil
	}
	for _, l := range links {
		for _, it := range l.Items {
			now, err := r.ws.Board.Get(r.ctx, it.Record.Path)
			if errors.Is(err, board.ErrNoItem) {
				continue
			}
			if err != nil {
				return err
			}
			status := selection.Status(now.Page.Item.Status)
			if status.Finished() && status != queue.ClosedAs(r.v, it.Record) {
				return queue.ErrRaced
			}
		}
	}
	return nil
}

// confirm is [queue.ErrRaced] if some of the work was rejected, reopened, taken or added to during the check.
func (r *round) confirm(links []link) error {
	r.ws.ChooseLeases() // a provider asks its remote only once
	ledger, err := readLeases(r.ctx, r.ws)
	if err != nil {
		return err
	}
	in := progress.Inspect(r.ctx, r.ws, r.v.Target)
	now := r.ws.Now()
	pending := slots.OrphanedOrders(r.ws.Repo)
	for _, l := range links {
		if tip := in.Tip(l.Holder); tip != l.Tip && tip != "" {
			return queue.ErrRaced
		}
		for _, it := range l.Items {
			ordered := slices.ContainsFunc(pending, func(order slots.Order) bool { return order.Item == it.Record.Item })
			if ordered || !stillFinished(ledger.Find(backlog.KeyOf(it.Record)), it.Record, now) {
				return queue.ErrRaced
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
	wasLeased := record.Lease != nil || len(record.Left) > 0
	return record.Merge == nil && seen.Merge == nil && wasLeased
}

// move makes commit the target's tip, if that is still where the round found it. named are the
// keys of the items that land by a person's wish.
func (r *round) move(commit string, named []string) error {
	seen := r.v.Target
	pushes, err := r.mayPush(commit, named)
	if err != nil {
		return err
	}
	if pushes {
		return r.push(commit)
	}
	local, err := r.ws.Repo.BranchTip(r.ctx, seen.Branch)
	if err != nil {
		return err
	}
	now, err := r.ws.CommittedTarget(r.ctx)
	if err != nil {
		return err
	}
	if now.SHA != seen.SHA || now.Diverged != seen.Diverged {
		return queue.ErrRaced
	}
	return r.local.advance(local, commit)
}

// warnOfOthers names the open items that a branch closed beside its own, since nobody will take them now.
func (r *round) warnOfOthers(l link) {
	for _, path := range l.Files {
		i, listed := r.v.IndexOf(path)
		if !listed || r.v.Graph.Finished(i) || l.Has(r.v.Records[i]) {
			continue
		}
		if r.v.Unlanded(r.v.Records[i]) != nil {
			continue // its own work lands, or else is reported as stranded
		}
		if r.v.Inspector.StatusAt(&selection.Record{Path: path, ID: r.v.ID(i)}, l.commit).Finished() {
			r.results.Warn(api.ReasonClosedOther, "the work on "+plain.Some(l.IDs(), 3)+" also closed "+r.v.ID(i)+"; if that is wrong, run "+api.Run("reopen", r.v.ID(i)).String())
		}
	}
}
