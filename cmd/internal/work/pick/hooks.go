package pick

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/hooks"
)

// checkHooks warns if the git hooks were installed but cannot run where the caller
// will work. A worktree that the pass hands over first gets what they need.
func (p *pass) checkHooks() {
	ctx := p.view.Ctx
	repo := p.ws.Repo
	if dir := p.result.Worktree; dir != "" && !p.req.DryRun {
		var err error
		repo, err = gitstore.Open(dir)
		if err == nil {
			err = hooks.Equip(ctx, repo)
		}
		if err != nil {
			p.result.Warnings.Add(api.ReasonHooksInactive, "the hooks could not be set up in "+dir+": "+err.Error())
			return
		}
	}
	hook, inactive := hooks.Inactive(ctx, repo)
	if !inactive {
		return
	}
	fix := hook.Fix
	if hook.Lines != "" {
		fix = "`git pull-work hooks status` prints the lines to add"
	}
	if repo.Root != p.ws.Repo.Root {
		fix = "in " + repo.Root + ", " + fix
	}
	p.result.Warnings.Add(api.ReasonHooksInactive, "the "+hook.Name+" hook does not protect claimed files: "+hook.Problem+"; "+fix)
}
