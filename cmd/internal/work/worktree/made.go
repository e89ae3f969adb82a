package worktree

import (
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A madeBranch is a branch that a pass made, and the item and the worktree that
// it was made for. Only such a branch is ever pruned.
type madeBranch struct {
	ID       string `json:"id"`
	Worktree string `json:"worktree"`
}

// madeBranches is by the branch's name. In a clone that has no such table yet, it is read from the journal.
func madeBranches(ws *workspace.Workspace) state.Table[madeBranch] {
	return state.Table[madeBranch]{Folder: ws.Repo.State().Folder("made"), Earlier: func() map[string]madeBranch {
		made := map[string]madeBranch{}
		_ = ws.Repo.State().Journal().Read(func(e state.Event) bool { // a branch that it does not name is kept
			_, known := made[e.Branch] // from a later event
			isClaim := e.Event == "claimed" || e.Event == "superseded"
			if !known && isClaim && namedByPass(e.Actor, e.Branch, e.Worktree) {
				made[e.Branch] = madeBranch{e.ID, e.Worktree}
			}
			return true
		})
		return made
	}}
}

// recordMade notes that a pass is making h's worktree for an item.
func recordMade(ws *workspace.Workspace, h selection.Holder, id string) error {
	if _, ofJob := progress.JobTreeAt(ws.Repo, h.Worktree); !ofJob && !namedByPass(h.Actor, h.Branch, h.Worktree) {
		return nil // the worktree is for a branch that somebody else named
	}
	return madeBranches(ws).Put(h.Branch, madeBranch{id, h.Worktree})
}

// MadeByPass reports whether a pass in this clone made a branch.
func MadeByPass(ws *workspace.Workspace, branch string) bool {
	_, made := madeBranches(ws).Get(branch)
	return made
}

// forgetGone drops the branches that are no longer there, nor about to be.
func forgetGone(v *backlog.View, made map[string]madeBranch, leases map[string]*selection.Record) {
	for branch, m := range made {
		tip, err := v.WS.Repo.BranchTip(v.Ctx, branch)
		gone := tip == "" && err == nil
		if gone && leases[branch] == nil && !board.Exists(m.Worktree, ".") {
			madeBranches(v.WS).Delete(branch)
		}
	}
}

// namedByPass reports whether a pass could have chosen these names for
// actor. A resumed branch keeps the name of the actor that started it.
func namedByPass(actor, branch, worktree string) bool {
	parts := strings.Split(branch, "/")
	if len(parts) != 3 || parts[0] != "agent" {
		return false
	}
	folder := filepath.Base(worktree)
	starter := parts[1]
	branchItem := parts[2]
	if folder == starter+"-"+branchItem {
		return true
	}
	// Either name may have been given a number.
	folderItem, ofActor := strings.CutPrefix(folder, shortSlug(actor)+"-")
	return ofActor && (strings.HasPrefix(folderItem, branchItem) || strings.HasPrefix(branchItem, folderItem))
}

// shortSlug is short enough for two to share a file name.
func shortSlug(text string) string {
	slug := handoff.Slug(text)
	return strings.TrimRight(strings.ToValidUTF8(slug[:min(len(slug), 100)], ""), "-")
}
