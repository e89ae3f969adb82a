package land

import (
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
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

// leftovers are by the commit that lands them.
func leftovers(ws *workspace.Workspace) state.Table[leftover] {
	return state.Table[leftover]{Folder: ws.Repo.State().Folder("landing/leftovers")}
}

// clearUp drops the records, worktrees and branches of what has landed.
func (r *round) clearUp() {
	rows := leftovers(r.ws).All()
	tips := map[string]string{}
	unsure := map[string]bool{}
	for commit, row := range rows {
		if arrived, err := r.ws.Repo.Reaches(r.ctx, r.v.Target.SHA, commit); arrived {
			tips[row.Branch] = row.Tip
		} else if err != nil {
			unsure[row.Branch] = true
		}
	}
	if len(tips) > 0 {
		prune := lease.PruneLanded
		if r.req.Fleet {
			prune = lease.RecycleLanded
		}
		pruned, err := prune(r.ctx, r.ws, tips)
		if err == nil {
			for _, kept := range pruned.Kept {
				r.warn(api.ReasonNotPruned, kept.Branch+" has landed, and was kept: "+kept.Message)
				unsure[kept.Branch] = kept.Reason == api.ReasonNotVerified
			}
			_, err = lease.Sweep(r.ctx, r.ws)
		}
		if err != nil {
			r.warn(api.ReasonNotPruned, "what has landed was not cleared away: "+err.Error())
			return
		}
	}
	for commit, row := range rows {
		if !unsure[row.Branch] {
			leftovers(r.ws).Delete(commit)
		}
	}
	leftovers(r.ws).Trim(retriedFor)
}
