package pick

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/hooks"
)

// checkGates warns if the gates were installed but cannot fire where the caller
// will work. A worktree that the pass hands over first gets what they need.
func (p *pass) checkGates() {
	ctx := p.view.Ctx
	repo := p.ws.Repo
	if worktree := p.result.Worktree; worktree != "" && !p.req.DryRun {
		var err error
		repo, err = gitstore.Open(worktree)
		if err == nil {
			err = hooks.Equip(ctx, repo)
		}
		if err != nil {
			p.result.Warnings.Add(api.ReasonHooksInactive, "the hooks could not be set up in "+worktree+": "+err.Error())
			return
		}
	}
	if hook, off := hooks.Inactive(ctx, repo); off {
		fix := hook.Fix
		if hook.Lines != "" {
			fix = "`git pull-work hooks status` prints the lines to add"
		}
		if repo.Root != p.ws.Repo.Root {
			fix = "in " + repo.Root + ", " + fix
		}
		p.result.Warnings.Add(api.ReasonHooksInactive, "claims are not enforced in "+hook.Name+": "+hook.Problem+"; "+fix)
	}
}
