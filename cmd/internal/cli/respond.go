package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// An output is where a run of the program prints, and in which form.
type output struct {
	stdout, stderr io.Writer
	json           bool
}

// printer starts the output about an answer. ws may be nil.
func (o *output) printer(ws *workspace.Workspace) *tty.Printer {
	p := tty.NewPrinter(o.stdout, o.stderr)
	if ws != nil {
		p.Root = ws.Root()
		p.Now = ws.Now()
	}
	return p
}

// writeJSON prints value on one line. Its type parameter is how the surface tests
// learn what a command can print.
func writeJSON[T any](o *output, value T) error { return tty.WriteJSON(o.stdout, value) }

// exitWith ends a command whose result, already printed, carries a failure.
func (o *output) exitWith(failure *api.Error) error {
	if failure == nil {
		return nil
	}
	if !o.json {
		o.fail(failure)
	}
	return exitCode(failure.Kind)
}

// fail reports a failure and returns its exit code.
func (o *output) fail(failure *api.Error) int {
	if o.json {
		_ = writeJSON(o, failure) // there is nowhere left to report to
		return int(failure.Kind)
	}
	p := o.printer(nil)
	p.Remark(tty.Red, "error", failure.Error())
	if failure.Hint != nil {
		p.Remark(tty.Dim, "hint", failure.Hint.String())
	}
	_ = p.Flush()
	return int(failure.Kind)
}

// aside prints progress. Failing to must not stop the work.
func (o *output) aside(write func(*tty.Printer)) {
	p := o.printer(nil)
	write(p)
	_ = p.Flush()
}

// announce says what is about to be run, or waited for.
func (o *output) announce(label, text string) {
	o.aside(func(p *tty.Printer) { p.Remark(tty.Dim, label, text) })
}

// warnOfTrouble reports on stderr what went wrong in a server that goes on.
func (o *output) warnOfTrouble(err error) {
	p := o.printer(nil)
	p.Remark(tty.Yellow, "warning", err.Error())
	_ = p.Flush() // there is nowhere left to report to
}

// respond makes one call of package work and prints its result: as JSON, or with
// show. It returns the result, for a command whose exit code depends on it.
func respond[T any](
	out *output, options workspace.Options, cmd *cobra.Command, call func(context.Context, *workspace.Workspace) (T, error), show func(*tty.Printer, T),
) (result T, err error) {
	options.Live = true
	ws, err := workspace.Open(options)
	if err != nil {
		return result, err
	}
	done := tty.ShowProgress(out.stderr, cmd.Name())
	result, err = call(cmd.Context(), ws)
	ws.Close()
	done()
	p := out.printer(ws)
	p.Warn(ws.Notices())
	if err == nil && out.json {
		err = writeJSON(out, result)
	} else if err == nil {
		show(p, result)
	}
	return result, cmp.Or(err, p.Flush())
}

// answer is respond for a command that succeeds if its call does.
func answer[T any](a *app, cmd *cobra.Command, call func(context.Context, *workspace.Workspace) (T, error), show func(*tty.Printer, T)) error {
	_, err := respond(a.out, a.options, cmd, call, show)
	return err
}
