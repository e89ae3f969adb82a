package tasktree

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
)

// A reading is what the names of a clause turned out to be.
type reading struct {
	found []*Node
	// ids have the shape of the plan's ids and words do not. Neither names anything in it.
	ids, words []string
	// none is true for "Depends on: nothing".
	none bool
}

var (
	separator = plan.Pattern(`(?i)\s*(?:,\s*(?:and|or)\s|\s(?:and|or)\s|[,&+、])\s*`)
	allAbove  = plan.Pattern(`(?i)^(?:all|everything)(?: of)?(?: the)? (?:previous|prior|preceding|above)\b`)
	noNames   = plan.Pattern(`(?i)^[^\pL\pN]*(?:none|nothing|n/a|no\b.*)?[^\pL\pN]*$`)
	needsLine = plan.Pattern(`(?i)^[-*+_ ]*(?:pre-?req(?:uisite)?s?|needs|waits (?:on|for)|(?:must (?:run|come|be done)|do this|run this) after)\b[*_: ]*(.*\d.*)`)
	blocks    = plan.Pattern(`(?i)^[-*+_ ]*blocks[*_]*:[*_ ]*(.+)`)
)

// resolve reads the names of a clause. Ranges let a short text name very many tasks,
// so a plan that names ten times its limit of blockers is over that limit.
func (t *Tree) resolve(c clause, from *Node) reading {
	if t.links > plan.MaxLinks {
		return reading{}
	}
	r := t.readNames(c, from)
	if t.timesNamed += len(r.found); t.timesNamed > 10*plan.MaxLinks {
		t.count(t.timesNamed)
	}
	return r
}

func (t *Tree) readNames(c clause, from *Node) reading {
	if noNames().MatchString(c.names) {
		return reading{none: c.names != ""}
	}
	if from != nil && allAbove().MatchString(c.names) {
		above := slices.DeleteFunc(slices.Clone(from.Parent.Children), func(n *Node) bool { return n.index >= from.index || n.apart() })
		return reading{found: above}
	}
	if titled := near(t.names.byTitle[plan.Slug(c.names)], from); len(titled) == 1 {
		return reading{found: titled}
	}
	var r reading
	word := "" // of "Phases 1, 2 and 3"
	for _, name := range separator().Split(c.names, -1) {
		named, id := t.names.find(name, word, from)
		if lead := leadIn(name); lead.Word != "" {
			word = lead.Word
		}
		if named == nil && id == "" && c.apart && t.Statements != AddToOrder {
			named = t.names.byWords(name, from)
		}
		switch {
		case named != nil:
			r.found = append(r.found, named...)
		case t.names.byStep[labelKey(id)] != nil:
			if owner := t.names.byStep[labelKey(id)]; owner != from {
				r.found = append(r.found, owner)
			}
		case id != "":
			r.ids = append(r.ids, id)
		case !c.apart:
			return r // the sentence goes on
		case plan.Slug(name) != "":
			r.words = append(r.words, strings.Trim(name, " *_`\"“”"))
		}
	}
	return r
}

// readStatements gives each task and heading the blockers that the plan states.
func (t *Tree) readStatements() {
	for _, n := range t.nodes {
		t.readOwnStatements(n, n)
		for _, test := range n.tests {
			t.readOwnStatements(n, test)
		}
	}
	for _, group := range append([]*Node{t.Root}, t.nodes...) {
		for _, note := range group.Notes {
			t.readOrderNotes(note)
			t.readOrderTable(note)
		}
	}
}

// ownLines are the lines that speak of n itself.
func (n *Node) ownLines() []outline.Line {
	if len(n.Notes) > 0 && n.Notes[0].Heading.Text == "" {
		return n.Notes[0].Lines
	}
	return n.Detail
}

// readOwnStatements reads the clauses of a title, and the fields below it, for n.
func (t *Tree) readOwnStatements(n, source *Node) {
	for _, c := range clauses(source.Text) {
		t.apply(n, source.Line, c, c.firm)
	}
	lines := source.ownLines()
	for i, l := range lines {
		if l.Code {
			continue
		}
		if found := blocks().FindStringSubmatch(l.Text); found != nil {
			r := t.resolve(clause{names: strings.TrimRight(found[1], "."), apart: true}, n)
			for _, later := range r.found {
				t.stateFor(later, []*Node{n})
			}
			t.listNames(n, l.Number, slices.Concat(r.ids, r.words))
			continue
		}
		if found := needsLine().FindStringSubmatch(l.Text); found != nil {
			t.apply(n, l.Number, clause{names: brackets().ReplaceAllString(strings.TrimRight(found[1], "."), "")}, false)
			continue
		}
		for _, c := range clauses(l.Text) {
			if !c.isField(l.Text) {
				continue
			}
			// Under "Dependencies:" stand libraries as often as tasks.
			mayBeLibraries := t.Sequence && plan.HasAny(l.Text[c.start:c.end], "dependenc")
			t.apply(n, l.Number, c, c.firm && !mayBeLibraries)
			if c.names == "" {
				t.readListBelow(n, l, lines[i+1:])
			}
		}
	}
}

// readListBelow reads the list items under a label such as "Depends on:". They
// often name libraries, so one that names no task is only listed.
func (t *Tree) readListBelow(n *Node, label outline.Line, below []outline.Line) {
	_, labelIsItem := outline.ListItem(label)
	for _, l := range below {
		text, isItem := outline.ListItem(l)
		if !isItem || l.Indent < label.Indent || l.Indent == label.Indent && labelIsItem {
			return
		}
		text = brackets().ReplaceAllString(text, "")
		t.apply(n, l.Number, clause{names: text[:clauseEnd().FindStringIndex(text)[0]], apart: true}, false)
	}
}

// apply makes n wait on what a clause names. With holds, words that name no task
// hold it back too.
func (t *Tree) apply(n *Node, line int, c clause, holds bool) {
	r := t.resolve(c, n)
	if len(r.found) > 1 || !c.apart {
		// A range or a turn of speech may take in the task itself.
		r.found = slices.DeleteFunc(slices.Clone(r.found), func(other *Node) bool { return other == n })
	}
	stated := n.states
	t.stateFor(n, r.found)
	// Whatever was not understood is left to the order.
	n.states = stated || r.none || n.states && len(r.words)+len(r.ids) == 0
	switch {
	case n.Group || n.Lead.Role == Stage:
		t.listNames(n, line, slices.Concat(r.ids, r.words))
	case holds && t.Statements != AddToOrder:
		n.Task.BlockedBy = slices.Concat(n.Task.BlockedBy, r.ids, r.words)
	default:
		n.Task.BlockedBy = append(n.Task.BlockedBy, r.ids...)
		t.listNames(n, line, r.words)
	}
}

// stateFor is State for names as they were written. A test that was joined to
// later work is nothing to wait for, and nor is the heading that a task is under.
func (t *Tree) stateFor(n *Node, blockers []*Node) {
	if n.host != nil {
		return
	}
	for _, blocker := range blockers {
		if blocker.host != nil {
			if blocker = blocker.host; blocker.index >= n.index {
				continue
			}
		}
		if blocker.code != nil && n.index <= blocker.code.index {
			continue
		}
		if ownHeading := (n.Group || blocker.Group) && related(n, blocker); !ownHeading {
			t.State(n, blocker)
		}
	}
}

func (t *Tree) listNames(n *Node, line int, names []string) {
	if len(names) > 0 && n.Holds() {
		t.Plan.Skip(line, "%s names no task, so it does not affect the order", plan.Quote(strings.Join(names, ", ")))
	}
}
