package steer

import (
	"context"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

const (
	// patience is how long the caller waits for a run that is suspended, or whose claims remote does not answer.
	patience  = 5 * time.Second
	lookEvery = 25 * time.Millisecond
)

// Halted is an item whose agent was told to stop.
type Halted struct {
	ID    string `json:"id"`
	Actor string `json:"actor"`
	// Worktree has its work.
	Worktree string `json:"worktree"`
	// Pending is set if the run has not yet obeyed. The order stands.
	Pending bool `json:"pending,omitempty"`
	// refusal is why the order came too late for the item, if it did.
	refusal string
}

// Warnings say what is still to come of the order, or will not.
func (h *Halted) Warnings() api.Warnings {
	warnings := api.Warnings{}
	if h.Pending {
		warnings.Add(api.ReasonOrderPending, "the run has not recorded this yet; its remote may not be answering, or it may be suspended and need `fg`; "+
			"your request stands, even if the run is killed")
	}
	if h.refusal != "" {
		warnings.Add(api.ReasonNotRunning, h.ID+" is not held back, since "+h.refusal)
	}
	return warnings
}

func stopAgent(ctx context.Context, ws *workspace.Workspace, name, leaseTag string) (*Stopped, error) {
	if strings.TrimSpace(name) == "" {
		return nil, api.Usage("the item's name is empty", "name one, or leave it out to stop the runs")
	}
	if err := lease.RefuseSteering(ctx, ws, "stop an agent"); err != nil {
		return nil, err
	}
	halted, err := give(ctx, ws, name, leaseTag, slots.Order{Kind: slots.Hold})
	if err != nil {
		return nil, err
	}
	if halted != nil {
		return &Stopped{Item: halted, Warnings: halted.Warnings()}, nil
	}
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	if leaseTag != "" && leaseTag != v.LeaseTag(i) {
		return nil, backlog.LeaseChanged(v.ID(i))
	}
	return nil, notRunning(v, i)
}

// Redirect stops the agent that a run of this clone has on an item, and returns the item with
// feedback. It returns nil if there is no such agent. Unless leaseTag is empty, the item has to have it still.
func Redirect(ctx context.Context, ws *workspace.Workspace, name, leaseTag, feedback string) (*Halted, error) {
	halted, err := give(ctx, ws, name, leaseTag, slots.Order{Kind: slots.Redirect, Text: feedback})
	if halted != nil && halted.refusal != "" {
		return nil, api.Fail(api.Refused, api.ReasonNothingToReject, halted.ID+" was not rejected, since "+halted.refusal,
			"see where it is now with %s; if it has landed, take it back with %s", api.Run("show", halted.ID), api.Run("undo", halted.ID))
	}
	return halted, err
}

// give has the attempt on an item obey an order. It returns nil if there is no attempt.
func give(ctx context.Context, ws *workspace.Workspace, name, leaseTag string, order slots.Order) (_ *Halted, err error) {
	order.ID, err = idOf(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	order.Item = ws.Board.Key(order.ID)
	if attemptOn(ws, order.Item) == nil {
		return nil, recoverIfKilled(ctx, ws, order.Item)
	}
	if err := lease.RefuseSteering(ctx, ws, "stop an agent"); err != nil {
		return nil, err
	}
	who, err := ws.Identity(ctx)
	if err != nil {
		return nil, err
	}
	order.By = who.Actor
	order.At = ws.Now()
	order.Text, order.Log = feedback.Fit(ws, order.Item, string(selection.Rejected), order.Text)
	deadline := time.Now().Add(patience)
	for ; ; time.Sleep(lookEvery) {
		switch attempt := attemptOn(ws, order.Item); {
		case attempt == nil:
			return nil, nil
		case attempt.Begun():
			// The order goes to this attempt alone, so no agent that starts after the check can get it.
			if err := expectLease(ctx, ws, order.ID, leaseTag); err != nil {
				return nil, err
			}
			if halted, err := deliver(ctx, ws, *attempt, order); halted != nil || err != nil {
				return halted, err
			}
		case time.Now().After(deadline):
			return nil, api.Fail(api.Refused, api.ReasonNotRunning, "a run is still making the worktree of "+order.ID+", so it has no agent yet", "try again in a moment")
		}
	}
}

// expectLease fails if an item has changed hands since it had a tag. An empty tag expects nothing.
func expectLease(ctx context.Context, ws *workspace.Workspace, id, tag string) error {
	if tag == "" {
		return nil
	}
	v, i, err := backlog.ReadItem(ctx, ws, id)
	if err != nil {
		return err
	}
	if tag != v.LeaseTag(i) {
		return backlog.LeaseChanged(id)
	}
	return nil
}

// idOf reads the board only if the name is not the id of a running item, since that may take the network.
func idOf(ctx context.Context, ws *workspace.Workspace, name string) (string, error) {
	if attemptOn(ws, ws.Board.Key(name)) != nil {
		return name, nil
	}
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return "", err
	}
	return v.ID(i), nil
}

// attemptOn returns the latest attempt of a live run on an item, or nil.
func attemptOn(ws *workspace.Workspace, item string) (latest *slots.Attempt) {
	for _, a := range slots.Attempts(ws.Repo) {
		if !slices.Contains(a.Items, item) || !a.RunLives(ws.Repo) {
			continue
		}
		if latest == nil || a.Since.After(latest.Since) {
			latest = &a
		}
	}
	return latest
}

// recoverIfKilled ends the lease that a killed run has left on an item, which would pass for an agent at work.
func recoverIfKilled(ctx context.Context, ws *workspace.Workspace, item string) error {
	if !slices.ContainsFunc(slots.Attempts(ws.Repo), func(a slots.Attempt) bool { return slices.Contains(a.Items, item) }) {
		return nil
	}
	return lease.RecoverDead(ctx, ws)
}

// deliver gives an order and waits for it. It returns nil if the attempt ended without having seen it.
func deliver(ctx context.Context, ws *workspace.Workspace, attempt slots.Attempt, order slots.Order) (*Halted, error) {
	order.To = attempt.Mark
	order, err := slots.Give(ws.Repo, order)
	if err != nil {
		return nil, err
	}
	halted := &Halted{ID: order.ID, Actor: attempt.Actor, Worktree: attempt.Worktree}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(lookEvery) {
		// An attempt goes off the record after its last look at the orders, so that is asked first.
		onRecord := slices.ContainsFunc(slots.Attempts(ws.Repo), func(a slots.Attempt) bool { return a.Mark == attempt.Mark })
		over := !onRecord || !attempt.RunLives(ws.Repo)
		switch {
		case over && !order.Stands(ws.Repo):
			halted.refusal = order.Refusal(ws.Repo)
			return halted, nil
		case !onRecord:
			order.Remove(ws.Repo)
			return nil, nil
		}
		if err := lease.ObeyForDead(ctx, ws); err != nil {
			break // the order stands
		}
	}
	halted.Pending = order.Stands(ws.Repo)
	halted.refusal = order.Refusal(ws.Repo)
	return halted, nil
}

// notRunning says why item i has no agent to stop.
func notRunning(v *backlog.View, i int) *api.Error {
	id := v.ID(i)
	st := v.State(i)
	message := "no agent is running on " + id
	hint := api.Advise("see what is running with %s", api.Run("report"))
	switch {
	case st.Leased():
		return Unsupervised(v, i, api.ReasonNotRunning)
	case st.Phase == selection.PhaseAsking:
		message += ", which is held back already"
		hint = api.Advise("let it continue with %s", api.Run("answer", id, "TEXT"))
	case st.Unlanded != nil:
		message += ", which is finished"
		hint = api.Advise("keep it from landing with %s", api.Run("reject", id).Set("feedback", "TEXT"))
	case st.Phase == selection.PhaseReady, st.Phase == selection.PhaseBlocked:
		hint = api.Advise("keep runs from starting it with %s", api.Run("set", id, "status=backlog"))
	}
	return api.Fail(api.Refused, api.ReasonNotRunning, message, "%s", hint)
}

// Unsupervised refuses an order about item i, whose lease is that of no run in this clone.
func Unsupervised(v *backlog.View, i int, reason api.Reason) *api.Error {
	record := v.Records[i]
	held := api.DescribeLease(record, v.Now)
	if v.WS.InOtherClone(record.Lease.Holder) {
		return api.Fail(api.Refused, reason, held+", in another clone, so it cannot be stopped from here", "run this command in that clone, on %s", api.Text(record.Lease.Host))
	}
	return api.Fail(api.Refused, reason, held+", and no run supervises that work, so it cannot be stopped", "tell its holder, or reject it once it is finished")
}
