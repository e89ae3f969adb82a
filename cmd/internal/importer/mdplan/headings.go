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
	// byKey has a section for each lead that names work.
	byKey map[string]*outline.Section
}

var (
	criteriaName = plan.Pattern(`(?i)^[^\pL]*(?:(?:\pL+ ){0,3}criteri(?:a|on)(?: \pL+)?|acceptance|success(?: metrics)?|definition of done|dod|done when|` +
		`验收标准|驗收標準|完了条件|受け入れ基準|완료 조건|criterios de aceptación|critérios de aceitação|critères d'acceptation|akzeptanzkriterien|критерии при[её]мки)` +
		`[^\pL(]*(?:\(.*)?$`)
	// checksName is a heading whose checkboxes are criteria in a plan that has its tasks elsewhere.
	checksName = plan.Pattern(`(?i)^[^\pL]*(?:(?:\S+ )?(?:verification|validation|testing|test|qa|review|quality|completion|final|deployment|release|launch) (?:checklist|gates?)|` +
		`verification|verify|deliverables?|test plan|(?:manual|automated) verification|checkpoint)[^\pL(]*(?:\(.*)?$`)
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
	h.findPlainLists()
	for _, s := range slices.Backward(h.all) {
		h.countBoxes(s)
	}
	h.findNamedTasks()
	h.findBareParts()
	h.anyTask = h.anyTask || h.areAllPartsItems()
	for _, s := range h.all {
		if own := h.of[s]; own.lead.Role > tasktree.Counted && (own.task || own.boxes > 0 || h.hasTaskBelow(s)) {
			h.byKey[own.lead.Key()] = s
		}
	}
	return h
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
	count := map[string]int{}
	for _, own := range h.of {
		count[own.lead.Word]++
	}
	for s, own := range h.of {
		if word := own.lead.Word; strings.HasSuffix(word, "-") && (count[word] == 1 || statementStem().MatchString(word)) {
			*own = heading{title: s.Heading.Text}
		}
	}
}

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

var tasksLabel = plan.Pattern(`(?i)^[^\pL]*(?:implementation )?(?:tasks|steps)[^\pL]*$`)

// findPlainLists finds the phases that list their "Tasks" with no checkboxes. Those
// that they have then say when the work is done.
func (h *headings) findPlainLists() {
	for _, s := range h.all {
		if !isStage(h.of[s]) {
			continue
		}
		lines := slices.DeleteFunc(s.Whole(), func(l outline.Line) bool { return l.Text == "" || l.Code })
		at := slices.IndexFunc(lines, func(l outline.Line) bool { return tasksLabel().MatchString(l.Text) })
		if at < 0 || at+1 == len(lines) {
			continue
		}
		list := lines[at+1:]
		end := slices.IndexFunc(list, func(l outline.Line) bool {
			_, isItem := outline.ListItem(l)
			return l.Indent == 0 && !isItem
		})
		if end > 0 && !slices.ContainsFunc(list[:end], isBox) {
			for _, part := range s.All() {
				h.of[part].aboutTasks = true
			}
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

func (h *headings) hasTaskBelow(s *outline.Section) bool {
	return slices.ContainsFunc(s.Children, func(child *outline.Section) bool { return h.of[child].task || h.hasTaskBelow(child) })
}

// findNamedTasks finds the headings such as "Task 3" and "Story 1.2".
func (h *headings) findNamedTasks() {
	best := h.bestRank(h.all[0])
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
	if len(words) == 0 && first >= 0 && !h.anyTask && !h.hasListedWork() {
		words[h.of[h.all[first]].lead.Word] = true
	}
	return words
}

// hasListedWork reports whether the plan has checkboxes under a heading such as "Tasks", or more with ids than it has phases.
func (h *headings) hasListedWork() bool {
	stages := 0
	for _, own := range h.of {
		if isStage(own) {
			stages++
		}
	}
	return h.of[h.all[0]].labelled > stages || slices.ContainsFunc(h.all, func(s *outline.Section) bool {
		listed := slices.ContainsFunc(s.Lines, func(l outline.Line) bool {
			box, found := outline.BoxOf(l)
			lead, _ := tasktree.LeadOf(box.Text)
			return found && lead.Role != tasktree.Stage
		})
		return listed && !h.of[s].aboutTasks && s.Level > 1 && workName().MatchString(s.Heading.Text)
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
