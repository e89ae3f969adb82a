package tasktree

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
)

// names finds tasks and groups by the ways in which a plan speaks of them.
type names struct {
	nodes []*Node
	at    map[*Node]int
	// titles has each node's title as a slug, with a hyphen at each end.
	titles []string

	byLabel, byPosition, byTitle, byLead, byHeading map[string][]*Node
	// byStep has the task of each step that has an id.
	byStep map[string]*Node
	// stems are the letters that lead the plan's ids.
	stems map[string]bool
}

const (
	rangeEnd = twoPartID + `|(?:[A-Za-z]+-?)?\d[\d.]*`
	// spokenLead is a lead inside a sentence, where its word may be a plural.
	spokenLead = `(` + taskWords + `|` + stageWords + `|US)s? ?[#-]?(\d+(?:\.\d+)*[a-z]?\b|(?-i:[A-Z])\b)`
)

var (
	namedLead   = plan.Pattern(`(?i)(?:^|[^a-z])` + spokenLead)
	firstLead   = plan.Pattern(`(?i)^` + spokenLead)
	leadingName = plan.Pattern(`^(?i:tasks?|steps?|items?)? ?(#)?([A-Z]{1,5}\d{1,3}-[A-Z]{0,3}|[A-Z]{2,5}-[A-Z]{1,5}-?|[A-Za-z]{0,5}-?)(\d{1,5}(?:\.\d+)*[A-Za-z]?)\b\s*(.*)$`)
	nameRange   = plan.Pattern(`^(\pL+ )?(` + rangeEnd + `) ?(?:-|–|\.\.+|to|through) ?(?:\pL+ )?(` + rangeEnd + `)\b`)
	finishWords = plan.Pattern(`(?i)(?:^|\s+)(?:(?:is|are|has|have|being)\s+)?(?:done|completed?|completes|completion|finished|merged|lands|landed)$`)
)

func newNames(nodes []*Node) *names {
	index := &names{
		nodes: nodes, at: map[*Node]int{}, stems: map[string]bool{}, byLabel: map[string][]*Node{}, byPosition: map[string][]*Node{},
		byTitle: map[string][]*Node{}, byLead: map[string][]*Node{}, byHeading: map[string][]*Node{}, byStep: map[string]*Node{},
	}
	for i, n := range nodes {
		index.at[n] = i
		index.add(n)
	}
	return index
}

func (x *names) add(n *Node) {
	put := func(in map[string][]*Node, key string) {
		if key != "" && !slices.Contains(in[key][max(0, len(in[key])-1):], n) {
			in[key] = append(in[key], n)
		}
	}
	text := withoutClauses(n.Text)
	if n.Lead.Role != NoLead {
		put(x.byLead, n.Lead.Key())
	}
	if n.Group {
		x.titles = append(x.titles, "")
		_, title := LeadOf(text)
		put(x.byHeading, plan.Slug(text))
		put(x.byHeading, plan.Slug(brackets().ReplaceAllString(title, "")))
		// "Phase 3: User Story 1" goes by both of its leads.
		if second, _ := LeadOf(title); second.Role > Counted {
			put(x.byLead, second.Key())
		}
		return
	}
	x.titles = append(x.titles, "-"+plan.Slug(text)+"-")
	put(x.byTitle, plan.Slug(text))
	for _, l := range n.Detail {
		if box, found := outline.BoxOf(l); found && box.Text != "" && unicode.IsDigit(rune(box.Text[0])) {
			number, _, _ := strings.Cut(box.Text, " ")
			x.byStep[labelKey(strings.TrimSuffix(number, "."))] = n
		}
	}
	if found := leadingName().FindStringSubmatch(n.Label); found != nil {
		put(x.byLabel, labelKey(n.Label))
		x.stems[strings.ToLower(found[2])] = true
	} else if n.Position != "" {
		put(x.byPosition, n.Position)
		x.stems[""] = true
	}
}

// find returns what a name means to the node from, which may be nil. A bare number
// takes word, the last that was named. If there is nothing, id is the name's id where it has
// the shape of the plan's.
func (x *names) find(name, word string, from *Node) (found []*Node, id string) {
	name = finishWords().ReplaceAllString(strings.Trim(name, " *_`\"“”'[]:."), "")
	slug := plan.Slug(name)
	if titled := near(x.byTitle[slug], from); len(titled) == 1 {
		return titled, ""
	}
	if labelled := x.byLabel[labelKey(name)]; word == "" && labelled != nil {
		return near(labelled, from), ""
	}
	if ends := nameRange().FindStringSubmatch(name); ends != nil {
		first, _ := x.find(ends[1]+ends[2], word, from)
		last, _ := x.find(ends[1]+ends[3], word, from)
		if found = x.between(first, last); found != nil {
			return found, ""
		}
	}
	if found = x.withLead(name, word, from); found != nil {
		return found, ""
	}
	if lead := leadingName().FindStringSubmatch(name); lead != nil {
		id = lead[2] + lead[3]
		// A bare number that leads other words counts something: 5 seconds.
		counts := lead[4] != "" && strings.HasPrefix(name, lead[3])
		if !counts && (x.stems[strings.ToLower(lead[2])] || lead[2] == "T" || lead[1] != "") {
			return x.withID(id, from), id
		}
	}
	return first(x.byHeading[strings.TrimSuffix(slug, "-phase")]), ""
}

func first(nodes []*Node) []*Node { return nodes[:min(1, len(nodes))] }

// leadIn returns the lead that a name starts with.
func leadIn(name string) Lead {
	if found := firstLead().FindStringSubmatch(name); found != nil {
		return Lead{Word: strings.ToLower(found[1]), Number: found[2]}
	}
	return Lead{}
}

func (x *names) withLead(name, word string, from *Node) []*Node {
	lead := leadIn(name)
	if lead.Word == "" {
		lead = Lead{Word: word, Number: name}
	}
	if lead.Word == "" && from != nil && from.Group {
		lead.Word = from.Lead.Word
	}
	if lead.Word == "" {
		return nil
	}
	return first(near(x.byLead[lead.Key()], from))
}

func (x *names) withID(id string, from *Node) []*Node {
	found := x.byLabel[labelKey(id)]
	if found == nil {
		found = x.byPosition[id]
	}
	if found == nil {
		found = x.byLabel["t"+labelKey(id)]
	}
	// To 03-02, "01" is 03-01.
	if from != nil && found == nil && strings.Contains(from.Label, "-") {
		found = x.byLabel[labelKey(from.Label[:strings.LastIndexByte(from.Label, '-')+1]+id)]
	}
	return near(found, from)
}

// WithLabel returns the one task that has an id, or the task that it was joined to. It is for [Tree.Graph].
func (t *Tree) WithLabel(label string) *Node {
	found := t.names.withID(label, nil)
	if len(found) != 1 {
		return nil
	}
	return cmp.Or(found[0].host, found[0])
}

// near narrows several tasks with one name to those beside from, if any are.
func near(found []*Node, from *Node) []*Node {
	if len(found) < 2 || from == nil {
		return found
	}
	const around = 50
	at, _ := slices.BinarySearchFunc(found, from.Line, func(n *Node, line int) int { return n.Line - line })
	found = found[max(0, at-around):min(len(found), at+around)]
	for _, beside := range []func(n *Node) bool{
		func(n *Node) bool { return n.Parent == from.Parent },
		func(n *Node) bool { return n.group() == from.group() },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(n *Node) bool { return n == from || !beside(n) }); len(kept) > 0 {
			return kept
		}
	}
	return found
}

// group returns the nearest heading above n.
func (n *Node) group() *Node {
	for n = n.Parent; !n.Group; {
		n = n.Parent
	}
	return n
}

// between returns the tasks of a range, or its headings if it is one of those.
func (x *names) between(first, last []*Node) []*Node {
	if len(first) == 0 || len(last) == 0 {
		return nil
	}
	from := x.at[first[0]]
	to := x.at[last[0]]
	if from > to {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.nodes[from:to+1]), func(n *Node) bool {
		return n.Aside != "" || n.isPart() != first[0].isPart() || n.isPart() && n.Lead.Word != first[0].Lead.Word
	})
}

// byWords returns the one other task whose title has the words of a name.
func (x *names) byWords(name string, from *Node) []*Node {
	words := "-" + strings.TrimPrefix(plan.Slug(finishWords().ReplaceAllString(name, "")), "the-") + "-"
	var found []*Node
	for i, title := range x.titles {
		if x.nodes[i] != from && strings.Contains(title, words) {
			found = append(found, x.nodes[i])
			if len(found) > 1 {
				return nil
			}
		}
	}
	return found
}
