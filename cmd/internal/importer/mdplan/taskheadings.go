package mdplan

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
)

// superpowers and ralphex write a "Task N" heading for each task, over its steps.

var (
	taskHeading    = plan.Pattern(`^#{2,4}\s+(?:Task|Iteration)\s+\d`)
	skillLine      = plan.Pattern(`^>?\W*For (?:agentic workers|Claude)\W.*\bsuperpowers:`)
	ralphexHeading = plan.Pattern(`^##\s+(?:Validation Commands|Implementation Steps|Development Approach)$`)
)

func isSuperpowers(d *document) bool {
	return d.has("superpowers:", skillLine().MatchString) && d.has("#", taskHeading().MatchString)
}

// readSuperpowers leaves out the line that tells an agent to carry out the whole plan.
func readSuperpowers(r *reader) {
	for _, s := range r.doc.top.All() {
		s.Lines = slices.DeleteFunc(s.Lines, func(l outline.Line) bool {
			return !l.Code && strings.Contains(l.Text, "superpowers:") && skillLine().MatchString(l.Text)
		})
	}
	r.readTasks()
}

func isRalphex(d *document) bool {
	return d.has("## ", ralphexHeading().MatchString) && d.has("#", taskHeading().MatchString)
}
