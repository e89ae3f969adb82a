package land

import (
	"cmp"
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

// closedOnBoard finds an item that somebody closed before its work had landed. To name
// it overrules that, unless it was cancelled or deleted.
func (w *work) closedOnBoard(v *backlog.View) *Entry {
	for _, it := range w.items {
		e := Stranded(v, it.record)
		if e == nil || w.named && v.StateOf(it.record).Stranded.ClosedAs == selection.Done {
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

// Stranded says that an item's page was closed without its work, and what can be done
// about that. It is nil for any other item.
func Stranded(v *backlog.View, record *selection.Record) *Entry {
	st := v.StateOf(record)
	if st.Phase != selection.PhaseStranded {
		return nil
	}
	id := record.ID
	where := cmp.Or(st.Stranded.Branch, st.Stranded.Worktree)
	drop := api.Run("set", id, "status=cancelled")
	open := api.Run("set", id, "status=todo")
	switch closedAs := st.Stranded.ClosedAs; {
	case closedAs == selection.Deleted:
		return waits(api.ReasonItemClosed, "its page has gone, and its work on "+where+" has not landed", "merge or delete that branch")
	case st.Unlanded == nil:
		return waits(api.ReasonItemClosed, id+" was "+backlog.ClosedWord(closedAs)+" without the unfinished work on "+where,
			"drop the work with %s, or have it continued with %s", drop, open)
	case closedAs == selection.Cancelled:
		return waits(api.ReasonItemClosed, id+" was cancelled, so its work stays on "+where, "drop the work with %s, or let it land with %s", drop, open)
	}
	return waits(api.ReasonItemClosed, id+" was closed without its work on "+where, "drop the work with %s, or land it with %s", drop, Command(v.Ctx, v.WS, id))
}

// unwanted returns the open pull requests of closed items that have no work to land.
func unwanted(v *backlog.View) (entries []Entry) {
	for _, i := range v.Recorded() {
		if v.Records[i].Pull == nil || v.State(i).UnwantedPull() == nil {
			continue
		}
		pull := v.Records[i].Pull
		e := waits(api.ReasonItemClosed, "it is "+string(v.Status(i))+", and "+pull.URL+" is still open", "close that on GitHub")
		e.ID = v.ID(i)
		e.Record = v.Records[i]
		e.Title = v.Page(i).Item.Title
		e.Branch = pull.Branch
		e.Pull = pull.URL
		entries = append(entries, *e)
	}
	return entries
}

// noteUnwanted keeps an unmerged pull request of a finished item on record until it is
// closed. It reports whether the view is now out of date.
func (r *round) noteUnwanted(seen *selection.Record, pull *github.Pull) (bool, error) {
	after := seen.Clone()
	if !after.SeePull(r.v.StateOf(seen), pull.Closed) {
		return false, nil
	}
	key := backlog.KeyOf(seen)
	err := r.ws.Leases.Update(r.ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(key)
		if record.Revision != seen.Revision {
			return errRaced
		}
		record.Restore(after)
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
