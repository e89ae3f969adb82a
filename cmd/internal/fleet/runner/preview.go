package runner

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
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
	preview := &Preview{Limits: f.limits(), Refusals: f.refusals(ctx, ws, commands)}
	if _, err := f.findProgram(); err != nil {
		lacksClient := func(e *api.Error) bool {
			return e.Reason == api.ReasonCommandNotFound && strings.Contains(e.Message, f.Command[0])
		}
		preview.Refusals = append(slices.DeleteFunc(preview.Refusals, lacksClient), api.AsError(err)) // its reviews would say the same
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
