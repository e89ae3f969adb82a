package queue

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// dependentsMerged returns the items that were built on an earlier version of the work, and whose
// branches it has merged since. Neither could land before the other.
func (w *Work) dependentsMerged(v *backlog.View) (ids []string) {
	if !slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record.Return != nil }) {
		return nil
	}
	for _, record := range v.Ledger.Records() {
		footing := record.Submission.Stack.Last()
		if w.Has(record) || !slices.ContainsFunc(w.IDs(), func(id string) bool { return slices.Contains(footing.IDs(), id) }) {
			continue
		}
		holder := v.WhoLeftWork(record)
		if holder == nil {
			continue
		}
		tip := v.Inspector.Tip(*holder)
		hasCommits := v.Inspector.Reaches(w.Tip, tip) && !v.Inspector.Reaches(footing.Commit, tip) && !v.Inspector.Reaches(v.Target.SHA, tip)
		hasFinish := slices.Contains(w.Files, record.Path) && v.Inspector.StatusAt(record, w.Tip).Delivered()
		if hasCommits || hasFinish {
			ids = append(ids, record.ID)
		}
	}
	return ids
}

// returnEntangled returns work that has merged what is built on it, and reports whether it did.
func (r *Returner) returnEntangled(w *Work) (bool, error) {
	ids := w.dependentsMerged(r.View)
	if len(ids) == 0 || w.stillAtWork(r.View) != nil {
		return false, nil
	}
	finding := selection.Finding{Kind: selection.OtherItem, Files: []string{}, Message: "its branch has the work on " + plain.Some(ids, 5) + ", which is built on it"}
	e := Entry{Outcome: Refused, Findings: []selection.Finding{finding}, Message: finding.Message}
	return true, r.SendBack(w, e, "It could not land: "+e.Message+" and has to land after it. "+
		"Reset the branch to before it took that in, and commit only your own changes again. A revert is not enough.")
}
