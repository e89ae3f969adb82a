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
	return func(page *pages.Page) bool {
		item := &page.Item
		return (priorities == nil || slices.Contains(priorities, item.Priority)) &&
			!slices.ContainsFunc(f.Labels, func(label string) bool { return !plain.ContainsFold(item.Labels, label) }) &&
			(f.Milestone == "" || strings.EqualFold(f.Milestone, item.Milestone)) &&
			(f.Assignee == "" || ws.Policy.Among(f.Assignee, item.Assignees)) &&
			(folders == nil || slices.ContainsFunc(folders, func(folder string) bool {
				return folder == "." || strings.HasPrefix(page.Path, folder+"/")
			}))
	}, nil
}

// AnyPage is the filter that passes everything.
func AnyPage(*pages.Page) bool { return true }
