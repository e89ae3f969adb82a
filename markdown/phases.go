package markdown

import (
	"cmp"
	"embed"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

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
// done, or blocked if the work was broken off or failed its check. It reports whether it did.
func (it *Item) TakeSummary(summary *Item) bool {
	unbegun := neutral.IsStartable(it.Status) || it.Status == neutral.Backlog
	if it.StatusText != "" || !unbegun || summary.LeftOut == leftEmpty {
		return false
	}
	open := summary.Status != "" && !neutral.IsFinished(summary.Status)
	it.Status = neutral.Done
	if summary.FailedCheck || summary.Declared && (open || gsd.SaysUnfinished(summary.StatusText)) {
		it.Status = "blocked"
	}
	it.StatusText = it.Status
	return true
}

// SummaryFinishes reports whether the content of one of GSD's summaries says that its plan is done.
func SummaryFinishes(summary []byte) bool {
	it, _ := phasesDialect().Parse(".planning/phases/01/01-01-SUMMARY.md", summary) // one that is broken still counts
	plan := Item{Status: neutral.Todo}
	plan.TakeSummary(&it)
	return plan.Status == neutral.Done
}

var phasesDialect = sync.OnceValue(func() *Dialect {
	d, _ := Detect(embed.FS{}, Options{Board: ".planning/phases"}) // an empty tree has nothing to refuse
	return d
})

// phasePlan reads what GSD means by a plan's keys. Its text states none.
func (r *reading) phasePlan(path, body string) {
	it := &r.item
	it.BlockedBy = gsd.Blockers(path, it.BlockedBy)
	needsPerson := r.says("autonomous", "false")
	if !r.has[neutral.KeyStatus] && (needsPerson || gsd.IsForLater(gsd.Phase(path))) {
		it.Status = neutral.Backlog
	}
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
		if gsd.IsForLater(s.phase) {
			s.parent = path.Dir(plan.Path) // each idea stands alone
		}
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

// AwaitPlanning takes the same pages as [OrderPhases], and returns by path the number of an earlier phase
// that has no plans yet. root is the working tree. A phase that finished work has gone past holds nothing back.
func (d *Dialect) AwaitPlanning(root fs.FS, plans []Listed) map[string]string {
	byParent := map[string][]Listed{}
	for _, plan := range plans {
		// A board that is one phase does not see the plans of the others.
		parent := path.Dir(path.Dir(plan.Path))
		if path.Base(parent) == "phases" && len(parent) >= len(d.Dir()) && !gsd.IsForLater(gsd.Phase(plan.Path)) {
			byParent[parent] = append(byParent[parent], plan)
		}
	}
	awaited := map[string]string{}
	for parent, plans := range byParent {
		var planned []string
		reached := "0"
		for _, plan := range plans {
			phase := gsd.Phase(plan.Path)
			planned = append(planned, phase)
			if plan.Item.Status == neutral.Done && phase != reached && gsd.ComparePhases(phase, reached) > 0 {
				reached = phase
			}
		}
		open := gsd.OpenPhases(root, parent, slices.Compact(planned))
		first := slices.IndexFunc(open, func(phase string) bool { return gsd.ComparePhases(phase, reached) >= 0 })
		for _, plan := range plans {
			if first >= 0 && !neutral.IsFinished(plan.Item.Status) && gsd.ComparePhases(open[first], gsd.Phase(plan.Path)) < 0 {
				awaited[plan.Path] = open[first]
			}
		}
	}
	return awaited
}
