package report

import (
	"slices"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
)

// addOutage says first that the report is made from a copy of the board, why, and how old that is.
func (r *Report) addOutage(v *backlog.View, outage *api.Error) {
	fetched, _ := v.WS.Board.(board.Fetched) // no other board has outages
	r.Error = outage
	r.Unfetched = false
	r.AsOf = fetched.CheckedAt()
	message := outage.Error()
	if outage.Hint != nil {
		message += "; " + outage.Hint.String()
	}
	r.NeedsYou = slices.Insert(r.NeedsYou, 0, Need{Kind: Unreadable, Message: message, Hint: api.Run("sync").Line()})
}

// Caveat is the sentence that goes before a report which is made from a copy of the board, or else "".
func (r *Report) Caveat(now time.Time) string {
	if r.Error == nil {
		return ""
	}
	age := api.Span(now.Sub(r.AsOf).Round(time.Second))
	return "GitHub could not be asked, so the issues are as of " + r.AsOf.UTC().Format(time.RFC3339) + ", " + age + " ago."
}

// addUnfinished has one need for each command that stopped while it was making items, which then do not just wait.
func (r *Report) addUnfinished(v *backlog.View) {
	fetched, onServer := v.WS.Board.(board.Fetched)
	if !onServer {
		return
	}
	var firsts []board.Unfinished
	ids := map[string][]string{}
	for _, left := range fetched.Unfinished(v.Ctx) {
		i, listed := v.IndexOf(left.Path)
		if !listed {
			continue
		}
		line := left.Finish.Line()
		if ids[line] == nil {
			firsts = append(firsts, left)
		}
		ids[line] = append(ids[line], v.ID(i))
		r.Waiting = slices.DeleteFunc(r.Waiting, func(w Waiting) bool { return w.ID == v.ID(i) })
	}
	for _, left := range firsts {
		line := left.Finish.Line()
		r.NeedsYou = append(r.NeedsYou, Need{
			Kind: Failed, Hint: line, occasion: line,
			Message: "the " + left.By + " that opened " + plain.Some(ids[line], 5) + " did not finish, so no agent can start there; run it again, unless it is still running in another clone",
		})
	}
}
