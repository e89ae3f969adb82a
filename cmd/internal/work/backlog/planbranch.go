package backlog

import (
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// A Detour says why the pages here would not reach agents even if they were committed, and the way out.
type Detour struct {
	Why string
	// Line is one command line.
	Line string
}

// PlanDetour returns the detour of a plan that is in this worktree, and not on the target. It is nil where
// a commit is all that it takes, and on a branch whose pages land with somebody's work.
func PlanDetour(v *View) *Detour {
	if v.detour == nil {
		v.detour = sync.OnceValue(func() *Detour { return findDetour(v) })
	}
	return v.detour()
}

func findDetour(v *View) *Detour {
	branch, head, err := v.WS.Repo.Head(v.Ctx)
	target := v.Target
	switch {
	case err != nil || head == "" || landsByItself(v, branch):
		return nil
	case branch == "":
		return &Detour{Why: "agents start from " + target.Ref + ", and this worktree is on no branch; make one for the plan", Line: "git switch -c BRANCH"}
	case branch != target.Branch:
		files := plain.Arg(":/"+config.Path) + " " + plain.Arg(":/"+v.WS.Board.Dir())
		return &Detour{
			Why: "agents start from " + target.Ref + ", and the plan is on " + branch + "; merge it, or have them work on that branch by committing `target: " +
				branch + "` in " + config.Path,
			Line: api.Run("init").Set("target", branch).Line() + " && git add " + files + " && git commit -m Plan " + files,
		}
	case target.Diverged:
		return &Detour{Why: "agents start from " + target.Ref + ", from which " + branch + " has diverged", Line: "git merge " + plain.Arg(target.Ref)}
	}
	return nil
}

// withDetour adds the plan's detour, if it has one, to why an item is not ready on the target.
func withDetour(v *View, skip *api.Skip) *api.Skip {
	if detour := PlanDetour(v); detour != nil {
		skip.Hint = api.Advise("%s. The command is `%s`", api.Text(detour.Why), api.Text(detour.Line))
	}
	return skip
}

// landsByItself reports whether a branch other than the target is an agent's, or has finished work that waits to land.
func landsByItself(v *View, branch string) bool {
	if branch == "" || branch == v.Target.Branch {
		return false
	}
	return strings.HasPrefix(branch, "agent/") || slices.ContainsFunc(v.Ledger.Records(), func(r *selection.Record) bool {
		return r.Merge != nil && r.Merge.Branch == branch && v.Unlanded(r) != nil
	})
}
