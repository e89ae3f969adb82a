package worktree

import (
	"maps"
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// Strays returns the branches that passes made whose work nothing will land: their
// item is no longer on the board, and no record leads to them.
func Strays(v *backlog.View) (strays []Workplace) {
	made := madeBranches(v.WS).All()
	for _, branch := range slices.Sorted(maps.Keys(made)) {
		id := made[branch].ID
		if len(v.Graph.WithID(id)) > 0 || onRecord(v, func(h selection.Holder) bool { return h.Branch == branch }) {
			continue
		}
		tip, _ := v.WS.Repo.BranchTip(v.Ctx, branch) // one that has gone has no work
		if v.Inspector.WorkAt(progress.Place{Branch: branch, Commit: tip}) != "" {
			strays = append(strays, Workplace{ID: id, Branch: branch})
		}
	}
	return strays
}

// onRecord reports whether some item's state accounts for the work in a place.
func onRecord(v *backlog.View, there func(selection.Holder) bool) bool {
	return slices.ContainsFunc(v.Ledger.Records(), func(record *selection.Record) bool {
		st := v.StateOf(record)
		switch {
		case record.Lease.Live(v.Now):
			return there(record.Lease.Holder)
		case st.Unlanded != nil:
			return there(st.Unlanded.Holder)
		case st.Stranded != nil:
			return there(st.Stranded.Holder)
		}
		return st.Started != nil && there(st.Started.Holder) && !st.Over()
	})
}
