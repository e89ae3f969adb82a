package edit

import (
	"context"
	"errors"

	"pullwork/cmd/internal/fleet/slots"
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
	if dead := killedOn(v, i); dead != nil {
		return reofferKilled(ctx, ws, v.Page(i).Path, *dead)
	}
	holder := v.State(i).LeftBy()
	if holder == nil {
		return nil, api.Fail(api.Refused, api.ReasonNothingToResume, "nobody has abandoned "+v.ID(i), "see who has it with %s", api.Run("show", v.ID(i)))
	}
	back.Holder = *holder
	back.Unfinished = true
	if remark := v.Records[i].Remark; remark != nil && remark.Failure != "" {
		back.Text += "\n\nWhy it stopped: " + remark.Failure
	}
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

// killedOn returns the attempt of a killed run whose live lease item i still has, or nil.
func killedOn(v *backlog.View, i int) *slots.Attempt {
	if !v.State(i).Leased() {
		return nil
	}
	return lease.LeftByKilledRun(v.WS, v.Records[i], slots.Attempts(v.WS.Repo))
}

// reofferKilled first ends the lease as the next run would. If the agent left nothing, that is all it takes.
func reofferKilled(ctx context.Context, ws *workspace.Workspace, path string, dead slots.Attempt) (*Edited, error) {
	if err := lease.RecoverOne(ctx, ws, dead); err != nil {
		return nil, err
	}
	v, i, err := backlog.ReadItem(ctx, ws, path)
	if err != nil {
		return nil, err
	}
	if v.State(i).LeftBy() == nil {
		return describe(ctx, ws, path, api.Warnings{})
	}
	return Reoffer(ctx, ws, Subject{Name: path, LeaseTag: v.LeaseTag(i)})
}
