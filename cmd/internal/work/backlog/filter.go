package backlog

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
)

// Matcher returns the filter as a test of a page.
func Matcher(ws *workspace.Workspace, f api.Filter) (func(*pages.Page) bool, error) {
	var priorities []int
	for _, word := range f.Priorities {
		priority, ok := ws.Board.Priority(word)
		if !ok {
			return nil, api.Usage("--priority "+word+" is not a priority", "use 1 (highest) to 5, or critical, high, medium or low")
		}
		priorities = append(priorities, priority)
	}
	var folders []string
	if f.Under != "" {
		paths, err := ws.Spellings(f.Under)
		if err != nil {
			return nil, err
		}
		folders = append([]string{ws.Board.Dir() + "/" + paths[0]}, paths...)
	}
	named := map[string]bool{}
	for _, id := range f.IDs {
		named[id] = true
	}
	return func(page *pages.Page) bool {
		item := &page.Item
		lacksLabel := func(label string) bool { return !plain.ContainsFold(item.Labels, label) }
		holdsPage := func(folder string) bool { return folder == "." || strings.HasPrefix(page.Path, folder+"/") }
		switch {
		case len(named) > 0 && !named[item.ID]:
			return false
		case priorities != nil && !slices.Contains(priorities, item.Priority):
			return false
		case slices.ContainsFunc(f.Labels, lacksLabel):
			return false
		case f.Milestone != "" && !strings.EqualFold(f.Milestone, item.Milestone):
			return false
		case f.Assignee != "" && !ws.Policy.Among(f.Assignee, item.Assignees):
			return false
		}
		return folders == nil || slices.ContainsFunc(folders, holdsPage)
	}, nil
}

// AnyPage is the filter that passes everything.
func AnyPage(*pages.Page) bool { return true }
