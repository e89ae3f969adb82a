package editor

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/markdown"
	"pullwork/selection"
)

// A Severity says how much a Diagnostic matters.
type Severity int

// The severities, the worst first.
const (
	Broken Severity = iota + 1
	Doubtful
	Notable
	Incidental
)

// A Diagnostic is something about a page that whoever edits it should know.
type Diagnostic struct {
	// Span with an End of zero stands for its whole line.
	Span     markdown.Span
	Severity Severity
	Reason   api.Reason
	Message  string
}

// Diagnose checks the buffer's text against the board, the leases and the target.
func (b *Buffer) Diagnose() []Diagnostic {
	v := b.view
	page := b.view.Page(b.index)
	found := b.holders()
	if b.behind {
		found = append(found, Diagnostic{firstLine, Notable, api.ReasonPageBehind, v.Target.Ref + " has a newer version of this page"})
	}
	if page.Problem != nil {
		return append(found, Diagnostic{markdown.Span{Line: page.Problem.Line}, Broken, api.ReasonPageUnreadable, page.Problem.Message})
	}
	for _, check := range []struct {
		why selection.WhyNot
		key string
	}{{selection.UnknownStatus, "status"}, {selection.DuplicateID, "id"}} {
		if slices.Contains(v.Graph.WhyNot(b.index), check.why) {
			found = append(found, Diagnostic{b.spanOf(check.key), Broken, api.Reason(check.why), backlog.ExplainOne(v, b.index, check.why)})
		}
	}
	return slices.Concat(found, b.danglingLinks(), b.cycles(), b.planDiagnostics())
}

// firstLine is where a finding about the whole page goes.
var firstLine = markdown.Span{Line: 1}

func (b *Buffer) spanOf(key string) markdown.Span {
	if span, ok := b.dialect.Locate(b.text, key, ""); ok {
		return span
	}
	return firstLine
}

// holders gives a lease's end as a time of day only, since a finding stays on
// the screen until something changes.
func (b *Buffer) holders() []Diagnostic {
	v := b.view
	item := &b.view.Page(b.index).Item
	var found []Diagnostic
	if record := v.Records[b.index]; record != nil && record.Lease.Live(v.Now) {
		lease := record.Lease
		until := " until " + api.Clock(lease.ExpiresAt, v.Now)
		if lease.Actor == v.Caller {
			found = append(found, Diagnostic{firstLine, Incidental, api.ReasonMine, "claimed by you (" + lease.Actor + ")" + until})
		} else {
			found = append(found, Diagnostic{firstLine, Doubtful, api.ReasonClaimed, "claimed by " + lease.Actor + until})
		}
	}
	if v.Now.Before(item.ClaimedUntil) && !v.WS.Policy.Same(v.Caller, item.ClaimedBy) {
		found = append(found, Diagnostic{b.spanOf("claimed_by"), Doubtful, api.ReasonBoardClaim, "claimed on the board by " + item.ClaimedBy})
	}
	if merge := v.State(b.index).Awaiting; merge != nil && !v.Status(b.index).Finished() {
		found = append(found, Diagnostic{firstLine, Notable, api.Reason(lease.AwaitingMerge), "finished by " + merge.Actor + ", and awaits its merge"})
	}
	return found
}

func (b *Buffer) danglingLinks() []Diagnostic {
	var found []Diagnostic
	for _, link := range b.links {
		if !link.Kind.InFrontMatter() || len(b.resolve(link)) > 0 {
			continue
		}
		// Only an unknown blocker keeps the item from being ready.
		finding := Diagnostic{link.Span, Doubtful, api.ReasonUnknownItem, "no item is named " + link.Target}
		if link.Kind == markdown.BlockedByLink {
			finding.Severity = Broken
			finding.Reason = api.Reason(selection.UnknownBlocker)
		}
		if near := b.view.NearestID(link.Target); near != "" && near != b.view.ID(b.index) {
			finding.Message += "; did you mean " + near + "?"
		}
		found = append(found, finding)
	}
	return found
}

// cycles marks the links that close a cycle or, if other pages' links make it, the page.
func (b *Buffer) cycles() []Diagnostic {
	v := b.view
	if !v.InCycle(b.index) {
		return nil
	}
	reaches := func(from, to int) bool { return from == to || slices.Contains(v.Graph.Prerequisites(from), to) }
	for _, closes := range []func(markdown.LinkKind, int) bool{
		func(kind markdown.LinkKind, i int) bool {
			return kind == markdown.BlockedByLink && reaches(i, b.index) || kind == markdown.BlocksLink && reaches(b.index, i)
		},
		func(markdown.LinkKind, int) bool { return true }, // a cycle through parents
	} {
		var found []Diagnostic
		for _, link := range b.links {
			if link.Kind.InFrontMatter() && slices.ContainsFunc(b.resolve(link), func(i int) bool { return v.InCycle(i) && closes(link.Kind, i) }) {
				found = append(found, Diagnostic{link.Span, Broken, api.Reason(selection.Cycle), v.ID(b.index) + " waits on itself through " + link.Target})
			}
		}
		if found != nil {
			return found
		}
	}
	return []Diagnostic{{firstLine, Broken, api.Reason(selection.Cycle), backlog.ExplainOne(v, b.index, selection.Cycle)}}
}

func (b *Buffer) planDiagnostics() []Diagnostic {
	v := b.view
	if v.Page(b.index).Item.BaseSHA == "" || v.Status(b.index).Finished() {
		return nil
	}
	span := b.spanOf("planned_base_sha")
	switch j := v.Judge(b.index); j.Classification {
	case selection.Stale:
		return []Diagnostic{{span, Doubtful, api.Reason(selection.Stale), "the plan is stale: " + j.Why + "; review it, then run " + api.Run("replan", v.ID(b.index)).String()}}
	case selection.NotVerified:
		return []Diagnostic{{span, Notable, api.Reason(selection.NotVerified), "the plan cannot be checked: " + j.Why}}
	default:
		return nil
	}
}
