package markdown

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"pullwork/markdown/internal/gsd"
	"pullwork/markdown/internal/neutral"
)

// isPhasePlan reports whether a page is a plan in one of GSD's phases.
func (d *Dialect) isPhasePlan(path string) bool { return d.spec.Name == native && gsd.IsPlan(path) }

// SummaryOf returns the path of the file whose presence says that the page at path has
// been carried out, or "" if there is no such thing. Only GSD's plans have one.
func (d *Dialect) SummaryOf(path string) string {
	if d.spec.Name != native {
		return ""
	}
	return gsd.SummaryOf(path)
}

// SummedUpBy is the inverse of [Dialect.SummaryOf].
func (d *Dialect) SummedUpBy(summary string) string {
	if d.spec.Name != native {
		return ""
	}
	return gsd.PlanOf(summary)
}

// TakeSummary gives a plan that states no status the one that follows from its summary:
// done, or blocked if the work was broken off. It reports whether it did.
func (it *Item) TakeSummary(summary *Item) bool {
	if it.StatusText != "" || !neutral.IsStartable(it.Status) || summary.LeftOut == leftEmpty {
		return false
	}
	open := summary.Status != "" && !neutral.IsFinished(summary.Status)
	it.Status = neutral.Done
	if summary.Declared && (open || gsd.SaysUnfinished(summary.StatusText)) {
		it.Status = "blocked"
	}
	it.StatusText = it.Status
	return true
}

// phasePlan reads what GSD means by a plan's keys. Its text states none.
func (r *reading) phasePlan(path, body string) {
	it := &r.item
	it.BlockedBy = gsd.Blockers(path, it.BlockedBy)
	if it.Title == "" {
		it.Title = strings.Clone(gsd.Objective(body))
	}
	// A plan with neither a wave nor depends_on follows the one before it.
	it.Wave = gsd.Number(path)
	if r.has[neutral.KeyBlockedBy] {
		it.Wave = 1
	}
	for _, field := range it.Other {
		if wave, err := strconv.Atoi(field.Values[0]); field.Key == "wave" && err == nil {
			it.Wave = max(wave, 0)
		}
	}
}

// A Listed page is an item with its path from the repository's root.
type Listed struct {
	Path string
	Item *Item
}

// A stage is the plans of one wave of one phase.
type stage struct {
	parent, phase string
	wave          int
}

func (s stage) compare(other stage) int {
	return cmp.Or(strings.Compare(s.parent, other.parent), gsd.ComparePhases(s.phase, other.phase), cmp.Compare(s.wave, other.wave))
}

// OrderPhases takes the pages that can have a summary, and returns by path those that each
// has to wait for because of its place: phases run in order, and so do the waves of one.
func OrderPhases(plans []Listed) map[string][]string {
	stages := map[stage][]Listed{}
	var order []stage
	for _, plan := range plans {
		s := stage{parent: path.Dir(path.Dir(plan.Path)), phase: gsd.Phase(plan.Path), wave: plan.Item.Wave}
		if stages[s] == nil {
			order = append(order, s)
		}
		stages[s] = append(stages[s], plan)
	}
	slices.SortStableFunc(order, stage.compare)

	after := make(map[string][]string, len(plans))
	var awaited []string
	for i, s := range order {
		if i > 0 && order[i-1].parent != s.parent {
			awaited = nil
		}
		var open []string
		for _, plan := range stages[s] {
			if !neutral.IsFinished(plan.Item.Status) {
				after[plan.Path] = awaited
				open = append(open, plan.Path)
			}
		}
		// What waits on these waits on the earlier ones too.
		if len(open) > 0 {
			awaited = open
		}
	}
	return after
}
