package edit

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// Reoffer lets the next agent have an item whose holder died, failed or gave up. It is
// returned work, so that agent continues on the branch that was left.
func Reoffer(ctx context.Context, ws *workspace.Workspace, item Subject) (*Edited, error) {
	v, i, back, err := beginReturn(ctx, ws, item.Name, selection.Uncommitted, "Its last holder stopped before it was finished. Continue from whatever it left.")
	if err != nil {
		return nil, err
	}
	if item.LeaseTag != "" && item.LeaseTag != v.LeaseTag(i) {
		return nil, backlog.LeaseChanged(v.ID(i))
	}
	holder := v.State(i).LeftBy()
	if holder == nil {
		return nil, api.Fail(api.Refused, api.ReasonNothingToResume, "nobody has abandoned "+v.ID(i), "see who has it with %s", api.Run("show", v.ID(i)))
	}
	back.Holder = *holder
	if v.Records[i].Returned() != nil {
		back.Files = v.Records[i].Return.Files
	}
	if err := lease.SendBack(v, v.Records[i], back); errors.Is(err, lease.ErrChanged) {
		return nil, backlog.LeaseChanged(v.ID(i))
	} else if err != nil {
		return nil, err
	}
	return describe(ctx, ws, v.Page(i).Path, api.Warnings{})
}
