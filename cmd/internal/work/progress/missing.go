package progress

import "pullwork/selection"

// MissingWorktree returns the path at which git still lists h's worktree, if its folder cannot be found,
// and otherwise "". Nothing tells a folder that was deleted from one that was moved with work in it.
func (in *Inspector) MissingWorktree(h selection.Holder) string {
	at := in.Locate(h)
	if !h.Linked || at.Worktree.Path != "" || in.ws.InOtherClone(h) {
		return ""
	}
	for _, tree := range in.worktrees {
		if tree.Missing && tree.Branch == h.Branch && tree.Path == h.Worktree {
			return tree.Path
		}
	}
	return ""
}

// MissingWorktreeAdvice says how to settle what became of the worktree that was at a path.
func MissingWorktreeAdvice(path string) string {
	return "the worktree " + path + " was moved or deleted, and may have had uncommitted work; " +
		"if you moved it, run `git worktree repair NEW-PATH`, and if you deleted it, run `git worktree prune`"
}
