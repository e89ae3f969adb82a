package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

var (
	criteriaName = plan.Pattern(`(?i)^[^\pL]*(?:(?:\pL+ ){0,3}criteri(?:a|on)(?: \pL+)?|acceptance(?: tests?| checks?)?|success(?: metrics)?|definition of done|dod|done when|` +
		`验收标准|驗收標準|完了条件|受け入れ基準|완료 조건|criterios de aceptación|critérios de aceitação|critères d'acceptation|akzeptanzkriterien|критерии при[её]мки)` +
		`[^\pL(]*(?:\(.*)?$`)
	// checksName is a heading whose checkboxes are criteria in a plan that has its tasks elsewhere.
	checksName = plan.Pattern(`(?i)^[^\pL]*(?:(?:\S+ )?(?:verification|validation|testing|test|qa|review|quality|completion|final|deployment|release|launch) (?:checklist|gates?)|` +
		`verification|verify|rollback(?: plan| steps)?|deliverables?|test plan|(?:manual|automated) verification|checkpoint)[^\pL(]*(?:\(.*)?$`)
	criterionID = plan.Pattern(`^(?:AC|SC)-?\d`)
)

// findCriteria finds the sections that say when work is done. What is below one names no work.
func (h *headings) findCriteria() {
	h.structured = slices.ContainsFunc(h.all, func(s *outline.Section) bool { return h.of[s].lead.Role > tasktree.Counted })
	seen := map[string]bool{}
	for _, s := range h.all[1:] {
		own := h.of[s]
		named := own.lead.Role > tasktree.Counted
		// "Phase 5: Verification" is work, and "Phase 1 success" is about it.
		ownWords := !named || seen[own.lead.Key()] && own.lead.Role == tasktree.Stage
		isCheck := h.structured && own.lead.Role != tasktree.Counted && checksName().MatchString(own.title)
		if h.of[s.Parent].aboutTasks && (!named || seen[own.lead.Key()]) || s.Level > 1 && ownWords && (criteriaName().MatchString(own.title) || isCheck) {
			own.aboutTasks = true
			own.lead = tasktree.Lead{}
		}
		seen[own.lead.Key()] = true
	}
}

var (
	tasksLabel = plan.Pattern(`(?i)^[^\pL]*(?:implementation )?(?:tasks|steps)[^\pL]*$`)
	testsLabel = plan.Pattern(`(?i)^[^\pL]*(?:\pL+ )?(?:tests?|testing|validation)[^\pL]*$`)
)

// findProsePhases finds the phases whose work has no checkboxes. Those that they have say when it is done.
func (h *headings) findProsePhases() {
	for _, s := range h.all {
		if !isStage(h.of[s]) {
			continue
		}
		lines := slices.DeleteFunc(subsections(s), func(l outline.Line) bool { return l.Text == "" || l.Code })
		if listsTasksPlainly(lines) || hasOnlyTestBoxes(lines) && !plan.HasAny(s.Heading.Text, "test", "valid") {
			for _, part := range s.All() {
				h.of[part].aboutTasks = true
			}
		}
	}
}

// listAt returns the list that lines start with.
func listAt(lines []outline.Line) []outline.Line {
	end := slices.IndexFunc(lines, func(l outline.Line) bool {
		_, isItem := outline.ListItem(l)
		return l.Indent == 0 && !isItem
	})
	if end < 0 {
		return lines
	}
	return lines[:end]
}

func listsTasksPlainly(lines []outline.Line) bool {
	at := slices.IndexFunc(lines, func(l outline.Line) bool { return tasksLabel().MatchString(l.Text) })
	list := listAt(lines[at+1:])
	return at >= 0 && len(list) > 0 && !slices.ContainsFunc(list, isBox)
}

// hasOnlyTestBoxes reports whether other text is followed by a label such as "Tests", under which are all the checkboxes.
func hasOnlyTestBoxes(lines []outline.Line) bool {
	first := slices.IndexFunc(lines, isBox)
	return first > 1 && testsLabel().MatchString(lines[first-1].Text) && !slices.ContainsFunc(lines[first+len(listAt(lines[first:])):], isBox)
}

// A criteriaLabel follows the list under a line such as "**Acceptance criteria:**".
type criteriaLabel struct {
	open, isItem bool
	indent       int
	// filled is true once the list has an item, and gap once an empty line follows that.
	filled, gap bool
}

// step takes the next line, and reports whether it is an item of such a list.
func (c *criteriaLabel) step(l outline.Line) bool {
	const longestLabel = 80
	if l.Code || l.Text == "" {
		c.gap = c.filled
		return false
	}
	_, isItem := outline.ListItem(l)
	_, isBox := outline.BoxOf(l)
	if !isBox && len(l.Text) < longestLabel && !strings.HasSuffix(l.Text, ".") && (criteriaName().MatchString(l.Text) || checksName().MatchString(l.Text)) {
		*c = criteriaLabel{open: true, isItem: isItem, indent: l.Indent}
		return false
	}
	c.open = c.open && (l.Indent > c.indent || l.Indent == c.indent && !c.gap && (isItem || isBox) && (!c.isItem || isBox && l.Indent > 0))
	c.filled = true
	c.gap = false
	return c.open
}
