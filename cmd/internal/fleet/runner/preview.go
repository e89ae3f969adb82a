package runner

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/workspace"
)

// A Preview is what a run that lands would do.
type Preview struct {
	// Selection is its first pass.
	*api.Selection
	*pick.Forecast
	Limits Limits `json:"limits"`
	// Refusals are why the run would not begin.
	Refusals []*api.Error `json:"refusals"`
}

// Foresee previews a plan that lands. It starts and claims nothing.
func Foresee(ctx context.Context, ws *workspace.Workspace, plan Plan) (*Preview, error) {
	f := &fleet{Plan: plan}
	commands, err := f.settle(ctx, ws)
	if err != nil {
		return nil, err
	}
	preview := &Preview{Limits: f.limits(), Refusals: []*api.Error{}}
	_, missing := f.findProgram()
	_, unready := land.Ready(ctx, ws, *f.Land)
	for _, err := range []error{missing, unready, f.checkMeasurable(commands), f.checkSandbox(ctx, ws)} {
		if err != nil {
			preview.Refusals = append(preview.Refusals, api.AsError(err))
		}
	}
	preview.Selection, err = pick.Next(ctx, ws, f.Request)
	if err != nil {
		return nil, err
	}
	preview.Forecast, err = f.forecast(ctx, ws)
	return preview, err
}

// forecast sees the board as the run's jobs will, which have names of their own.
func (f *fleet) forecast(ctx context.Context, ws *workspace.Workspace) (*pick.Forecast, error) {
	actors, err := ws.FleetActors(ctx, 1)
	if err != nil {
		return nil, err
	}
	options := ws.Options
	options.Actor = actors[0]
	asJob, err := workspace.Open(options)
	if err != nil {
		return nil, err
	}
	defer asJob.Close()
	v, err := backlog.Read(ctx, asJob)
	if err != nil {
		return nil, err
	}
	return pick.ForecastRun(v, f.Request)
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
	items, err := v.FindWithDescendants(f.Request.Items)
	if err != nil {
		return err
	}
	f.Request.Items = nil
	f.Request.IDs = v.IDs(items)
	if f.Land == nil {
		return nil
	}
	for _, i := range items {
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
		f.Observer.Note("warning", skip.ID+" was named, but will be left: "+skip.Message)
	}
	return nil
}
