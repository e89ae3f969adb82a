package backlog

import (
	"reflect"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
)

// Matcher returns the filter, less its IDs, as a test of a page.
func Matcher(ws *workspace.Workspace, f api.Filter) (func(*pages.Page) bool, error) {
	if reflect.ValueOf(f).IsZero() {
		return AnyPage, nil
	}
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
		lacksLabel := func(label string) bool { return !plain.ContainsFold(item.Labels, label) }
		holdsPage := func(folder string) bool { return folder == "." || strings.HasPrefix(page.Path, folder+"/") }
		switch {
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

// Matcher returns the whole filter as a test of one of the view's pages.
func (v *View) Matcher(f api.Filter) (func(*pages.Page) bool, error) {
	passes, err := Matcher(v.WS, f)
	if err != nil || len(f.IDs) == 0 {
		return passes, err
	}
	named := map[string]bool{}
	for _, i := range v.WithDescendants(f.IDs) {
		named[v.Page(i).Path] = true
	}
	return func(page *pages.Page) bool { return named[page.Path] && passes(page) }, nil
}

// AnyPage is the filter that passes everything.
func AnyPage(*pages.Page) bool { return true }
