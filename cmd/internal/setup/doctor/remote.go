package doctor

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/remote"
)

// checkRemote tries the claims remote with real pushes, since a host that gives its
// refs out may still refuse to take them.
func (d *checkup) checkRemote(ctx context.Context) {
	if d.ws.Remote == nil || d.ws.Options.Offline {
		return
	}
	d.begin("remote")
	// The check of the state has reported any other error.
	if failure, ok := errors.AsType[*remote.Error](d.ws.Remote.Refs.Probe(ctx)); ok {
		e := api.AsError(failure)
		severity := Advisory
		if failure.RefusedPrefix != "" {
			severity = Blocking
		}
		d.find(Finding{Severity: severity, Reason: e.Reason, Message: e.Error(), Fix: e.Hint.String()})
	}
}
