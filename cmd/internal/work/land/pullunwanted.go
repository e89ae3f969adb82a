package land

import (
	"errors"
	"slices"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/selection"
)

// closedAs is the status of a record's item if the board shows it finished, and otherwise "".
func closedAs(v *backlog.View, record *selection.Record) selection.Status {
	if i, listed := v.ItemOf[record]; listed && selection.Status(v.Page(i).Item.Status).Finished() {
		return selection.Status(v.Page(i).Item.Status)
	}
	return ""
}

// expireBoard keeps work from landing by an old copy of a board on which it has since been closed.
func (r *round) expireBoard(ledger *gitstore.Ledger) {
	fetched, ok := r.ws.Board.(board.Fetched)
	if ok && !r.ws.Options.Offline && slices.ContainsFunc(ledger.Records(), func(record *selection.Record) bool { return record.Merge != nil || record.Pull != nil }) {
		fetched.Expire(r.ctx)
	}
}

// closedOnBoard finds an item that somebody closed on a central board, before its work
// had landed. To name it overrules that, unless it was cancelled.
func (w *work) closedOnBoard(v *backlog.View) *Entry {
	for _, it := range w.items {
		id := it.record.ID
		status := closedAs(v, it.record)
		mirrored := v.WS.Mirror() != nil
		drop := api.Run("set", id, "status=cancelled")
		var e *Entry
		switch {
		case status == selection.Cancelled && v.Listing.Ignored && (mirrored || it.merge.Status != status):
			e = waits(api.ReasonItemClosed, id+" was cancelled, so its work stays on "+w.holder.Branch,
				"drop the work with %s, or let it land with %s", drop, api.Run("set", id, "status=todo"))
		case status == selection.Done && mirrored && !w.named && (w.pull() == nil || w.pull().Unwanted): // else its merge may have closed it
			e = waits(api.ReasonItemClosed, id+" was closed without its work on "+w.holder.Branch,
				"drop the work with %s, or land it with %s", drop, Command(v.Ctx, v.WS, id))
		default:
			continue
		}
		if pull := w.pull(); pull != nil && pull.Declined == "" {
			e.Pull = pull.URL
			e.Message += "; " + pull.URL + " is still open"
		}
		return e
	}
	return nil
}

// unwanted returns the open pull requests of finished items that are not among works.
func unwanted(v *backlog.View, works []*work) (entries []Entry) {
	for _, record := range v.Ledger.Records() {
		status := closedAs(v, record)
		pull := record.Pull
		if pull == nil || status == "" || !pull.Unwanted && (status != selection.Cancelled || pull.Declined != "") ||
			slices.ContainsFunc(works, func(w *work) bool { return w.has(record) }) {
			continue
		}
		e := waits(api.ReasonItemClosed, "it is "+string(status)+", and "+pull.URL+" is still open", "close that on GitHub")
		e.ID = record.ID
		e.Title = v.Page(v.ItemOf[record]).Item.Title
		e.Branch = pull.Branch
		e.Pull = pull.URL
		entries = append(entries, *e)
	}
	return entries
}

// noteUnwanted keeps an unmerged pull request of a finished item on record until it is
// closed. It reports whether the view is now out of date.
func (r *round) noteUnwanted(seen *selection.Record, pull *github.Pull) (bool, error) {
	status := closedAs(r.v, seen)
	// On a board that mirrors no leases, a page is finished before its work lands.
	awaited := r.ws.Mirror() == nil && slices.ContainsFunc(finished(r.v), func(w *work) bool { return w.has(seen) && w.closedOnBoard(r.v) == nil })
	kept := new(*seen.Pull)
	kept.Unwanted = status != "" && !awaited
	if kept.Unwanted && pull.Closed {
		kept = nil
	} else if *kept == *seen.Pull {
		return false, nil
	}
	key := backlog.KeyOf(seen)
	err := r.ws.Leases.Update(r.ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return errRaced
		}
		record.Pull = kept
		return nil
	})
	return err == nil, err
}

// confirmOpen is errRaced if somebody closed one of the items on a central board during the check.
func (r *round) confirmOpen(links []link) error {
	if !r.v.Listing.Ignored || r.commands.Check == "" {
		return nil
	}
	for _, l := range links {
		for _, it := range l.items {
			now, err := r.ws.Board.Get(r.ctx, it.record.Path)
			if errors.Is(err, board.ErrNoItem) {
				continue
			} else if err != nil {
				return err
			}
			if status := selection.Status(now.Page.Item.Status); status.Finished() && status != closedAs(r.v, it.record) {
				return errRaced
			}
		}
	}
	return nil
}
