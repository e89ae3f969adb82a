package mdplan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/selection"
)

// GSD's ROADMAP.md has each phase up to three times: in a checklist, as a section that
// lists its plans, and in a table of progress. The plans are the items.

var (
	roadmapPlan = plan.Pattern(`^[*_\x60\[]*(\d+(?:\.\d+)?[A-Za-z]?-(?:\d+[a-z]?|[A-Z]+))(?:-PLAN(?:\.md)?)?\b[*_\x60\]]*(?:\([^)\s]*\))?[\s:*–—-]*(.*)$`)
	roadmapMark = plan.Pattern(`^(?:\*\*Plans\b|Plans:$|## Phase Details$)`)
	progressRow = plan.Pattern(`^\|\s*(?:Phase )?(\d+(?:\.\d+)?)[.:]?\s.*\|\s*(?:✅\s*)?((?i:complete|deferred))\s*\|`)
	waveLine    = plan.Pattern(`^\W*Wave (\d+)\b`)
	// summaryWords follow a phase's name in the checklist.
	summaryWords = plan.Pattern(`\*\*.*|\s(?:[-–—]|--)\s.*|\s\(\d.*`)
)

func isRoadmap(d *document) bool {
	hasPhase := slices.ContainsFunc(d.top.All(), func(s *outline.Section) bool { return phaseLead(s.Heading.Text).Role != tasktree.NoLead })
	return d.under(".planning") && strings.HasSuffix(d.Path, "ROADMAP.md") || hasPhase && d.has("P", roadmapMark().MatchString)
}

func phaseLead(text string) tasktree.Lead {
	if lead, _ := tasktree.LeadOf(text); lead.Word == "phase" {
		return lead
	}
	return tasktree.Lead{}
}

// A phase is all that a roadmap says of one.
type phase struct {
	lead tasktree.Lead
	// section and summary, its line in the checklist, may each be missing.
	section *outline.Section
	summary outline.Line
	status  selection.Status
}

type roadmap struct {
	*reader
	phases map[string]*phase
	files  planFiles
}

func readRoadmap(r *reader) {
	m := &roadmap{reader: r, phases: map[string]*phase{}, files: findPlanFiles(r.doc)}
	r.Sequence = true
	r.Plan.Renumbered = false
	m.gather(r.doc.top)
	var phases []*phase
	for _, p := range m.phases {
		phases = append(phases, p)
	}
	slices.SortFunc(phases, func(a, b *phase) int {
		return cmp.Or(slices.Compare(numbersOf(a.lead.Number), numbersOf(b.lead.Number)), strings.Compare(a.lead.Number, b.lead.Number))
	})
	for _, p := range phases {
		if !r.Full() {
			m.add(p)
		}
	}
	r.Graph = func() { m.files.order(r.Tree) }
}

// numbersOf puts 2.1 between 2 and 10.
func numbersOf(number string) []int {
	var numbers []int
	for part := range strings.SplitSeq(number, ".") {
		n, _ := strconv.Atoi(strings.TrimRightFunc(part, func(r rune) bool { return r > '9' })) // a letter counts as zero
		numbers = append(numbers, n)
	}
	return numbers
}

func (m *roadmap) phase(lead tasktree.Lead) *phase {
	if m.phases[lead.Key()] == nil {
		m.phases[lead.Key()] = &phase{lead: lead}
	}
	return m.phases[lead.Key()]
}

// gather finds the phases in s and below it. All other text is for every task.
func (m *roadmap) gather(s *outline.Section) {
	if lead := phaseLead(s.Heading.Text); lead.Role != tasktree.NoLead && s.Level > 1 {
		if p := m.phase(lead); p.section == nil || len(s.Lines) > len(p.section.Lines) {
			p.section = s
		}
		return
	}
	note := tasktree.Note{Heading: s.Heading}
	for _, l := range s.Lines {
		box, isBox := outline.BoxOf(l)
		row := progressRow().FindStringSubmatch(l.Text)
		switch lead := phaseLead(box.Text); {
		case lead.Role != tasktree.NoLead:
			p := m.phase(lead)
			p.summary = outline.Line{Number: l.Number, Text: box.Text}
			if box.Ticked() {
				p.status = selection.Done
			}
		case row != nil:
			p := m.phase(tasktree.Lead{Word: "phase", Number: row[1], Role: tasktree.Stage})
			p.status = cmp.Or(p.status, tasktree.StatusOf(row[2]))
		case !strings.HasPrefix(l.Text, "|"):
			if isBox && !box.Ticked() {
				m.Plan.Skip(l.Number, "%s is not one of a phase's plans, so it is not read as a task", plan.Quote(box.Text))
			}
			note.Lines = append(note.Lines, l)
		}
	}
	m.Root.Notes = append(m.Root.Notes, note)
	for _, child := range s.Children {
		m.gather(child)
	}
}

// add makes a group of a phase that has plans, and one item of any other.
func (m *roadmap) add(p *phase) {
	line := p.summary
	var lines []outline.Line
	if p.section != nil {
		line = p.section.Heading
		lines = subsections(p.section)
	} else if line.Text == "" {
		return
	}
	_, title := tasktree.LeadOf(line.Text)
	n := headingTask(line, p.lead, summaryWords().ReplaceAllString(title, ""))
	m.Add(m.Root, n)
	if strings.HasPrefix(p.lead.Number, "999") || p.status == selection.Backlog {
		n.Aside = plan.ForLater
	}
	n.Detail = m.addPlans(n, lines, p.status == selection.Done)
	if len(n.Children) > 0 {
		n.Group = true
		n.Text = line.Text
		n.Task.Status = ""
		n.Notes = []tasktree.Note{{Lines: n.Detail}}
		return
	}
	n.Task.Body = p.summary.Text
	if p.status == selection.Done || strings.Contains(line.Text, "✅") {
		n.Task.Status = selection.Done
	}
}

// addPlans adds the plans that a phase lists, and returns its other lines.
func (m *roadmap) addPlans(phase *tasktree.Node, lines []outline.Line, phaseDone bool) (others []outline.Line) {
	wave := 0
	for _, l := range lines {
		if found := waveLine().FindStringSubmatch(l.Text); found != nil {
			wave++
			continue
		}
		box, isBox := outline.BoxOf(l)
		found := roadmapPlan().FindStringSubmatch(box.Text)
		if !isBox || found == nil {
			if !strings.HasPrefix(box.Text, "TBD") {
				others = append(others, l)
			}
			continue
		}
		if strings.HasPrefix(found[2], "TBD") {
			continue
		}
		n := &tasktree.Node{Line: l.Number, Label: found[1]}
		n.Task.Status = selection.Todo
		n.SetText(cmp.Or(found[2], phase.Text+", plan "+found[1]))
		summary := m.files.describe(n, wave)
		switch {
		case box.Ticked():
			n.Task.Status = selection.Done
		case phaseDone || summary:
			n.Task.Status = selection.Done
			m.Plan.Skip(l.Number, "%s is not ticked, but counts as done, since its summary or its phase says so", n.Label)
		}
		m.Add(phase, n)
	}
	return others
}
