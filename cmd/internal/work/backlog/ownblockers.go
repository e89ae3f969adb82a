package backlog

import (
	"slices"
)

// BlockersAddedOn returns the branch on which item i has blockers that its page here lacks, or "".
func (v *View) BlockersAddedOn(i int) string { return v.addedOn[i] }

// IdleBlocker returns an item that no run will start, and that item i waits on since its last
// holder gave it a blocker. A wait that the board itself shows is known to whoever planned it.
func IdleBlocker(v *View, i int) (blocker int, found bool) {
	if v.addedOn[i] == "" {
		return 0, false
	}
	seen := map[int]bool{i: true}
	for awaited := v.Graph.Blockers(i); len(awaited) > 0; awaited = awaited[1:] {
		j := awaited[0]
		if seen[j] || v.Graph.Finished(j) {
			continue
		}
		if v.State(j).Idle() {
			return j, true
		}
		seen[j] = true
		awaited = slices.Concat(awaited, v.Graph.Blockers(j), v.Graph.Children(j))
	}
	return 0, false
}

// BlockerLandedMeanwhile reports whether item i's last holder gave it a blocker, and one has
// landed that its branch lacks. That holder was right to stop, though the wait is over.
func BlockerLandedMeanwhile(v *View, i int) bool {
	started := v.State(i).Started
	if v.addedOn[i] == "" || started == nil {
		return false
	}
	tip := v.Inspector.Tip(started.Holder)
	return slices.ContainsFunc(v.Graph.Blockers(i), func(j int) bool {
		return v.Graph.Finished(j) && !v.Inspector.StatusAt(RecordOf(v, j), tip).Finished()
	})
}
