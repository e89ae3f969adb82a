package mdplan

import (
	"strconv"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/selection"
)

// One plan of GSD has its tasks in elements such as <task type="auto">. They hold
// markdown and code as written, so they are not XML.

var (
	taskElement = plan.Pattern(`^<task(?:\s+[^>]*)?>`)
	nameElement = plan.Pattern(`^<name>\s*(.*?)\s*</name>$`)
)

func isGSDPlan(d *document) bool {
	return d.has("<tasks>", func(text string) bool { return text == "<tasks>" }) && d.has("<task", taskElement().MatchString)
}

func readGSDPlan(r *reader) {
	r.Sequence = true
	var shared []outline.Line
	var n *tasktree.Node
	for _, l := range r.doc.lines {
		name := nameElement().FindStringSubmatch(l.Text)
		switch {
		case r.Full():
			return
		case !l.Code && taskElement().MatchString(l.Text):
			n = &tasktree.Node{Line: l.Number, Label: strconv.Itoa(len(r.Root.Children) + 1), Text: "Checkpoint"}
			n.Task.Status = selection.Todo
			// Work goes on past a look at it, but not past a decision or a login.
			if strings.Contains(l.Text, "checkpoint:human-verify") {
				n.Aside = plan.ForPerson
			} else if strings.Contains(l.Text, "checkpoint:") {
				n.NeedsPerson = true
			}
			r.Add(r.Root, n)
		case n == nil:
			shared = append(shared, l)
		case !l.Code && l.Text == "</task>":
			n = nil
		case !l.Code && name != nil:
			_, n.Text = tasktree.LeadOf(name[1])
		default:
			n.Detail = append(n.Detail, l)
		}
	}
	r.Root.Notes = []tasktree.Note{{Lines: shared}}
}
