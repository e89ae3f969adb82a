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
