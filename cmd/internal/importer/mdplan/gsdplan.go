package mdplan

import (
	"io/fs"
	"path"
	"slices"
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
	fields := outline.Line{Text: "```yaml\n" + strings.TrimSpace(frontMatter(r.doc.text)) + "\n```", Code: true}
	r.Root.Notes = []tasktree.Note{{Lines: shared}, {Heading: outline.Line{Number: 1, Text: "Requirements, from the front matter"}, Lines: []outline.Line{fields}}}
	r.placeInPhase()
}

// placeInPhase finishes the tasks of a plan that has its summary, and holds them back while another that it needs has none.
func (r *reader) placeInPhase() {
	hasSummary := func(id string) bool {
		if r.doc.Folder == nil {
			return false
		}
		names, _ := fs.Glob(r.doc.Folder, "*-SUMMARY.md") // the pattern is sound
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.HasSuffix("-"+name, "-"+id+"-SUMMARY.md") && r.doc.finishes(name)
		})
	}
	done := hasSummary(strings.TrimSuffix(path.Base(r.doc.Path), "-PLAN.md"))
	needed := slices.DeleteFunc(fieldsOf(r.doc.text).DependsOn, hasSummary)
	for _, n := range r.Root.Children {
		if done {
			n.Task.Status = selection.Done
		} else if len(needed) > 0 {
			n.Task.Status = selection.Backlog
		}
	}
	if len(needed) > 0 && !done {
		r.Plan.Skip(1, "the plan depends on %s, with no summary beside it, so its tasks go to the backlog; to keep the order of all plans, import ROADMAP.md", plan.Quote(strings.Join(needed, ", ")))
	}
}
