package undo

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
)

// Undo takes items' landed work back, all of it or none. An undo that was refused or could not go on is
// still a Result, whose Error says so. The error is for a request that is wrong in itself, and for a fault.
func Undo(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	if err := checkAllowed(ctx, ws, req); err != nil {
		return nil, err
	}
	who, err := ws.Identity(ctx)
	if err != nil {
		return nil, err
	}
	req.Feedback = strings.TrimSpace(testimony.Publishable(ctx, ws, req.Feedback))
	req.check = ws.Options.Check
	req.setup = ws.Options.Setup
	req.sandbox = ws.Options.Sandbox != nil && *ws.Options.Sandbox
	c := &change{req: req, by: who.Actor, result: newResult(req)}
	applied, err := land.Apply(ctx, ws, land.Request{NoCheck: req.NoCheck, Push: req.Push, DryRun: req.DryRun}, c)
	if failure, ok := errors.AsType[*land.CheckFailure](err); ok {
		err = c.explainFailure(failure)
	}
	result := c.result
	result.Commit = applied.Commit
	result.ChecksRun = applied.ChecksRun
	result.Warnings = append(applied.Warnings, result.Warnings...)
	if tip, err := ws.Target(context.WithoutCancel(ctx)); err == nil {
		result.Target = tip.Branch
		result.TargetSHA = tip.SHA
	}
	if err := result.conclude(err, req); err != nil {
		return nil, err
	}
	return result, nil
}

func checkAllowed(ctx context.Context, ws *workspace.Workspace, req Request) error {
	if len(req.Items) == 0 {
		return api.Usage("no item is named", "name the landed items to undo")
	}
	if err := feedback.RefusePlaceholder(req.Feedback); err != nil {
		return err
	}
	if err := lease.RefuseSupervised(ctx, ws, "undo landed work"); err != nil {
		return err
	}
	commands, err := ws.Commands(ctx)
	byPull := req.ByPull || commands.Style == config.StylePR
	if err != nil || !byPull {
		return err
	}
	return api.Fail(api.Invalid, api.ReasonNotSupported, "work lands here by pull request, and undo would move the target without one",
		"revert its pull request on GitHub; once that is merged, run %s", api.Run("reopen", req.Items[0]).Set("reason", "TEXT"))
}

// A change is one call of [Undo], as a [land.Change].
type change struct {
	req Request
	by  string

	// These are of the latest round.
	v       *backlog.View
	history *history
	items   []*item
	result  *Result
}

func (c *change) git() landing.Worktree { return landing.Worktree(c.v.WS.Repo.Root) }

// Propose implements [land.Change].
func (c *change) Propose(v *backlog.View) (_ *land.Proposal, err error) {
	c.result = newResult(c.req)
	c.v, c.history, err = readHistory(v, c.req.Items)
	if err != nil {
		return nil, err
	}
	err = c.choose()
	for _, it := range c.items {
		c.result.Items = append(c.result.Items, it.describe())
	}
	if err != nil {
		return nil, err
	}
	c.warnOfDependents()
	if len(c.fresh()) == 0 {
		return nil, nil
	}
	tree, err := c.revertCode()
	if err != nil {
		return nil, err
	}
	tree, err = c.editPages(tree)
	if err != nil {
		return nil, err
	}
	return &land.Proposal{Tree: tree, Message: c.message(), About: "the undo of " + plain.Some(idsOf(c.fresh()), 3)}, nil
}

// fresh are the items that no earlier undo has taken back.
func (c *change) fresh() []*item {
	return slices.DeleteFunc(slices.Clone(c.items), func(it *item) bool { return it.undoneIn != nil })
}

// Holds implements [land.Change]: nobody has begun work on one of the items during the check.
func (c *change) Holds(ledger *gitstore.Ledger) bool {
	return !slices.ContainsFunc(c.fresh(), func(it *item) bool {
		now := ledger.Find(c.v.Key(it.index))
		return now != nil && (now.Lease.Live(c.v.WS.Now()) || hasNewWork(now, it.record))
	})
}

// explainFailure words a check that fails without the work.
func (c *change) explainFailure(f *land.CheckFailure) error {
	c.result.Log = f.Log
	c.result.CollidedWith = c.landedSince(nil)
	message := "without " + plain.Some(idsOf(c.fresh()), 3) + " " + f.Error()
	if f.LastLine != "" {
		message += ": " + plain.Clip(f.LastLine, 200)
	}
	way := api.Advise("add a new item that fixes the work")
	if since := c.result.CollidedWith; len(since) > 0 {
		way = api.Advise("later work may need it (%s landed since), so name that work too, or %s", api.Text(plain.Some(since, 10)), way)
	}
	if f.Before {
		message += "; it also fails on " + c.v.Target.Ref + " without this undo"
		way = api.Advise("%s, or undo untested with %s", way, api.Flag("no-check"))
	}
	return api.Fail(api.Refused, api.ReasonCheckFailed, message, "nothing was changed; read the output with %s; %s", api.Run("logs"), way)
}
