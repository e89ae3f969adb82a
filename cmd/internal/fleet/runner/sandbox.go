package runner

import (
	"context"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/workspace"
)

// checkSandbox says why the run's agents could not be confined, if they are to be. It changes nothing.
func (p *Plan) checkSandbox(ctx context.Context, ws *workspace.Workspace) error {
	if !p.Settings.Sandbox {
		return nil
	}
	if err := confine.Possible(ctx); err != nil {
		return err
	}
	if err := confine.ReadyForAgents(ctx, ws); err != nil || p.Request.Worktree {
		return err
	}
	return confine.ReadyHere(ctx, ws)
}

// confine puts the attempt's command in the sandbox, if that is on. Call release once it has ended.
func (a *attempt) confine(spec *process.Spec) (release func(), err error) {
	at := confine.Place{Worktree: a.folder(), Branch: a.taken.Items[0].Claim.Branch, Clients: confine.ClientsOf(a.fleet.Agent)}
	if a.watch != nil {
		at.Writable = []string{a.watch.TraceFile()}
	}
	return confine.Command(a.ctx, a.ws, a.settings, at, spec)
}
