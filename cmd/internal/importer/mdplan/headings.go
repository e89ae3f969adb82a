package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
)

// A heading is what a section is to the plan.
type heading struct {
	lead  tasktree.Lead
	title string
	// box is a checkbox in front of the heading's words, if it has one.
	box *outline.Box
	// task is true if the section is one item, whose checkboxes are its steps.
	task bool
	// aboutTasks is true if its checkboxes say something of the work, and are none.
	aboutTasks bool
	// boxes counts the checkboxes in it and below it that may be tasks, and labelled those with ids.
	boxes, labelled int
	// lettered is true if one of those has an id such as T001, which no step has.
	lettered bool
}

// headings has the sections of a document.
type headings struct {
	of  map[*outline.Section]*heading
	all []*outline.Section
	// anyTask is true if the plan's tasks are headings, and structured if any heading or checkbox names a task or a phase.
	anyTask, structured bool
	// phases counts those that have work.
	phases int
	// byKey has a section for each lead that names work.
	byKey map[string]*outline.Section
}

var (
	excludedName = plan.Pattern(`(?i)^[\W\d]*(out of scope|non-?goals)\W*$`)
	// chapterName is a part of a document, and not of the work.
	chapterName = plan.Pattern(`(?i)^[^\pL]*(?:\pL+ ){0,2}(?:overview|introduction|summary|background|context|motivation|problem(?: statement)?|purpose|goals?|objectives?|scope|` +
		`requirements|prerequisites|assumptions|architecture|risks?(?: .*)?|questions|decisions|references|appendix|glossary|timeline|conclusion|tech stack|tasks|notes)[^\pL(]*(?:\(.*)?$`)
	workName = plan.Pattern(`(?i)\b(?:plan|tasks?|todos?|to do|steps|work|implementation|changes|roadmap|milestones|phases|stories|backlog)\b`)
	// statementStem leads the ids of what a plan requires or decides.
	statementStem = plan.Pattern(`(?i)^(?:n?fr|req|r|adr|ac|sc|tc|d|q|oq|risk|utf|sha|iso|rfc|gpt)-`)
)

// sectionsOf returns the document's sections. Where no heading names work, a line such
// as "**Phase 2: Ship**" is one.
func sectionsOf(lines []outline.Line) *outline.Section {
	top := outline.Sections(lines, nil)
	if slices.ContainsFunc(top.All(), func(s *outline.Section) bool {
		lead, _ := tasktree.LeadOf(s.Heading.Text)
		return lead.Role > tasktree.Counted && s.Level > 1
	}) {
		return top
	}
	return outline.Sections(lines, func(l outline.Line) bool {
		const longest = 120
		if l.Indent > 0 || len(l.Text) > longest || !strings.HasPrefix(l.Text, "**") && !strings.HasPrefix(l.Text, "Phase ") {
			return false
		}
		lead, title := tasktree.LeadOf(l.Text)
		return lead.Role > tasktree.Counted && !strings.HasSuffix(title, ".") && strings.ContainsAny(strings.TrimSuffix(l.Text, title), ":.-–—")
	})
}

// classify decides which headings are tasks.
func classify(top *outline.Section) *headings {
	h := &headings{of: map[*outline.Section]*heading{}, all: top.All(), byKey: map[string]*outline.Section{}}
	for _, s := range h.all {
		h.of[s] = readHeading(s)
	}
	h.dropLoneIDs()
	h.findCriteria()
	h.findProsePhases()
	for _, s := range slices.Backward(h.all) {
		h.countBoxes(s)
	}
	h.findNamedTasks()
	h.findBareParts()
	h.anyTask = h.anyTask || h.areAllPartsItems()
	for _, s := range h.all {
		if own := h.of[s]; own.lead.Role > tasktree.Counted && (own.task || own.boxes > 0 || h.hasTaskBelow(s)) {
			h.byKey[own.lead.Key()] = s
			if isStage(own) {
				h.phases++
			}
		}
	}
	return h
}

func readHeading(s *outline.Section) *heading {
	own := &heading{title: s.Heading.Text}
	if box, found := outline.BoxOf(s.Heading); found {
		own.box = &box
		own.title = box.Text
	}
	// The one title of a document names the plan, though it be "Phase 2".
	if s.Level != 1 || slices.ContainsFunc(s.Parent.Children, func(other *outline.Section) bool { return other != s && other.Level == 1 }) {
		own.lead, own.title = tasktree.LeadOf(own.title)
	}
	return own
}

// dropLoneIDs keeps "FR-3" and "GPT-5" from being tasks.
func (h *headings) dropLoneIDs() {
	ids := 0
	for _, own := range h.of {
		if word := own.lead.Word; strings.HasSuffix(word, "-") && !statementStem().MatchString(word) {
			ids++
		}
	}
	for s, own := range h.of {
		if word := own.lead.Word; strings.HasSuffix(word, "-") && (ids == 1 || statementStem().MatchString(word)) {
			*own = heading{title: s.Heading.Text}
		}
	}
}

func isBox(l outline.Line) bool {
	_, found := outline.BoxOf(l)
	return found
}

func (h *headings) countBoxes(s *outline.Section) {
	own := h.of[s]
	var label criteriaLabel
	for _, l := range s.Lines {
		box, found := outline.BoxOf(l)
		if label.step(l) || !found || own.boxes > plan.MaxTasks {
			continue
		}
		if !h.structured {
			lead, _ := tasktree.LeadOf(box.Text)
			h.structured = lead.Role > tasktree.Counted
		}
		var n tasktree.Node
		if n.SetText(box.Text); n.Label != "" && !statementStem().MatchString(n.Label) {
			own.lettered = own.lettered || n.Label[0] == 'T'
			own.labelled++
			own.boxes++
		} else if !own.aboutTasks {
			own.boxes++
		}
	}
	if s.Parent != nil {
		h.of[s.Parent].boxes += own.boxes
		h.of[s.Parent].labelled += own.labelled
		h.of[s.Parent].lettered = h.of[s.Parent].lettered || own.lettered
	}
}

// rank orders the words for a task. A story may hold tasks, and a task holds steps.
func rank(lead tasktree.Lead) int {
	switch {
	case lead.Role != tasktree.OneTask:
		return 0
	case slices.Contains([]string{"step", "commit", "paso", "passo", "schritt", "шаг", "步骤", "步驟", "ステップ"}, lead.Word):
		return 1
	case slices.Contains([]string{"story", "user story", "用户故事", "ユーザーストーリー", "historia de usuario", "us", "us-", "pr", "iteration", "work package", "wp"}, lead.Word):
		return 2
	}
	return 3
}

func (h *headings) bestRank(s *outline.Section) int {
	best := 0
	for _, part := range s.All() {
		best = max(best, rank(h.of[part].lead))
	}
	return best
}

// above returns the nearest section above s that is as wanted, or nil.
func (h *headings) above(s *outline.Section, wanted func(*heading) bool) *outline.Section {
	for s = s.Parent; s != nil && !wanted(h.of[s]); {
		s = s.Parent
	}
	return s
}

func isStage(own *heading) bool { return own.lead.Role == tasktree.Stage }
func isChapter(own *heading) bool {
	return chapterName().MatchString(own.title) && !workName().MatchString(own.title)
}
func isTask(own *heading) bool { return own.task }

func (h *headings) stages() int {
	count := 0
	for _, own := range h.of {
		if isStage(own) {
			count++
		}
	}
	return count
}

func (h *headings) hasTaskBelow(s *outline.Section) bool {
	return slices.ContainsFunc(s.Children, func(child *outline.Section) bool { return h.of[child].task || h.hasTaskBelow(child) })
}

// findNamedTasks finds the headings such as "Task 3" and "Story 1.2".
func (h *headings) findNamedTasks() {
	best := h.bestRank(h.all[0])
	// Beside phases, steps are those of a guide, such as "Quick start".
	if best == 1 && h.stages() > 1 {
		best = 0
	}
	var last *outline.Section // the task before
	for _, s := range h.all {
		own := h.of[s]
		if own.lead.Role != tasktree.OneTask {
			continue
		}
		ownRank := rank(own.lead)
		owner := h.above(s, isTask)
		switch {
		case owner != nil:
			own.task = h.of[owner].lead.Word == own.lead.Word || ownRank == 3
		case h.bestRank(s) > ownRank || own.labelled > 0 && ownRank < 3 || own.lettered:
			own.lead.Role = tasktree.Stage
		case last != nil && last.Parent == s.Parent && ownRank < rank(h.of[last].lead):
			// a step that is written at the level of its task
		default:
			own.task = ownRank == best || h.above(s, isStage) != nil
		}
		if own.task {
			h.anyTask = true
			last = s
		}
	}
}
