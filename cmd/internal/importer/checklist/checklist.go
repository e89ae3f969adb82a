// Package checklist reads plans that are written in markdown: checklists under
// headings, and spec-kit's tasks.md, which is such a plan with an implied order.
package checklist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

// The kinds of source that Read tells apart.
const (
	Markdown = "markdown"
	SpecKit  = "spec-kit"
)

type reader struct {
	plan    *plan.Plan
	specKit bool

	entries []*entry
	below   map[*entry][]*entry // the top level is below nil
	names   *names
	// links counts the blockers, and notes the statements of order outside tasks.
	links, notes int
	// steps counts the work of searching for an order between tasks.
	steps int
}

// Read returns the tasks of a text. With inOrder, each also waits on the one
// before it. The plan's prefix is the name that the text gives itself.
func Read(text string, inOrder bool) (*plan.Plan, error) {
	if err := checkSize(text); err != nil {
		return nil, err
	}
	r := &reader{plan: &plan.Plan{Format: Markdown, Renumbered: true}, specKit: isSpecKit(text)}
	sections := outline(r.plan, text)
	r.readSections(sections)
	if len(r.entries) > plan.MaxTasks {
		return nil, plan.OverLimit(plan.MaxTasks, "tasks")
	}
	r.findParents()
	r.findStatuses()
	r.findBlockers(sections, inOrder)
	if r.links > plan.MaxLinks {
		return nil, plan.OverLimit(plan.MaxLinks, "blockers")
	} else if r.notes > mostNotes {
		return nil, plan.OverLimit(mostNotes, "notes that order whole sections")
	}
	r.giveIDs()
	r.listMentions()
	r.listEmptyPhases(sections)
	r.writeTasks()
	r.plan.Unordered = r.isUnordered(sections)
	if title := slices.IndexFunc(sections, func(s *section) bool { return s.level == 1 }); title >= 0 {
		r.plan.Prefix = plan.ShortSlug(strings.TrimPrefix(sections[title].heading.text, "Tasks:"))
	}
	if r.specKit {
		r.plan.Format = SpecKit
		if found := featureFolder().FindStringSubmatch(text); found != nil {
			r.plan.Prefix = plan.ShortSlug(found[1])
		}
	}
	return r.plan, nil
}

func checkSize(text string) error {
	const mostLines, longestLine = 500_000, 1 << 20
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number > mostLines {
			return plan.OverLimit(mostLines, "lines")
		} else if len(line) > longestLine {
			return &plan.Error{Line: number, Fault: plan.TooLarge, Message: "the line is over the limit of 1 MiB", Hint: "keep logs and data in files of their own"}
		}
	}
	return nil
}

func (r *reader) readSections(sections []*section) {
	owners := map[*section]*entry{}
	for _, s := range sections {
		if owner := owners[s.parent]; owner != nil && !taskHeading().MatchString(s.heading.text) {
			heading := line{number: s.heading.number, text: "## " + s.heading.text}
			owner.detail, owners[s] = append(append(owner.detail, heading), s.lines...), owner
		} else if owners[s] = r.readHeadingTask(s); owners[s] == nil {
			r.readLists(s)
		} else {
			owners[s].parent = owner
		}
	}
}

// findParents adds the nesting that numbers imply: 2.1 is a part of 2.
func (r *reader) findParents() {
	r.below = map[*entry][]*entry{}
	labelled := map[string]*entry{}
	for _, e := range r.entries {
		if dot := strings.LastIndexByte(e.label, '.'); dot > 0 && e.parent == nil {
			e.parent = labelled[e.label[:dot]]
		}
		labelled[cmp.Or(e.label, e.position)] = e
		r.below[e.parent] = append(r.below[e.parent], e)
	}
}

func (r *reader) children(e *entry) []*entry { return r.below[e] }

func (r *reader) findBlockers(sections []*section, inOrder bool) {
	r.names = newNames(r.entries, sections)
	if r.specKit {
		r.orderPhases()
	}
	if inOrder {
		for _, e := range r.entries {
			e.parallel = false
		}
		r.chain(nil, r.children(nil))
	}
	for _, e := range r.entries {
		r.readBlockers(e)
	}
	for _, s := range sections {
		r.readOrder(s)
	}
}

// wait makes e wait on others, unless the plan is over its limit already.
func (r *reader) wait(e *entry, others []*entry) {
	r.links += len(others)
	if r.links <= plan.MaxLinks {
		e.waits = append(e.waits, others...)
	}
}

// giveIDs names a task by its label or else its title. Where several share a
// name, what each is under tells them apart.
func (r *reader) giveIDs() {
	const longestTitle = 120
	count := map[string]int{}
	for _, e := range r.entries {
		e.task.Title = plain.Clip(plan.OneLine(strings.ReplaceAll(withoutClauses(e.text), "**", "")), longestTitle)
		e.task.Title = cmp.Or(e.task.Title, e.label)
		e.task.ID = cmp.Or(plan.Slug(e.label), plan.ShortSlug(e.task.Title))
		count[e.task.ID]++
	}
	used := map[string]bool{}
	tries := map[string]int{}
	for _, e := range r.entries {
		id := e.task.ID
		if count[id] > 1 && r.specKit {
			continue // a mistake in the source, which the plan lists
		}
		if under := e.section.heading.text; count[id] > 1 {
			if e.parent != nil {
				under = e.parent.task.ID
			}
			id = plan.ShortSlug(under) + "-" + id
		}
		for e.task.ID = id; used[e.task.ID]; tries[id]++ {
			e.task.ID = id + "-" + strconv.Itoa(tries[id]+2)
		}
		used[e.task.ID] = true
	}
}

func (r *reader) writeTasks() {
	// Orders of one width sort rightly on boards that compare them as text.
	firstOrder := 1
	for firstOrder <= len(r.entries) {
		firstOrder *= 10
	}
	contexts := map[*section]string{}
	for i, e := range r.entries {
		task := e.task
		detail := join(e.detail)
		if _, known := contexts[e.section]; !known {
			contexts[e.section] = r.context(e.section)
		}
		task.Body = plan.Paragraphs(detail, contexts[e.section])
		task.Scope = plan.Paths(e.text, detail)
		if e.text != task.Title {
			task.Body = plan.Paragraphs(e.text, task.Body)
		}
		if phase := phaseOf(e.section); phase.level > 1 {
			task.Milestone = plain.Clip(withoutClauses(phase.heading.text), 100)
		}
		if !r.specKit {
			task.Order = firstOrder + i
		}
		if e.parent != nil {
			task.Parent = e.parent.task.ID
		}
		for _, blocker := range e.blockers() {
			task.BlockedBy = append(task.BlockedBy, blocker.task.ID)
		}
		r.plan.Tasks = append(r.plan.Tasks, task)
	}
}

// blockers returns e's blockers in the order of the source.
func (e *entry) blockers() []*entry {
	slices.SortFunc(e.waits, func(a, b *entry) int { return a.first.number - b.first.number })
	return slices.Compact(e.waits)
}

// context quotes the headings above a task and their prose, since the one line
// of a task seldom says what it is for.
func (r *reader) context(s *section) string {
	var parts []string
	for _, s := range s.path() {
		if s.level > 0 {
			parts = append(parts, "**"+strings.Trim(s.heading.text, "*")+"**")
		}
		if s.level > 1 || !r.specKit {
			parts = append(parts, s.summary())
		}
	}
	var quoted strings.Builder
	for text := range strings.Lines(plan.Paragraphs(parts...)) {
		quoted.WriteString(strings.TrimSpace("> "+text) + "\n")
	}
	return plan.Section("Context in the plan", quoted.String())
}
