package beads

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

// lacksLinks reports whether bd counted dependencies that it did not print, as some versions of `bd list` do.
func (i issue) lacksLinks() bool { return i.DependencyCount > len(i.Dependencies) }

// holdUnlinked sends to the backlog the issues that may wait for others which the list
// does not name: those that lack links, and the epics that those may be parts of.
// The plan has a task for each of the first issues.
func holdUnlinked(p *plan.Plan, issues []issue) {
	if !slices.ContainsFunc(issues, issue.lacksLinks) {
		return
	}
	first := 0
	for at := range p.Tasks {
		task := &p.Tasks[at]
		i := issues[at]
		mayHaveParts := strings.EqualFold(i.Type, "epic") && i.DependentCount > 0
		if task.Status != selection.Todo || !i.lacksLinks() && !mayHaveParts {
			continue
		}
		task.Status = selection.Backlog
		p.Skip(task.Line, "%s has dependencies that this list does not name, so it goes to the backlog", task.ID)
		if first == 0 {
			first = task.Line
		}
	}
	if first > 0 {
		p.Skip(first, "to have the issues in their order, delete any pages that this import made, and run %s", importAll)
	}
}
