package pick

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/selection"
)

// An emptyPass explains why a pass has nothing to offer, and says what to do about it.
type emptyPass struct {
	view   *backlog.View
	filter api.Filter
	counts backlog.Counts
	// skips has an entry for each candidate.
	skips []*api.Skip
}

func (e emptyPass) failure() *api.Error {
	if len(e.skips) == 0 {
		return e.nothingReady()
	}
	return e.nothingEligible()
}

// nothingReady is the failure of a pass that had no candidate.
func (e emptyPass) nothingReady() *api.Error {
	ws := e.view.WS
	message := "no item is ready"
	hint := api.Advise("%s says what holds each item back", api.Run("list"))
	reasons := e.whyNotReady()
	switch {
	case e.counts.Filtered > 0:
		message += " with " + e.filter.String()
		hint = api.Advise("loosen the filter, which hides " + plain.Count(e.counts.Filtered, "ready item"))
	case len(reasons) > 0:
		message += " (" + tally(reasons) + ")"
		if hub := ws.Config.GitHub; hub.On() && reasons["with status "+string(selection.Backlog)] > 0 {
			hint = api.Advise("to make an issue ready, give it %s, as %s does", api.Text(hub.ReadyMark()), api.Run("set", "ITEM", "status=todo"))
		}
	case e.counts.Ready > 0:
		message += ", other than those already tried"
	default:
		message += ": " + board.Place(ws.Board.Name(), ws.Board.Dir()) + " has no open item"
		hint = api.Advise("add an item with %s", api.Run("new", "TITLE"))
	}
	return api.Fail(api.Unverified, api.ReasonZeroReadyItems, message, "%s", e.orReclaim(e.orFetch(hint)))
}

// whyNotReady counts the open items by the first thing that holds each back.
func (e emptyPass) whyNotReady() map[string]int {
	v := e.view
	reasons := map[string]int{}
	for i := range v.Listing.Pages {
		if v.Graph.Ready(i) || v.Status(i).Finished() {
			continue
		}
		reason := v.Graph.WhyNot(i)[0]
		if reason == selection.WrongStatus && !v.Status(i).Startable() {
			reasons["with status "+string(v.Status(i))]++
		} else {
			reasons[string(reason)]++
		}
	}
	return reasons
}

// nothingEligible is the failure of a pass that skipped every candidate.
func (e emptyPass) nothingEligible() *api.Error {
	kind := api.Refused
	if slices.ContainsFunc(e.skips, func(skip *api.Skip) bool { return skip.Unverified }) {
		kind = api.Unverified
	}
	reasons := e.whySkipped()
	message := "no ready item can be taken (" + tally(reasons) + ")"
	hint := e.orFetch(api.Advise("wait for work with %s, or add some with %s", api.Run("next").With("wait"), api.Run("new", "TITLE")))
	if fixable := firstFixable(e.skips); fixable != nil {
		message += "; " + fixable.ID + ": " + fixable.Message
		hint = fixable.Hint
	} else if names := backlog.UnclassedAssignees(e.view); reasons[string(selection.HumanHeld)] > 0 && len(names) > 0 {
		hint = api.Advise("%s; %s", hint, backlog.AssigneeAdvice(names))
	}
	return api.Fail(kind, api.ReasonNoEligibleItem, message, "%s", e.orReclaim(e.orMerge(hint)))
}

// whySkipped counts the skips by their reasons.
func (e emptyPass) whySkipped() map[string]int {
	awaiting := map[string]bool{}
	for _, i := range e.view.Unmerged() {
		awaiting[e.view.ID(i)] = true
	}
	killed := e.leftByKilledRuns()
	reasons := map[string]int{}
	for _, skip := range e.skips {
		held := skip.Reason == api.Reason(selection.Held)
		switch {
		case held && awaiting[skip.ID]:
			reasons["awaiting merge"]++
		case held && killed[skip.ID]:
			reasons["left by a killed run"]++
		default:
			reasons[string(skip.Reason)]++
		}
	}
	return reasons
}

// leftByKilledRuns has the ids of the items whose leases have outlived their runs.
func (e emptyPass) leftByKilledRuns() map[string]bool {
	v := e.view
	attempts := slots.Attempts(v.WS.Repo)
	killed := map[string]bool{}
	for _, i := range v.Recorded() {
		if v.State(i).Leased() && lease.LeftByKilledRun(v.WS, v.Records[i], attempts) != nil {
			killed[v.ID(i)] = true
		}
	}
	return killed
}

// firstFixable returns the first skip that the caller can do something about, or nil.
// One for a stale plan is returned only if there is no other.
func firstFixable(skips []*api.Skip) *api.Skip {
	var stale *api.Skip
	for _, skip := range skips {
		switch {
		case skip.Is(selection.Stale):
			stale = cmp.Or(stale, skip)
		case skip.Unverified, skip.Is(selection.Drifted), skip.Reason == api.ReasonNotOnTarget:
			return skip
		}
	}
	return stale
}

// orFetch adds the advice to fetch a board that was read from an earlier copy.
func (e emptyPass) orFetch(hint api.Hint) api.Hint {
	if !e.view.Unfetched() {
		return hint
	}
	return hint.Or(api.Advise("if the board has just changed, fetch it with %s", api.Run("sync")))
}

// orMerge puts first the advice to merge finished work, if there is any.
func (e emptyPass) orMerge(hint api.Hint) api.Hint {
	v := e.view
	var branches []string
	for _, i := range v.Unmerged() {
		if merge := v.State(i).Awaiting; merge.Branch != v.Target.Branch {
			branches = append(branches, cmp.Or(merge.Branch, merge.Worktree))
		}
	}
	slices.Sort(branches)
	switch {
	case len(branches) > 0:
		return api.Advise("have %s merged into %s, as %s does",
			api.Text(plain.Some(slices.Compact(branches), 3)), api.Text(v.Target.Branch), api.Run("land")).Or(hint)
	case len(v.Unmerged()) > 0:
		return api.Advise("have the finished work on " + v.Target.Branch + " committed and pushed").Or(hint)
	}
	return hint
}

// orReclaim puts first the advice to take over abandoned work, if there is any.
func (e emptyPass) orReclaim(hint api.Hint) api.Hint {
	for _, i := range e.view.Recorded() {
		st := e.view.State(i)
		reclaimable := st.Class == selection.Reclaimable && st.Phase != selection.PhaseBlocked
		if reclaimable || st.Reason == selection.Stalled {
			return api.Advise("take over abandoned work with %s", api.Run("next", e.view.ID(i)).With("reclaim")).Or(hint)
		}
	}
	return hint
}

// onlyStaleRemain reports whether stale plans are all that is left for the
// caller, apart from what others have.
func onlyStaleRemain(skips []*api.Skip) bool {
	stale := false
	for _, skip := range skips {
		switch skip.Reason {
		case api.Reason(selection.Stale):
			stale = true
		case api.Reason(selection.Mine), api.Reason(selection.Held), api.Reason(selection.HumanHeld), api.ReasonConflict:
		default:
			return false
		}
	}
	return stale
}

// tally words counts, the largest first.
func tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
	for at, name := range names {
		names[at] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return strings.Join(names, ", ")
}
