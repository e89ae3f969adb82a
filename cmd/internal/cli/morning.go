package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/cli/tty"
	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/report"
	"pullwork/selection"
)

// shownLanded is how many landed items the report describes, and longestQuote how much of anybody's text it shows.
const (
	shownLanded  = 100
	longestQuote = 600
)

func printReport(p *tty.Printer, r *report.Report) {
	if caveat := r.Caveat(p.Now); caveat != "" {
		p.Out.Line(tty.Bold(caveat))
	}
	p.Out.Line(tty.Bold(headline(r)))
	printNeeds(p, r)
	if r.Stopped != nil {
		p.Paragraph("stopped", r.Stopped.Message)
		printCommand(p, r.Stopped.Hint)
	}
	printLooks(p, r)
	printStopping(p, r.Stopping)
	printLandedItems(p, r)
	printSome(p, "Working", r.Working, func(w report.Working) []tty.Span {
		return []tty.Span{tty.Plain(w.ID), tty.Plain(w.Actor), tty.Dim("for " + api.Span(p.Now.Sub(w.Since).Round(time.Second)))}
	})
	if now := r.Landing; now != nil {
		p.Out.Line(tty.Bold("Landing: "), tty.Plain("the "+now.Step+" is running on "+cmp.Or(plain.Some(now.Items, 5), r.Target)))
	}
	printSome(p, "Waiting", r.Waiting, func(w report.Waiting) []tty.Span { return []tty.Span{tty.Plain(w.ID), tty.Dim(w.Message)} })
	printSome(p, "Filed by agents", r.Created, func(c report.Created) []tty.Span {
		return []tty.Span{tty.Plain(c.ID), tty.Plain(c.Title), tty.Dim(c.By)}
	})
	printSome(p, "Steps up", r.StepsUp, func(step models.Step) []tty.Span {
		return []tty.Span{tty.Plain(step.ID), tty.Plain(step.From + " to " + step.To), tty.Dim(step.Why)}
	})
	printDenied(p, r.Denied)
	printWarnings(p, r)
	printUsage(p, r.Usage)
	printUnfetched(p, r.Unfetched)
}

// headline says "Nothing needs you" only if nothing waits for a person, and nothing deserves a look.
func headline(r *report.Report) string {
	looks := len(r.ToLookAt())
	switch {
	case looks == 0 && len(r.NeedsYou) == 0:
		return "Nothing needs you"
	case looks == 0:
		return fmt.Sprintf("Needs you: %d", len(r.NeedsYou))
	}
	first := "Nothing is waiting for you."
	if len(r.NeedsYou) > 0 {
		first = fmt.Sprintf("Needs you: %d.", len(r.NeedsYou))
	}
	cost := ""
	if r.Usage != nil && r.Usage.CostUSD > 0 {
		cost = " (" + r.Usage.InBrief() + ")"
	}
	verb := "deserve"
	if looks == 1 {
		verb = "deserves"
	}
	return fmt.Sprintf("%s %s landed%s, and %d %s a look.", first, plain.Count(len(r.Landed), "item"), cost, looks, verb)
}

func printNeeds(p *tty.Printer, r *report.Report) {
	for _, need := range r.NeedsYou {
		label := string(need.Kind)
		if need.Kind == report.Unreadable { // the kind also covers uncommitted pages, wrong blockers and outages
			label = "problem"
		}
		message := need.Message
		if need.Kind == report.TargetBroken {
			label = "target"
			message = r.Target + ": " + message
		} else if need.ID != "" {
			message = need.ID + ": " + message
		}
		p.Paragraph(label, message)
		if need.Explanation != "" {
			p.Field("", "Its agent says: "+quote(need.Explanation))
		}
		printCommand(p, need.Show)
		for _, line := range need.Mend {
			printCommand(p, line)
		}
		if !slices.Contains(need.Mend, need.Hint) && need.Hint != need.Show {
			printCommand(p, need.Hint)
		}
	}
}

func printCommand(p *tty.Printer, line string) {
	if line != "" {
		p.Out.Line(tty.Plain(strings.Repeat(" ", tty.FieldIndent)), tty.Bold(line))
	}
}

// printLooks shows each item's findings together, with the agent's reason and who accepted it.
func printLooks(p *tty.Printer, r *report.Report) {
	for _, landed := range r.ToLookAt() {
		explained := false
		label := "look"
		for _, look := range landed.Looks() {
			p.Field(label, look.ID+": "+look.Message+" ("+string(look.Kind)+")")
			label = ""
			explained = explained || look.Explanation != ""
		}
		if explained {
			p.Field("", strings.TrimSpace(quote(landed.Explanation)+" "+acceptance(landed)))
		} else {
			p.Field("", acceptance(landed))
		}
		printCommand(p, landed.ShowCommand())
		printCommand(p, landed.Undo)
	}
}

// acceptance says who let work land with its findings, if anybody did.
func acceptance(l report.Landed) string {
	switch {
	case l.OverriddenBy != "":
		return l.OverriddenBy + " had it land."
	case l.Review != nil && l.Review.Verdict == selection.Approved:
		return "The reviewer agreed."
	}
	return ""
}

func printLandedItems(p *tty.Printer, r *report.Report) {
	if len(r.Landed) == 0 {
		return
	}
	p.Out.Line(tty.Bold(fmt.Sprintf("Landed on %s since %s: %d", r.Target, api.Clock(r.Since, p.Now), len(r.Landed))))
	for _, l := range r.Landed[:min(len(r.Landed), shownLanded)] {
		p.Table([][]tty.Span{{tty.Plain("  " + l.ID), tty.Dim(short(l.Commit)), tty.Plain(l.Title)}})
		if l.Summary != "" {
			p.Hanging(tty.Plain("    "), oneLine(l.Summary))
		}
		if l.Commit != "" {
			p.Out.Line(tty.Dim("    " + figures(l)))
		}
	}
	if len(r.Landed) > shownLanded {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists all", len(r.Landed)-shownLanded)))
	}
}

// figures are a landed item's size, attempts, model, verdict and cost.
func figures(l report.Landed) string {
	parts := []string{fmt.Sprintf("%s (+%d -%d)", plain.Count(len(l.Files), "file"), l.Added, l.Removed), plain.Count(l.Attempts, "attempt")}
	if l.Model != "" {
		parts = append(parts, "done by "+l.Model)
	}
	switch {
	case l.Review == nil:
		parts = append(parts, "not reviewed")
	case l.Review.Model == "":
		parts = append(parts, string(l.Review.Verdict)+" by "+l.Review.By)
	default:
		parts = append(parts, string(l.Review.Verdict)+" by "+l.Review.By+" ("+l.Review.Model+")")
	}
	if l.Usage != nil && l.Usage.InputTokens > 0 {
		parts = append(parts, l.Usage.InBrief())
	}
	return strings.Join(parts, ", ")
}

func printWarnings(p *tty.Printer, r *report.Report) {
	const few = 20
	if len(r.Warnings) == 0 {
		return
	}
	p.Out.Line(tty.Bold(fmt.Sprintf("Warnings: %d", len(r.Warnings))))
	for _, warning := range r.Warnings[:min(len(r.Warnings), few)] {
		p.Hanging(tty.Plain("  "), warning.Message)
	}
	if len(r.Warnings) > few {
		p.Out.Line(tty.Dim(fmt.Sprintf("  and %d more; --json lists all", len(r.Warnings)-few)))
	}
}

func oneLine(text string) string {
	return plain.Clip(strings.Join(strings.Fields(text), " "), longestQuote)
}

func quote(text string) string { return `"` + oneLine(text) + `"` }
