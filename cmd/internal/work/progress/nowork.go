package progress

import (
	"slices"
	"strings"
	"time"

	"pullwork/gitstore/changes"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// mostLandings bounds how much of the target's history is searched for an item's landing.
const mostLandings = 10000

// owesWork reports whether a finish on a central board has to be judged even if its branch has nothing.
// On a board in git, the page that waits to land sees to that.
func (in *Inspector) owesWork(r *selection.Record, merge selection.Merge) bool {
	inOwnWorktree := in.OwnBranch(merge.Holder) && merge.Linked
	if in.copies != nil || !inOwnWorktree || !merge.LandsByItself() {
		return false
	}
	return !in.Delegated(r)
}

// stillOwed reports whether the target has all of a branch only because nothing was ever done on it.
// Such work is over once a landing names its item.
func (in *Inspector) stillOwed(r *selection.Record, merge selection.Merge) bool {
	if !merge.OwesWork {
		return false
	}
	tip := in.Locate(merge.Holder).Commit
	return tip != "" && !in.landedSince(r, merge.Tip) && !in.mergedByHand(r, merge.Branch, tip)
}

// landedSince reports whether a commit that the target has gained since base names a record's item.
func (in *Inspector) landedSince(r *selection.Record, base string) bool {
	return slices.ContainsFunc(in.gainedSince(base), func(gained landing.Commit) bool { return in.namesItem(gained, r) })
}

// gainedSince returns the commits of the target's own line that base lacks.
func (in *Inspector) gainedSince(base string) []landing.Commit {
	if base == in.target.SHA {
		return nil
	}
	commits, _ := in.git().Log(in.ctx, base, in.target.SHA, time.Time{}, mostLandings) // where git cannot tell, nothing has landed
	return commits
}

func (in *Inspector) namesItem(commit landing.Commit, r *selection.Record) bool {
	return slices.ContainsFunc(commit.Items, func(id string) bool { return in.ws.Board.Key(id) == r.Item })
}

// mergedByHand reports whether a branch that has nothing which the target lacks ever had work of its own.
func (in *Inspector) mergedByHand(r *selection.Record, branch, tip string) bool {
	if in.copiedByHand(r, tip) {
		return true
	}
	moves, _ := changes.In(in.ws.Repo).BranchMoves(in.ctx, branch) // with no log, the gate decides
	for _, move := range slices.Backward(moves) {
		if !strings.HasPrefix(move.Why, "commit") && !strings.HasPrefix(move.Why, "cherry-pick") {
			continue
		}
		if merged, _ := in.ws.Repo.Reaches(in.ctx, in.target.SHA, move.SHA); merged {
			return true
		}
		return in.copiedByHand(r, move.SHA) && in.contains(move.SHA)
	}
	return false
}

// copiedByHand reports whether the target may have a commit's changes by a squash or a rebase, and
// not merely because another item's work made the same ones.
func (in *Inspector) copiedByHand(r *selection.Record, commit string) bool {
	files, _ := in.ChangedBy(r, commit)
	if len(files) == 0 {
		return false
	}
	return slices.ContainsFunc(in.gainedSince(commit), func(gained landing.Commit) bool {
		forOthers := len(gained.Items) > 0 && !in.namesItem(gained, r)
		return !forOthers && slices.ContainsFunc(gained.Files, func(file string) bool { return slices.Contains(files, file) })
	})
}
