package doctor

import (
	"context"

	"pullwork/cmd/internal/work/confine"
)

// checkSandbox is a check only where the config asks for the sandbox.
func (d *checkup) checkSandbox(ctx context.Context) {
	commands, err := d.ws.Commands(ctx)
	if err != nil || !commands.Fleet.Sandbox { // the other checks tell of a config or a target that cannot be read
		return
	}
	d.begin("sandbox")
	for _, err := range []error{confine.Possible(ctx), confine.ReadyForAgents(ctx, d.ws)} {
		if err != nil {
			d.failed(err)
		}
	}
}
