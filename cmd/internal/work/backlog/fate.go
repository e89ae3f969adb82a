package backlog

import (
	"slices"

	"pullwork/cmd/internal/work/progress"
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
	items := v.Graph.WithID(id)
	if len(items) == 0 || v.Status(items[0]) == selection.Cancelled || v.State(items[0]).Unwanted() {
		if v.targetHas(footing, id) {
			return SupportLanded
		}
		return SupportWithdrawn
	}
	if st := v.State(items[0]); st.Phase == selection.PhaseClosed || st.Reason == selection.Unpushed {
		return SupportLanded
	}
	return SupportPending
}

// targetHas reports whether the work that a footing has of an item has landed, and was not undone.
func (v *View) targetHas(footing selection.Footing, id string) bool {
	if undo, err := v.Inspector.LastUndo(id); undo != "" || err != nil {
		return false
	}
	return !slices.ContainsFunc(footing.Supports, func(s selection.Support) bool {
		return s.ID == id && (s.Commit == "" || v.Inspector.WorkAt(progress.Place{Commit: s.Commit}) != "")
	})
}
