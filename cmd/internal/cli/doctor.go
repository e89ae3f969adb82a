package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/setup/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:     "doctor",
		GroupID: groupSetup,
		Short:   "Check the config, the board, the leases and the hooks",
		Long: "Check the config, the shared state, the board, the leases, the hooks and the\n" +
			"repository, and give the fix for each finding. It exits 3 while an error remains,\n" +
			"and 0 if there are only warnings.",
		Example: "  git pull-work doctor\n  git pull-work doctor --repair",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := a.showProgress(cmd.Name())
			result, err := doctor.Diagnose(cmd.Context(), a.options, repair)
			done()
			if err != nil {
				return err
			}
			if a.json {
				err = writeJSON(a, result)
			} else {
				p := a.printer(nil)
				printDiagnosis(p, result)
				err = p.flush()
			}
			if err != nil {
				return err
			}
			return a.exitWith(result.Error)
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "set damaged files aside, restore links, and drop orphaned leases that left no work")
	return cmd
}

func printDiagnosis(p *printer, r *doctor.Diagnosis) {
	if len(r.Findings) == 0 {
		p.say("Nothing is wrong.")
	}
	for _, f := range r.Findings {
		lead := span{yellow, pad(string(f.Severity), 12)}
		label := "fix"
		if f.Repaired {
			lead = span{green, pad("repaired", 12)}
			label = "done"
		} else if f.Severity == doctor.Blocking {
			lead.style = red
		}
		p.hanging(&p.out, lead, f.Message)
		// A fix has a command in it, so it is never wrapped.
		p.out.line(span{dim, "  " + pad(label, 10)}, span{text: f.Fix})
	}
	p.hanging(&p.out, span{dim, pad("checked", 12)}, strings.Join(r.Checked, ", "))
	if len(r.Skipped) > 0 {
		p.hanging(&p.out, span{dim, pad("not checked", 12)}, strings.Join(r.Skipped, ", ")+", until the errors above are put right")
	}
}
