// Package steer gives a person's orders to the runs of a clone: to stop, to stop one agent, or to
// start one again with feedback.
package steer

import (
	"context"
	"fmt"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

// A Request says what to stop.
type Request struct {
	// Item is nil for the runs. A blank one is refused, lest an unset variable stop them all.
	Item *string `json:"item,omitempty" jsonschema:"stop only this item's agent, and hold the item back until it is answered"`
	Now  bool    `json:"now,omitempty" jsonschema:"end the runs as Ctrl-C does, without finishing what they have begun"`
}

// A Conditional is a [Request] that holds only for what its caller saw. An empty tag expects nothing.
type Conditional struct {
	Request
	LeaseTag string `json:"lease_tag,omitempty" jsonschema:"the card's lease_tag, to stop its agent only if it has not changed hands since"`
	FleetTag string `json:"fleet_tag,omitempty" jsonschema:"the tag of the board's fleet, to stop the runs only if they are still those"`
}

// Stopped is the answer to a [Request]. It has Runs, or else Item.
type Stopped struct {
	Runs     []slots.Stopping `json:"runs,omitempty"`
	Item     *Halted          `json:"item,omitempty"`
	Warnings api.Warnings     `json:"warnings"`
}

// Stop tells every run of the clone to end, and does not wait for that. With an item it ends
// that item's agent, and waits until the item is held back.
func Stop(ctx context.Context, ws *workspace.Workspace, req Request) (*Stopped, error) {
	return StopIf(ctx, ws, Conditional{Request: req})
}

// StopIf is [Stop], unless the agent or the runs are no longer those that the caller saw.
func StopIf(ctx context.Context, ws *workspace.Workspace, req Conditional) (*Stopped, error) {
	if req.Item != nil {
		return stopAgent(ctx, ws, *req.Item, req.LeaseTag)
	}
	if req.LeaseTag != "" {
		return nil, api.Usage("there is a lease_tag, but no item", "name the item, or leave both out to stop the runs")
	}
	if err := lease.RefuseSteering(ctx, ws, "stop a run"); err != nil {
		return nil, err
	}
	who, err := ws.Identity(ctx)
	if err != nil {
		return nil, err
	}
	runs := slots.LiveRuns(ws.Repo)
	if len(runs) == 0 {
		return nil, api.Fail(api.NotFound, api.ReasonNoRun, "no run is alive in this clone, so there is nothing to stop", "see how the last one went with %s", api.Run("report"))
	}
	if req.FleetTag != "" && req.FleetTag != slots.TagOf(runs) {
		return nil, api.Fail(api.Refused, api.ReasonLeaseChanged, "another run has started or ended meanwhile", "look at the fleet again; nothing was stopped")
	}
	order := slots.Order{Kind: slots.Drain, By: who.Actor, At: ws.Now()}
	if req.Now {
		order.Kind = slots.Interrupt
	}
	result := &Stopped{Warnings: api.Warnings{}}
	for _, run := range runs {
		order.To = run.ID
		if _, err := slots.Give(ws.Repo, order); err != nil {
			return nil, err
		}
		result.Runs = append(result.Runs, slots.Stopping{PID: run.PID, By: who.Actor, Now: req.Now})
		if !wakes(run, req.Now) {
			result.Warnings.Add(api.ReasonOrderPending, fmt.Sprintf("the run (process %d) is suspended, and stops only once it goes on; "+
				"type `fg` in its terminal, or end it with %s", run.PID, api.Run("stop").With("now")))
		}
	}
	return result, nil
}

// wakes reports whether a run is awake to hear its order. It continues a suspended one only if
// that is to end at once, since its agents would otherwise go on spending.
func wakes(run slots.LiveRun, now bool) bool {
	if !process.Suspended(run.PID) {
		return true
	}
	return now && process.Wake(run.PID) == nil
}
