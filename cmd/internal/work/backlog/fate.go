package backlog

import (
	"slices"

	"pullwork/selection"
)

// A Fate is what has become of work that a branch was built on.
type Fate int

// The fates.
const (
	// SupportPending has yet to land, in this version or a later one.
	SupportPending Fate = iota
	// SupportLanded is over, so that what is built on it need not wait.
	SupportLanded
	// SupportWithdrawn was cancelled or deleted, and the target is not to have it.
	SupportWithdrawn
)

// FateOf says what has become of the work that a footing has of one item.
func (v *View) FateOf(footing selection.Footing, id string) Fate {
	lacking := slices.ContainsFunc(footing.Supports, func(s selection.Support) bool {
		return s.ID == id && !v.Inspector.Reaches(v.Target.SHA, s.Commit)
	})
	items := v.Graph.WithID(id)
	if len(items) == 0 {
		return fateIf(lacking, SupportWithdrawn)
	}
	i := items[0]
	st := v.State(i)
	if v.Status(i) == selection.Cancelled || st.Unwanted() {
		undo, err := v.Inspector.LastUndo(id)
		return fateIf(lacking || undo != "" || err != nil, SupportWithdrawn)
	}
	over := st.Phase == selection.PhaseClosed || st.Reason == selection.Unpushed
	return fateIf(lacking && !over, SupportPending)
}

// fateIf is fate if it applies, and otherwise [SupportLanded].
func fateIf(applies bool, fate Fate) Fate {
	if applies {
		return fate
	}
	return SupportLanded
}
