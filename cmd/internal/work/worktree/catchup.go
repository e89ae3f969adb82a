package worktree

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/litter"
	"pullwork/selection"
)

// A CatchUp is what came of merging the target into a branch that is resumed.
type CatchUp struct {
	// Merging is set if the merge was left in progress, with Conflicts in some files.
	Merging   bool
	Conflicts []string
	// Failed is set if it could not be begun.
	Failed bool
	// Detached is set if it was not tried, since the worktree is off its branch.
	Detached bool
	// SetUpAgain is set if something that the set-up changed had to make way for it, and no conflict is left.
	SetUpAgain bool
}

// MergeTarget merges a commit that has the target into a resumed branch, if one of the group was returned or
// the holder is a run's job. The main worktree is everybody's, so it is left alone.
func (p *Plan) MergeTarget(v *backlog.View, group []*backlog.Choice, commit string, warnings *api.Warnings) CatchUp {
	if p.detached {
		return CatchUp{Detached: true}
	}
	h := p.Holder
	if p.Former == nil || !h.Linked || !v.Inspector.OwnBranch(h) {
		return CatchUp{}
	}
	returned := slices.ContainsFunc(group, func(chosen *backlog.Choice) bool { return v.Records[chosen.Index].Returned() != nil })
	if !returned && p.slot == 0 {
		return CatchUp{}
	}
	var records []*selection.Record
	for _, chosen := range group {
		records = append(records, backlog.RecordOf(v, chosen.Index))
	}
	_, _ = Sweep(v, h, records, warnings) // a landing tries again, and says what is wrong
	message := "Merge " + v.Target.Branch + " into " + h.Branch
	merging, conflicts, err := landing.Worktree(h.Worktree).CatchUp(v.Ctx, commit, message, progress.PageMerger(v.Ctx, v.WS))
	failed := err != nil && !merging
	if failed {
		warnings.Add(api.ReasonNotCaughtUp, v.Target.Ref+" was not merged into "+h.Branch+"; commit what is there, then merge it: "+err.Error())
	}
	undone := !merging && litter.Read(v.Ctx, h.Worktree).Undone()
	return CatchUp{Merging: merging, Conflicts: conflicts, Failed: failed, SetUpAgain: undone}
}
