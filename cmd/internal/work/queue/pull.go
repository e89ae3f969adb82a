package queue

import (
	"time"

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

// Unpushed reports whether the work is this clone's, and has changed since it was last pushed to its pull request.
func (w *Work) Unpushed() bool {
	pull := w.Pull()
	return pull != nil && pull.Tip != w.Tip && !w.view.WS.InOtherClone(w.Holder)
}

const lacksCommits = "lacks the work's latest commits"

// PullEntry is what the record says of the work's pull request. It is nil if there is none, or if the work is due another.
func (w *Work) PullEntry() *Entry {
	pull := w.Pull()
	if pull == nil {
		return nil
	}
	if pull.Declined == "" {
		return new(OpenPull(pull.URL, w.standing(), w.view.Now))
	}
	if !w.Declined() {
		return nil
	}
	id := w.Items[0].Record.ID
	drop := api.Run("set", id, "status=cancelled")
	var e *Entry
	if pull.Into != "" {
		e = Waits(api.ReasonPullClosed, pull.URL+" was merged into "+pull.Into+", and the target lacks that merge",
			"merge that branch into the target, open another pull request with %s, or drop the work with %s", api.Run("land", id).With("pr"), drop)
	} else {
		e = Waits(api.ReasonPullClosed, pull.URL+" was closed without a merge",
			"reopen it on GitHub, return the work with %s, or drop it with %s", api.Run("reject", id).Set("feedback", "TEXT"), drop)
	}
	e.Pull = pull.URL
	return e
}

// standing is what the open pull request waits for, with the work as it is now.
func (w *Work) standing() selection.PullStanding {
	found := w.Pull().Standing
	switch {
	case found.Tip == w.Tip, w.view.WS.InOtherClone(w.Holder):
		return found
	case w.Unpushed():
		why := "it " + lacksCommits + ", since no landing has pushed them yet"
		return selection.PullStanding{Waits: selection.WaitsBriefly, Why: why, Since: w.view.Now}
	}
	return selection.PullStanding{}
}

// OpenPull returns the entry of work whose pull request is open. found is zero if no landing has asked since the last push.
func OpenPull(url string, found selection.PullStanding, now time.Time) Entry {
	e := Entry{Outcome: InReview, Pull: url, Message: url + " is open", pullHold: found.Hold(now)}
	if found.Why != "" {
		e.Message += "; " + found.Why
	}
	e.Standing = found
	follows := api.Advise("%s follows it", api.Run("land").With("pr"))
	switch {
	case found.Waits == selection.WaitsForGitHub && found.Overdue(now):
		e.Message += "; there has been no news of it since " + found.Since.UTC().Format("2006-01-02 15:04 UTC")
		e.Standing.Way = "see on GitHub whether it is stuck"
	case found.Waits == "":
		e.Standing.Way = "review and merge it on GitHub"
	}
	e.Hint = follows
	if e.Standing.Way != "" {
		e.Hint = api.Advise("%s; %s", api.Text(e.Standing.Way), follows)
	}
	return e
}

// PullNeed says what a person is needed for, of an entry that has a standing.
func (e *Entry) PullNeed() string {
	switch {
	case e.Standing.Why == "":
		return e.Pull + " waits to be merged on GitHub"
	case e.Standing.Way == "":
		return e.Message
	}
	return e.Message + "; " + e.Standing.Way
}

// MergedPull returns the entry of work whose pull request has been merged, which a target that could not be fetched lacks.
func MergedPull(url, target string) Entry {
	return Entry{Outcome: InReview, Pull: url, Message: url + " is merged, but " + target + " does not have that yet", Hint: api.Advise("run %s again", api.Run("land"))}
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
