package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pullwork/cmd/internal/cli/console"
	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// shownWaves and shownInWave bound the preview of a large board.
const shownWaves, shownInWave = 30, 40

// preview is run --land --dry-run. It fails as the run's first pass would, unless it was given items or has something else to do.
func (r *runAction) preview(cmd *cobra.Command) error {
	plan := r.plan
	plan.Options.Quiet = true
	screen := console.New(&plan, console.Options{})
	defer screen.Close()
	plan.Observer = screen
	preview, err := respond(r.out, plan.Options, cmd, func(ctx context.Context, ws *workspace.Workspace) (*runner.Preview, error) {
		return runner.Foresee(ctx, ws, plan)
	}, printPreview)
	if err != nil || len(preview.Waves)+len(preview.Landing)+len(plan.Request.Items) > 0 {
		return err
	}
	return r.out.exitWith(preview.Err())
}

// printWaves prints the first few. An item that is alone in its wave gets its title, if there is one.
func printWaves(p *tty.Printer, waves [][]string, few int, titles map[string]string) {
	for at, wave := range waves[:min(len(waves), few)] {
		text := plain.Some(wave, shownInWave)
		if len(wave) == 1 && titles[wave[0]] != "" {
			text += ": " + plain.Clip(titles[wave[0]], 60)
		}
		p.Paragraph(fmt.Sprintf("wave %d", at+1), text)
	}
	printRest(p, len(waves)-few)
}

func printRest(p *tty.Printer, count int) {
	if count > 0 {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists all", count)))
	}
}

func printPreview(p *tty.Printer, r *runner.Preview) {
	started := 0
	for _, wave := range r.Waves {
		started += len(wave)
	}
	p.Out.Line(tty.Bold(fmt.Sprintf("Would work on %s in %s, with %s, and leave %d",
		plain.Count(started, "item"), plain.Count(len(r.Waves), "wave"), plain.Count(r.Limits.Jobs, "job"), len(r.Left))))
	if len(r.Landing) > 0 {
		p.Paragraph("land", plain.Some(r.Landing, shownInWave))
	}
	printWaves(p, r.Waves, shownWaves, nil)
	run, item := r.Limits.Sentences()
	p.Paragraph("limits", run)
	p.Paragraph("", item)
	if len(r.Limits.Models) > 0 {
		p.Paragraph("models", strings.Join(r.Limits.Models, ", then "))
	}
	printSome(p, "Left", r.Left, func(skip api.Skip) []tty.Span { return []tty.Span{tty.Plain(skip.ID), tty.Dim(skip.Message)} })
	if len(r.Refusals) > 0 {
		p.Out.Line(tty.Red("The run would not begin:"))
	}
	for _, refusal := range r.Refusals {
		p.Hanging(tty.Plain("  "), strings.TrimSuffix(refusal.Error()+"; "+refusal.Hint.String(), "; "))
	}
}
