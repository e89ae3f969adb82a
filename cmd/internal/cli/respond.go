package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// respond makes one call of package work and prints its result: as JSON, or with
// show. It returns the result, for a command whose exit code depends on it.
func respond[T any](
	a *app, cmd *cobra.Command, call func(context.Context, *workspace.Workspace) (T, error), show func(*tty.Printer, T),
) (result T, err error) {
	options := a.options
	options.Live = true
	ws, err := workspace.Open(options)
	if err != nil {
		return result, err
	}
	done := tty.ShowProgress(a.stderr, cmd.Name())
	result, err = call(cmd.Context(), ws)
	ws.Close()
	done()
	p := a.printer(ws)
	p.Warn(ws.Notices())
	if err == nil && a.json {
		err = writeJSON(a, result)
	} else if err == nil {
		show(p, result)
	}
	return result, cmp.Or(err, p.Flush())
}

// answer is respond for a command that succeeds if its call does.
func answer[T any](a *app, cmd *cobra.Command, call func(context.Context, *workspace.Workspace) (T, error), show func(*tty.Printer, T)) error {
	_, err := respond(a, cmd, call, show)
	return err
}

// exitWith ends a command whose result, already printed, carries a failure.
func (a *app) exitWith(failure *api.Error) error {
	if failure == nil {
		return nil
	}
	if !a.json {
		a.fail(failure)
	}
	return exitCode(failure.Kind)
}

// fail reports a failure and returns its exit code.
func (a *app) fail(failure *api.Error) int {
	if a.json {
		_ = writeJSON(a, failure) // there is nowhere left to report to
		return int(failure.Kind)
	}
	p := a.printer(nil)
	p.Remark(tty.Red, "error", failure.Error())
	if failure.Hint != nil {
		p.Remark(tty.Dim, "hint", failure.Hint.String())
	}
	_ = p.Flush()
	return int(failure.Kind)
}

// writeJSON prints value on one line. Its type parameter is how the surface tests
// learn what a command can print.
func writeJSON[T any](a *app, value T) error { return tty.WriteJSON(a.stdout, value) }

// printer starts the output about an answer. ws may be nil.
func (a *app) printer(ws *workspace.Workspace) *tty.Printer {
	p := tty.NewPrinter(a.stdout, a.stderr)
	if ws != nil {
		p.Root = ws.Root()
		p.Now = ws.Now()
	}
	return p
}
