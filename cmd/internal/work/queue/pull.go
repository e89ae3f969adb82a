package queue

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// Pull is the pull request that the work is on record with, or nil.
func (w *Work) Pull() *selection.PullRequest {
	for _, it := range w.Items {
		if it.Record.Pull != nil {
			return it.Record.Pull
		}
	}
	return nil
}

// Declined reports whether the pull request was closed with the work as it is now.
func (w *Work) Declined() bool {
	pull := w.Pull()
	return pull != nil && w.Tip != "" && pull.Declined == w.Tip
}

// PullEntry is what the record says of the work's pull request, or nil if it has none.
func (w *Work) PullEntry() *Entry {
	pull := w.Pull()
	if pull == nil {
		return nil
	}
	if !w.Declined() {
		return new(UnderReview(pull.URL, "is open"))
	}
	id := w.Items[0].Record.ID
	drop := api.Run("set", id, "status=cancelled")
	var e *Entry
	if pull.Into != "" {
		e = Waits(api.ReasonPullClosed, pull.URL+" was merged into "+pull.Into+", and the target lacks that merge",
			"bring it into the target, open another with %s, or drop the work with %s", api.Run("land", id).With("pr"), drop)
	} else {
		e = Waits(api.ReasonPullClosed, pull.URL+" was closed without a merge",
			"reopen it on GitHub, return the work with %s, or drop it with %s", api.Run("reject", id).Set("feedback", "TEXT"), drop)
	}
	e.Pull = pull.URL
	return e
}

// UnderReview returns the entry of work that has a pull request. state follows its address in the message.
func UnderReview(url, state string) Entry {
	hint := api.Advise("review and merge it on GitHub; %s follows it", api.Run("land").With("pr"))
	return Entry{Outcome: InReview, Pull: url, Message: url + " " + state, Hint: hint}
}

// unwantedPulls returns the open pull requests of closed items that have no work to land.
func unwantedPulls(v *backlog.View) (entries []Entry) {
	for _, i := range v.Recorded() {
		pull := v.Records[i].Pull
		if pull == nil || v.State(i).UnwantedPull() == nil {
			continue
		}
		e := Waits(api.ReasonItemClosed, "it is "+string(v.Status(i))+", and "+pull.URL+" is still open", "close that on GitHub")
		e.ID = v.ID(i)
		e.Record = v.Records[i]
		e.Title = v.Page(i).Item.Title
		e.Branch = pull.Branch
		e.Pull = pull.URL
		entries = append(entries, *e)
	}
	return entries
}
