package pick

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

func (p *pass) nothingReady() error {
	message := "no item is ready"
	hint := api.Advise("triage the board: %s says what holds each item back", api.Run("list"))
	reasons := map[string]int{}
	for i := range p.view.Listing.Pages {
		if !p.view.Graph.Ready(i) && !p.view.Status(i).Finished() {
			reason := p.view.Graph.WhyNot(i)[0]
			if reason == selection.WrongStatus && !p.view.Status(i).Startable() {
				reasons["with status "+string(p.view.Status(i))]++
			} else {
				reasons[string(reason)]++
			}
		}
	}
	switch {
	case p.counts.Filtered > 0:
		message += " with " + p.req.String()
		hint = api.Advise("loosen the filter, which hides " + plain.Count(p.counts.Filtered, "ready item"))
	case len(reasons) > 0:
		message += " (" + tally(reasons) + ")"
		if hub := p.ws.Config.GitHub; hub.On() && reasons["with status "+string(selection.Backlog)] > 0 {
			hint = api.Advise("triage the board: give an issue %s, as %s does", api.Text(hub.ReadyMark()), api.Run("set", "ITEM", "status=todo"))
		}
	case p.counts.Ready > 0:
		message += ", other than those already tried"
	default:
		message += ": " + board.Place(p.ws.Board.Name(), p.ws.Board.Dir()) + " has no open item"
		hint = api.Advise("triage the backlog: add an item with %s", api.Run("new", "TITLE"))
	}
	if p.view.Unfetched() {
		hint = hint.Or(fetchAdvice())
	}
	return api.Fail(api.Unverified, api.ReasonZeroReadyItems, message, "%s", p.orReclaim(hint))
}

func fetchAdvice() api.Hint {
	return api.Advise("if the board has just changed, fetch it with %s", api.Run("sync"))
}

func (p *pass) nothingEligible() error {
	kind := api.Refused
	hint := api.Advise("wait for work with %s, or add some with %s", api.Run("next").With("wait"), api.Run("new", "TITLE"))
	reasons := map[string]int{}
	awaiting := map[string]bool{}
	for _, i := range p.view.Unmerged() {
		awaiting[p.view.ID(i)] = true
	}
	var actionable *api.Skip
	for _, skip := range p.skips {
		if skip.Reason == api.Reason(selection.Held) && awaiting[skip.ID] {
			reasons["awaiting merge"]++
		} else {
			reasons[string(skip.Reason)]++
		}
		if skip.Unverified {
			kind = api.Unverified
		}
		fixable := skip.Unverified || skip.Is(selection.Stale) || skip.Is(selection.Drifted) || skip.Reason == api.ReasonNotOnTarget
		if fixable && (actionable == nil || actionable.Is(selection.Stale) && !skip.Is(selection.Stale)) {
			actionable = skip
		}
	}
	message := "no ready item can be taken (" + tally(reasons) + ")"
	if p.view.Unfetched() {
		hint = hint.Or(fetchAdvice())
	}
	if actionable != nil {
		message += "; " + actionable.ID + ": " + actionable.Message
		hint = actionable.Hint
	} else if names := backlog.UnclassedAssignees(p.view); reasons[string(selection.HumanHeld)] > 0 && len(names) > 0 {
		hint = api.Advise("%s; %s", hint, backlog.AssigneeAdvice(names))
	}
	return api.Fail(kind, api.ReasonNoEligibleItem, message, "%s", p.orReclaim(p.orMerge(hint)))
}

func (p *pass) orMerge(hint api.Hint) api.Hint {
	var branches []string
	for _, i := range p.view.Unmerged() {
		if merge := p.view.State(i).Awaiting; merge.Branch != p.view.Target.Branch {
			branches = append(branches, cmp.Or(merge.Branch, merge.Worktree))
		}
	}
	slices.Sort(branches)
	switch {
	case len(branches) > 0:
		return api.Advise("have %s merged into %s, as %s does",
			api.Text(plain.Some(slices.Compact(branches), 3)), api.Text(p.view.Target.Branch), api.Run("land")).Or(hint)
	case len(p.view.Unmerged()) > 0:
		return api.Advise("have the finished work on " + p.view.Target.Branch + " committed and pushed").Or(hint)
	}
	return hint
}

func (p *pass) orReclaim(hint api.Hint) api.Hint {
	for _, i := range p.view.Recorded() {
		if st := p.view.State(i); st.Reason == selection.Stalled || st.Class == selection.Reclaimable && st.Phase != selection.PhaseBlocked {
			return api.Advise("take over abandoned work with %s", api.Run("next", p.view.ID(i)).With("reclaim")).Or(hint)
		}
	}
	return hint
}

// onlyStaleRemain reports whether stale plans are all that is left for the
// caller, apart from what others have.
func (p *pass) onlyStaleRemain() bool {
	stale := false
	for _, skip := range p.skips {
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

func (p *pass) warnAboutBoard() {
	w := &p.result.Warnings
	if p.view.Target.Diverged {
		w.Add(api.ReasonTargetDiverged, p.view.Target.Branch+" has diverged from its upstream, so "+p.view.Target.Ref+" is the target")
	}
	if p.counts.Unreadable > 0 {
		w.Add(api.ReasonUnreadablePages, plain.Count(p.counts.Unreadable, "page")+" cannot be read, such as "+p.view.Problems()[0].String())
	}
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
