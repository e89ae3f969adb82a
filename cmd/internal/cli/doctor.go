package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/cmdline"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/setup/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Look for problems in the set-up, and say how to fix them",
		Long: "Check the config, the tool's stored state, the board, the leases, the hooks and\n" +
			"the repository, and say how to fix each problem. It exits 3 if there is an\n" +
			"error, and 0 if there are only warnings.",
		Example: "  git pull-work doctor\n  git pull-work doctor --repair",
		Args:    cmdline.Arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := tty.ShowProgress(a.out.stderr, cmd.Name())
			result, err := doctor.Diagnose(cmd.Context(), a.options, repair)
			done()
			if err != nil {
				return err
			}
			if a.out.json {
				err = writeJSON(a.out, result)
			} else {
				p := a.out.printer(nil)
				printDiagnosis(p, result)
				err = p.Flush()
			}
			if err != nil {
				return err
			}
			return a.out.exitWith(result.Error)
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "apply the safe fixes: move damaged files aside, restore links, and drop leftover leases that have no work")
	return cmd
}

func printDiagnosis(p *tty.Printer, r *doctor.Diagnosis) {
	if len(r.Findings) == 0 {
		p.Say("Nothing is wrong.")
	}
	for _, f := range r.Findings {
		lead := tty.Yellow(tty.Pad(string(f.Severity), 12))
		label := "fix"
		if f.Repaired {
			lead = tty.Green(tty.Pad("repaired", 12))
			label = "done"
		} else if f.Severity == doctor.Blocking {
			lead = tty.Red(lead.Text)
		}
		p.Hanging(lead, f.Message)
		// A fix has a command in it, so it is never wrapped.
		p.Out.Line(tty.Dim("  "+tty.Pad(label, 10)), tty.Plain(f.Fix))
	}
	p.Hanging(tty.Dim(tty.Pad("checked", 12)), strings.Join(r.Checked, ", "))
	if len(r.Skipped) > 0 {
		p.Hanging(tty.Dim(tty.Pad("not checked", 12)), strings.Join(r.Skipped, ", ")+", until the errors above are fixed")
	}
}
