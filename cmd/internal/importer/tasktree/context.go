package tasktree

import (
	"fmt"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
)

// Every item carries its context, so that is bounded, in bytes. Ground rules have
// room of their own, which other text cannot take.
const (
	sharedRoom  = 8 << 10
	headingRoom = 3 << 10
	rulesRoom   = 16 << 10
)

var rulesHeading = plan.Pattern(`(?i)constraint|\brules\b|convention|principle|guideline|guardrail|invariant|boundar|non-?goal|out of scope|` +
	`\bdo not\b|\bdon't\b|\bmust\b|important|approach|validation commands|definition of done|\bnotes?\b|decisions|requirements`)

// IsAboutRules reports whether a heading stands over what every task has to keep to.
func IsAboutRules(heading string) bool { return rulesHeading().MatchString(heading) }

// contexts quotes what a plan says around its tasks, since the one line of a task
// seldom says what it is for.
type contexts struct {
	// whole has the headings that all tasks are under, whose notes every item shares.
	whole  []*Node
	quoted map[*Node]string
	// most bounds each kind of room, so that a large plan's pages are no larger than a plan may be.
	most int
}

func newContexts(root *Node, tasks int) *contexts {
	c := &contexts{whole: []*Node{root}, quoted: map[*Node]string{root: ""}, most: plan.MaxBytes / max(1, tasks)}
	for n := root; len(n.Children) == 1 && n.Children[0].Group; {
		n = n.Children[0]
		c.whole = append(c.whole, n)
		c.quoted[n] = ""
	}
	return c
}

func (c *contexts) shared() string {
	var notes []Note
	for _, group := range c.whole {
		notes = append(notes, group.headedNotes()...)
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return a.Heading.Number - b.Heading.Number })
	return c.quote(notes, sharedRoom)
}

// of returns the context of the tasks in n: its heading or title, its text, and those of the headings above it.
func (c *contexts) of(n *Node) string {
	if _, known := c.quoted[n]; !known {
		c.quoted[n] = strings.TrimPrefix(c.of(n.group())+">\n"+c.quote(n.headedNotes(), headingRoom), ">\n")
	}
	return c.quoted[n]
}

// headedNotes returns n's notes, of which the first is its own heading and text.
func (n *Node) headedNotes() []Note {
	own := Note{outline.Line{Number: n.Line, Text: n.Text}, n.ownLines()}
	others := slices.DeleteFunc(slices.Clone(n.Notes), func(note Note) bool { return note.Heading.Text == "" })
	return append([]Note{own}, others...)
}

// quote returns the notes that there is room for as a quotation, and names the rest.
func (c *contexts) quote(notes []Note, room int) string {
	var parts, left []string
	room = min(room, c.most)
	forRules := min(rulesRoom, c.most)
	for i, note := range notes {
		text := strings.TrimSpace(outline.Join(boldHeadings(note.Lines)))
		heading := plain.Clip(strings.Trim(note.Heading.Text, "*"), 200)
		budget := &room
		if IsAboutRules(heading) {
			budget = &forRules
		}
		if len(text) > *budget {
			left = append(left, fmt.Sprintf("%s (line %d)", plan.Quote(heading), max(1, note.Heading.Number)))
			if i > 0 && budget == &room {
				continue
			}
			text = strings.ToValidUTF8(text[:*budget], "")
			text = text[:max(0, strings.LastIndexAny(text, " \n"))]
		}
		*budget = max(0, *budget-len(text)-len(heading))
		if heading != "" && (text != "" || i == 0) {
			parts = append(parts, "**"+heading+"**")
		}
		parts = append(parts, text)
	}
	if left != nil {
		parts = append(parts, "Read the rest in the plan, under "+plain.Some(left, 12)+".")
	}
	return plan.Quotation(plan.Paragraphs(parts...))
}

// boldHeadings keeps a page from taking the plan's headings for its own.
func boldHeadings(lines []outline.Line) []outline.Line {
	lines = slices.Clone(lines)
	for i, l := range lines {
		if text, level := outline.Heading(l.Text); level > 0 && !l.Code {
			lines[i].Text = "**" + strings.Trim(text, "*") + "**"
		}
	}
	return lines
}
