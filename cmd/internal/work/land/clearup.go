package land

import (
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/state"
)

// A leftover is a branch to prune once the commit that lands it is in the target. It is
// stored before the target moves, so that a landing that is killed leaves nothing behind.
type leftover struct {
	Branch string `json:"branch"`
	Tip    string `json:"tip"`
}

// retriedFor is how long later landings try again to prune what git failed on. A fault
// may last, as when git has dropped a commit that never landed.
const retriedFor = 24 * time.Hour

// leftovers are keyed by the commit that lands them.
func leftovers(ws *workspace.Workspace) state.Table[leftover] {
	return state.Table[leftover]{Folder: ws.Repo.State().Folder("landing/leftovers")}
}

// PruneLater notes a branch, which is at tip, for clearUp to remove once commit is in the target.
func (c *localClone) PruneLater(commit, branch, tip string) error {
	return leftovers(c.ws).Put(commit, leftover{Branch: branch, Tip: tip})
}

// clearUp drops the records, worktrees and branches of what has landed. With recycle,
// the worktrees of a run's jobs are kept for their next items.
func (c *localClone) clearUp(recycle bool) {
	rows := leftovers(c.ws).All()
	tips := map[string]string{}
	retry := map[string]bool{}
	for commit, row := range rows {
		if arrived, err := c.ws.Repo.Reaches(c.ctx, c.target.SHA, commit); arrived {
			tips[row.Branch] = row.Tip
		} else if err != nil {
			retry[row.Branch] = true
		}
	}
	if len(tips) > 0 {
		prune := worktree.PruneLanded
		if recycle {
			prune = worktree.RecycleLanded
		}
		pruned, err := prune(c.ctx, c.ws, tips)
		if err == nil {
			for _, kept := range pruned.Kept {
				c.results.Warn(api.ReasonNotPruned, kept.Branch+" has landed, and was kept: "+kept.Message)
				retry[kept.Branch] = kept.Reason == api.ReasonNotVerified
			}
			_, err = lease.Sweep(c.ctx, c.ws)
		}
		if err != nil {
			c.results.Warn(api.ReasonNotPruned, "what has landed was not cleared away: "+err.Error())
			return
		}
	}
	for commit, row := range rows {
		if !retry[row.Branch] {
			leftovers(c.ws).Delete(commit)
		}
	}
	leftovers(c.ws).Trim(retriedFor)
}
