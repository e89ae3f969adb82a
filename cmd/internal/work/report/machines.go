package report

import (
	"context"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// catchUp fetches what the clones that share the leases have done. Without that, an item which
// one of them has landed would look as if nobody had started it.
func catchUp(ctx context.Context, ws *workspace.Workspace) {
	if ws.Remote == nil || ws.Options.Offline {
		return
	}
	if err := ws.LearnLeases(ctx); err != nil {
		ws.Notice(api.ReasonClaimsNotVerified, "these are the last known leases, so the report may lack what other machines have done: "+api.AsError(err).Error())
		return
	}
	if err := backlog.FetchOthersWork(ctx, ws, 0); err != nil {
		ws.Notice(api.ReasonNotFetched, "this may lack what other machines have done: "+plain.Line(err.Error()))
	}
}
