package runner

import (
	"context"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// NameLoneAgent gives the command of a run without jobs an agent's name, where it would otherwise act as the
// person who started the run. A person's work is neither inspected nor watched. A run that resumes its
// caller's lease keeps the caller's name.
func (p *Plan) NameLoneAgent(ctx context.Context) error {
	if p.Jobs > 0 || p.Request.Resume {
		return nil
	}
	ws, err := workspace.Open(p.Options)
	if err != nil {
		return err
	}
	defer ws.Close()
	who, err := ws.ResolveIdentity(ctx)
	if err != nil || !who.Inferred || !selection.IsPerson(who.Actor) {
		return err
	}
	names, err := ws.FleetActors(ctx, 1)
	if err != nil {
		return err
	}
	p.Options.Actor = names[0]
	return nil
}
