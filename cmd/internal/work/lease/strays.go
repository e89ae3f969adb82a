package lease

import (
	"maps"
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/selection"
)

// Strays returns the branches that passes made whose work nothing will land: their
// item is no longer on the board, and no lease or wait for a merge leads to them.
func Strays(v *backlog.View) (strays []Workplace) {
	made := madeBranches(v.WS).All()
	leases := leasesByPlace(v)
	for _, branch := range slices.Sorted(maps.Keys(made)) {
		id := made[branch].ID
		if len(v.Graph.WithID(id)) > 0 || leases[branch] != nil || slices.ContainsFunc(v.Ledger.Records(), func(r *selection.Record) bool {
			return r.Merge != nil && r.Merge.Branch == branch && !v.Inspector.Landed(r, *r.Merge) || r.WorkPutAside() != nil && r.WorkPutAside().Branch == branch
		}) {
			continue
		}
		if tip, _ := v.WS.Repo.BranchTip(v.Ctx, branch); v.Inspector.WorkAt(progress.Place{Branch: branch, Commit: tip}) != "" { // one that has gone has no work
			strays = append(strays, Workplace{ID: id, Branch: branch})
		}
	}
	return strays
}
