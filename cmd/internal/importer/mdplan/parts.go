package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

// findBareParts makes one item of each phase that has no tasks in it, and of the
// numbered headings that stand in for tasks.
func (h *headings) findBareParts() {
	words := h.stageWords()
	chosen := map[string]*outline.Section{}
	for _, s := range h.all {
		own := h.of[s]
		if !isStage(own) || h.above(s, isTask) != nil {
			continue
		}
		if outer := h.above(s, isStage); outer != nil && h.of[outer].lead.Word != own.lead.Word {
			own.task = words[h.of[outer].lead.Word] && h.of[outer].boxes == 0 && !h.hasTaskBelow(s)
			continue
		}
		// A plan may go through its phases twice. The fuller telling is the work.
		if other := chosen[own.lead.Key()]; words[own.lead.Word] && (other == nil || h.weight(s) > h.weight(other)) {
			chosen[own.lead.Key()] = s
		}
	}
	for _, s := range chosen {
		h.findNumberedTasks(s, true)
		h.of[s].task = h.of[s].boxes == 0 && !h.hasTaskBelow(s)
	}
	if len(chosen) > 0 || h.anyTask || h.hasListedWork() {
		return
	}
	// The lowest such heading is the nearest to the work: "Steps" under "Plan".
	for _, s := range slices.Backward(h.all) {
		if h.of[s].boxes == 0 && workName().MatchString(s.Heading.Text) && h.findNumberedTasks(s, false) {
			return
		}
	}
}

// stageWords returns the words of the phases that are the plan's work: those that have tasks in
// them or, if the plan has its tasks nowhere else, the first.
func (h *headings) stageWords() map[string]bool {
	words := map[string]bool{}
	for _, s := range h.all {
		if own := h.of[s]; isStage(own) && (own.boxes > 0 || h.hasTaskBelow(s)) {
			words[own.lead.Word] = true
		}
	}
	first := slices.IndexFunc(h.all, func(s *outline.Section) bool { return isStage(h.of[s]) })
	// A plan may describe its features, and then say in phases how to build them.
	if phase := slices.IndexFunc(h.all, h.isPhaseOfWork); first >= 0 && h.of[h.all[first]].lead.Word == "feature" && phase >= 0 {
		first = phase
	}
	if len(words) == 0 && first >= 0 && !h.anyTask && !h.hasListedWork() {
		words[h.of[h.all[first]].lead.Word] = true
	}
	return words
}

var scheduleName = plan.Pattern(`(?i)\b(?:order|timeline|schedule|sequence|priorit)`)

// isPhaseOfWork reports whether s is a phase, and not one of a schedule that only points to work.
func (h *headings) isPhaseOfWork(s *outline.Section) bool {
	return h.of[s].lead.Word == "phase" && !scheduleName().MatchString(s.Parent.Heading.Text)
}

// hasListedWork reports whether the plan has checkboxes under a heading or a label such as "Tasks", or more with ids than it has phases.
func (h *headings) hasListedWork() bool {
	return h.of[h.all[0]].labelled > h.stages() || slices.ContainsFunc(h.all, func(s *outline.Section) bool {
		listed := slices.ContainsFunc(s.Lines, func(l outline.Line) bool {
			box, found := outline.BoxOf(l)
			lead, _ := tasktree.LeadOf(box.Text)
			return found && lead.Role != tasktree.Stage
		})
		labelled := listed && slices.ContainsFunc(s.Lines, func(l outline.Line) bool { return tasksLabel().MatchString(l.Text) })
		return listed && !h.of[s].aboutTasks && s.Level > 1 && (labelled || workName().MatchString(s.Heading.Text))
	})
}

func (h *headings) weight(s *outline.Section) int {
	const ofATask = 1 << 20
	if h.of[s].boxes > 0 || h.hasTaskBelow(s) {
		return ofATask
	}
	return len(s.Whole())
}

// findNumberedTasks makes tasks of the headings such as "2.1 Store" right below s, unless
// they are the chapters of a document. In a phase, their checkboxes are their steps.
func (h *headings) findNumberedTasks(s *outline.Section, inStage bool) (found bool) {
	var numbered []*outline.Section
	boxes := 0
	for _, child := range s.Children {
		if own := h.of[child]; own.lead.Role == tasktree.Counted && (own.lead.Word == "" || inStage && strings.Contains(own.lead.Number, ".")) {
			if chapterName().MatchString(own.title) {
				return false
			}
			numbered = append(numbered, child)
			boxes += own.boxes
		}
	}
	if own := h.of[s]; own.labelled > 0 || own.boxes > boxes || h.hasTaskBelow(s) || !inStage && len(numbered) < 2 {
		return false
	}
	for _, child := range numbered {
		h.of[child].task = true
	}
	return numbered != nil
}

// areAllPartsItems reports whether the plan has several headings that are items, and no phase has checkboxes that are.
func (h *headings) areAllPartsItems() bool {
	items := 0
	for s, own := range h.of {
		if own.task {
			items++
		} else if isStage(own) && own.boxes > 0 && !h.hasTaskBelow(s) {
			return false
		}
	}
	return items > 1
}
