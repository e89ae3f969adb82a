package runner

import (
	"context"
	"time"

	"pullwork/cmd/internal/fleet/notify"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// startNotifier has the command of --notify told of the needs that arise from now on.
func (f *fleet) startNotifier(ctx context.Context, began time.Time) {
	f.notifier = notify.Start(ctx, f.Options, f.Settings.Notify, began, func(text string) { f.Observer.Note("warning", text) })
}

// notifyEnd tells it how the run went. report is nil if the run could not begin, for the reason in err.
func (f *fleet) notifyEnd(ctx context.Context, report *Report, err error) {
	if report == nil {
		if err == nil {
			return // a panic
		}
		f.Settings.Notify = f.notifyLine(ctx)
		f.startNotifier(ctx, time.Now())
		failure := api.AsError(err)
		report = &Report{Error: failure, ExitCode: int(failure.Kind)}
	}
	f.notifier.End(ctx, notify.Ending{
		Stopped: string(report.Stopped), Landed: f.status().Landed, Failed: len(report.Failed), Failure: report.Error, ExitCode: report.ExitCode,
	})
}

// notifyLine is the command for a run that may have failed before it read its settings.
func (f *fleet) notifyLine(ctx context.Context) string {
	var commands workspace.Commands
	_ = f.with(func(ws *workspace.Workspace) (err error) { // without the config there is still the flag
		commands, err = ws.Commands(ctx)
		return err
	})
	for _, change := range f.Flags {
		change(&commands.Fleet)
	}
	return commands.Fleet.Notify
}
