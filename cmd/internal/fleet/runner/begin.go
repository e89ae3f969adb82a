package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/lineage"
	"pullwork/cmd/internal/work/workspace"
)

// seemsAliveFor is how long a run that was killed may seem to live. A child that it had just forked
// has its locks until that has started its own program.
const seemsAliveFor = 500 * time.Millisecond

// begin refuses a run that could not work, ends the leases that killed runs left, and makes the jobs.
func (f *fleet) begin(ctx context.Context, ws *workspace.Workspace) error {
	f.boardIsFetched = ws.ExpireBoard(ctx)
	commands, err := f.settle(ctx, ws)
	if err != nil {
		return err
	}
	if refusals := f.refusals(ctx, ws, commands); len(refusals) > 0 {
		return refusals[0]
	}
	if err := confine.MakeWritable(ws, f.Settings); err != nil {
		return err
	}
	if f.Land != nil {
		slots.ForgetEndedRuns(ws.Repo)
		run, item := f.limits().Sentences()
		f.Observer.Note("limits", run+"; "+item)
	}
	if len(f.Settings.Models) > 0 {
		f.Observer.Note("models", strings.Join(f.Settings.Models, ", then "))
	}
	if err := f.warnOfNamed(ctx, ws); err != nil {
		return err
	}
	if f.Loop {
		f.lineage = &lineage.Tracker{InWorktrees: f.Request.Worktree, Named: f.Request.IDs}
		slots.ForgetRemainders(ws.Repo)
		f.Line = secrets.Hide(ctx, ws, f.Line)
	}
	f.report.Began = ws.Now().Truncate(time.Second)
	f.recoverDead(ctx, ws)
	if len(slots.Attempts(ws.Repo)) > 0 {
		time.Sleep(seemsAliveFor)
		f.recoverDead(ctx, ws)
	}
	f.recoverStrays(ctx, ws)
	if f.Land != nil { // only now, since a killed run's leases are no items that its starter holds
		if err := f.Land.BeginRun(ctx, ws); err != nil {
			return err
		}
	}
	if err := f.makeJobs(ctx, ws); err != nil {
		return err
	}
	f.startTiming(ws)
	return nil
}

// refusals are all the reasons for which the run cannot begin. It changes nothing on disk.
func (f *fleet) refusals(ctx context.Context, ws *workspace.Workspace, commands workspace.Commands) []*api.Error {
	errs := []error{f.checkSandbox(ctx, ws), f.checkMeasurable(commands), f.checkAllowed()}
	errs = append(errs, api.CheckLine("the notify command", f.Settings.Notify))
	if f.Land != nil {
		byPull, err := land.Ready(ctx, ws, *f.Land)
		errs = append(errs, err)
		if byPull {
			f.Stack = 0 // a pull request would show its blockers' work as its own
		}
	}
	refusals := []*api.Error{}
	for _, err := range errs {
		if err != nil {
			refusals = append(refusals, api.AsError(err))
		}
	}
	return refusals
}

func (f *fleet) makeJobs(ctx context.Context, ws *workspace.Workspace) (err error) {
	actors := []string{f.Options.Actor}
	if f.Jobs > 0 {
		actors, err = ws.FleetActors(ctx, f.Jobs)
		if err != nil {
			return err
		}
	} else if who, err := ws.Identity(ctx); err == nil { // otherwise the pass says so
		actors[0] = who.Actor
	}
	for _, actor := range actors {
		slot, err := slots.Take(ws.Repo)
		if err != nil {
			return err
		}
		f.jobs = append(f.jobs, &job{actor: actor, slot: slot})
	}
	return nil
}

func (f *fleet) recoverDead(ctx context.Context, ws *workspace.Workspace) {
	if err := lease.RecoverDead(ctx, ws); err != nil && ctx.Err() == nil {
		f.Observer.Note("warning", "the leases of a killed run could not be ended, and will expire by themselves: "+api.AsError(err).Error())
	}
}

// settle works out the run's rules, from its flags and the config. It reads that once, so that no agent can change its own bounds.
// Only [attempt.rights] follow the config.
func (f *fleet) settle(ctx context.Context, ws *workspace.Workspace) (workspace.Commands, error) {
	commands, err := ws.Commands(ctx)
	if err != nil {
		return commands, err
	}
	f.Settings = commands.Fleet
	f.Settings.Models = nil
	for _, change := range f.Flags {
		change(&f.Settings)
	}
	flagged := f.Settings.Models != nil
	if !flagged {
		f.Settings.Models = commands.Fleet.Models
	}
	// Its set-ups, landings and reviews are confined as its agents are.
	f.Options.Sandbox = new(f.Settings.Sandbox)
	ws.Options.Sandbox = f.Options.Sandbox
	f.rules = f.Plan.rules(time.Now())
	if err := f.settleModels(ws, flagged); err != nil {
		return commands, err
	}
	return commands, f.settleItems(ctx, ws)
}

// settleItems narrows a loop to the items that it names, with their children. Its landings also take the finished work that those wait for.
func (f *fleet) settleItems(ctx context.Context, ws *workspace.Workspace) error {
	if !f.Loop || len(f.Request.Items) == 0 {
		return nil
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return err
	}
	for _, name := range f.Request.Items {
		i, err := v.Find(name)
		if err != nil {
			return err
		}
		f.Request.IDs = append(f.Request.IDs, strings.Clone(v.ID(i)))
	}
	f.Request.Items = nil
	if f.Land == nil {
		return nil
	}
	for _, i := range v.WithDescendants(f.Request.IDs) {
		for _, needed := range append(v.Graph.Prerequisites(i), i) {
			f.Land.Only = append(f.Land.Only, v.Key(needed).Item)
		}
	}
	slices.Sort(f.Land.Only)
	f.Land.Only = slices.Compact(f.Land.Only)
	return nil
}

// warnOfNamed says which of the items that were named the run will not finish. The report may not list them.
func (f *fleet) warnOfNamed(ctx context.Context, ws *workspace.Workspace) error {
	if f.Land == nil || len(f.Request.IDs) == 0 {
		return nil
	}
	forecast, err := f.forecast(ctx, ws)
	if err != nil {
		return err
	}
	for _, skip := range forecast.Left {
		f.Observer.Note("warning", skip.ID+" was named, but the run will not work on it: "+skip.Message)
	}
	return nil
}
