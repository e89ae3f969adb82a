package tasktree

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
)

var (
	orderHeading = plan.Pattern(`(?i)dependenc|execution order`)
	precedes     = plan.Pattern(`(?i)\s(?:blocks?|before|→|->)\s`)
)

// IsAboutOrder reports whether a heading stands over notes such as "T3 depends on T1".
func IsAboutOrder(heading string) bool { return orderHeading().MatchString(heading) }

func (t *Tree) readOrderNotes(note Note) {
	if !IsAboutOrder(note.Heading.Text) {
		return
	}
	for _, l := range note.Lines {
		if l.Code || strings.HasPrefix(l.Text, "|") || t.links > plan.MaxLinks {
			continue
		}
		text := strings.TrimLeft(l.Text, "-*+ ")
		if found := clauses(text); len(found) > 0 {
			subject, _, _ := strings.Cut(text[:found[0].start], ":")
			for _, c := range found {
				t.followNote(t.named(subject), t.resolve(c, nil).found, l.Number)
			}
			continue
		}
		var earlier []*Node
		for _, part := range precedes().Split(text, -1) {
			later := t.named(part)
			t.followNote(later, earlier, l.Number)
			earlier = later
		}
	}
}

var blockersColumn = plan.Pattern(`(?i)^\W*(?:depends(?: on)?|dependencies|deps|blocked by|prerequisites?)\W*$`)

// readOrderTable reads the tables that name a task in their first column, and have one of "Depends on".
func (t *Tree) readOrderTable(note Note) {
	column := -1
	for _, l := range note.Lines {
		if l.Code || !strings.HasPrefix(l.Text, "|") {
			column = -1
			continue
		}
		cells := strings.Split(l.Text, "|")[1:]
		if column < 1 {
			column = slices.IndexFunc(cells, blockersColumn().MatchString)
		} else if column < len(cells) {
			t.followNote(t.named(cells[0]), t.named(cells[column]), l.Number)
		}
	}
}

// named returns what a text starts by naming, in brackets or not.
func (t *Tree) named(text string) []*Node {
	found := t.resolve(clause{names: strings.TrimSpace(brackets().ReplaceAllString(text, ""))}, nil).found
	if _, inner, ok := strings.Cut(text, "("); ok && found == nil {
		inner, _, _ = strings.Cut(inner, ")")
		found = t.resolve(clause{names: inner}, nil).found
	}
	return found
}

// followNote follows a note only where it agrees with the order of the file. Notes
// are prose, and one that was misread must not make a cycle.
func (t *Tree) followNote(later, earlier []*Node, line int) {
	against := false
	for _, n := range later {
		if n.host != nil || t.links > plan.MaxLinks {
			continue
		}
		above := slices.DeleteFunc(slices.Clone(earlier), func(other *Node) bool { return other.host == nil && other.index >= n.index })
		against = against || len(above) < len(earlier)
		t.count(len(earlier) - len(above))
		t.stateFor(n, above)
	}
	if against {
		t.Plan.Skip(line, "this note goes against the order of the tasks, and is not followed there")
	}
}

var (
	arrow    = plan.Pattern(`→|->|─>|▶|►`)
	sentence = plan.Pattern(`\s[-–—]\s|[;；。]|\.\s|,\s+(?:and )?(?:can|may)\b`)
)

// mentionsInNotes reads the lines outside tasks that are about one part of the plan, such
// as a story, and name another. Under "Dependencies", arrows between two count too.
func (t *Tree) mentionsInNotes() []mention {
	var all []mention
	for _, group := range append([]*Node{t.Root}, t.nodes...) {
		for _, note := range group.Notes {
			all = append(all, t.mentionsIn(note)...)
		}
	}
	return all
}

func (t *Tree) mentionsIn(note Note) []mention {
	aboutOrder := IsAboutOrder(note.Heading.Text)
	var all []mention
	link := func(subjects, others []*Node, eitherWay bool) {
		for _, subject := range subjects {
			for _, other := range others {
				if other.last < subject.index && other.Holds() {
					all = append(all, mention{other, subject})
				} else if eitherWay && subject.last < other.index && subject.Holds() {
					all = append(all, mention{subject, other})
				}
			}
		}
	}
	var subjects []*Node // of the bullet above
	for _, l := range note.Lines {
		text := strings.TrimLeft(l.Text, "-*+ ")
		if l.Indent == 0 {
			subjects = nil
		}
		if aboutOrder && arrow().MatchString(text) && !isSaidToBeFree(text) {
			steps := arrow().Split(text, mostNamed)
			for i := range len(steps) - 1 {
				link(t.partsIn(steps[i+1]), t.partsIn(steps[i]), false)
			}
		}
		if l.Code {
			continue
		}
		if leadIn(text).Word != "" {
			subjects = first(t.partsIn(text))
			if subject, rest, found := strings.Cut(text, ":"); found {
				subjects = t.partsIn(subject)
				text = rest
			}
		}
		for _, words := range sentence().Split(text, mostNamed) {
			if subjects != nil && !isSaidToBeFree(words) {
				link(subjects, t.partsIn(words), aboutOrder && !isSaidToBeFree(text))
			}
		}
	}
	return all
}

// mostNamed bounds the parts that one line of a note is searched for.
const mostNamed = 20

// partsIn returns what a text names by a lead, as in "Phase 2" and "US1".
func (t *Tree) partsIn(text string) []*Node {
	var parts []*Node
	for _, lead := range namedLead().FindAllStringSubmatch(text, mostNamed) {
		if found := t.names.withLead(lead[2], strings.ToLower(lead[1]), nil); found != nil && found[0].host == nil {
			parts = append(parts, found[0])
		}
	}
	return parts
}
