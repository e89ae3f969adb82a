package policy

import (
	"slices"

	"pullwork/selection"
)

// A Ladder has the models of a run, the lowest first.
type Ladder []string

// Choose returns the model of an item's next attempt, or "" to leave it to the command. page is the model
// that its page names, and last that of its last attempt. A page's model that is not on the ladder is kept throughout.
func (l Ladder) Choose(page, last string, lastFailed bool) string {
	if len(l) == 0 || page != "" && !slices.Contains(l, page) {
		return page
	}
	rung := slices.Index(l, last)
	if rung >= 0 && lastFailed {
		rung = min(rung+1, len(l)-1)
	}
	return l[max(0, rung, slices.Index(l, page))]
}

// FailureIn says how returned work shows that its model failed, as in "its check failed". It is
// "" for what any model would have met: a conflict, an answer, or a person's other wish.
func FailureIn(back selection.Feedback) string {
	switch {
	case back.Reason == selection.CheckFailed:
		return "its check failed"
	case back.Reason == selection.Uncommitted && !back.Unfinished:
		return "its work was not committed"
	case back.Reason == selection.Refused && !back.Blameless:
		return "the inspection sent it back"
	case back.Reason == selection.Rejected && back.ByReviewer:
		return "its reviewer returned it"
	}
	return ""
}

// Climbs reports whether to is higher on the ladder than from.
func (l Ladder) Climbs(from, to string) bool {
	rung := slices.Index(l, from)
	return rung >= 0 && slices.Index(l, to) > rung
}
