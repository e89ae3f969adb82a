package selection

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func graphOfPaths(paths ...string) *Graph {
	var items []Item
	for _, p := range paths {
		items = append(items, Item{ID: strings.TrimSuffix(path.Base(p), ".md"), Path: p, Status: Todo})
	}
	return NewGraph(items, "tasks", strings.ToLower)
}

func TestALinkMayBeShort(t *testing.T) {
	g := graphOfPaths("tasks/T04-sso.md", "tasks/T40-x.md", "tasks/a/003-db.md", "tasks/b/3_task.md", "tasks/done/M1-T02b-ui.md", "tasks/2fa.md")
	for text, want := range map[string][]int{
		"T4": {0}, "t-04": {0}, "Task 3": {2}, "#3": {2}, "M1-T02B": {4}, "M1": {4}, "../todo/M1-T02b-ui.md": {4},
		"T5": {}, "4": {}, "2": {}, "T4-T9": {}, "T04-other": {}, "": {},
	} {
		if got := g.FindLink(text, "tasks/a/page.md"); !slices.Equal(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
	if got := g.Find("T4", "tasks/a/page.md"); len(got) > 0 {
		t.Errorf("Find took a short name for %v", got)
	}
}

func TestAWordInProseBlocksOnlyIfItNamesAnotherItem(t *testing.T) {
	g := NewGraph([]Item{
		{ID: "a", Status: Todo, MaybeBlockedBy: []string{"a", "boto3"}},
		{ID: "b", Status: Todo, MaybeBlockedBy: []string{"a"}},
	}, "tasks", strings.ToLower)
	if !g.Ready(0) || !slices.Equal(g.WhyNot(1), []WhyNot{OpenBlocker}) {
		t.Errorf("a: %v, b: %v", g.WhyNot(0), g.WhyNot(1))
	}
}

func TestANumberThatStartsAgainInEachFolder(t *testing.T) {
	g := graphOfPaths("tasks/old/001.md", "tasks/old/002.md", "tasks/new/002.md", "tasks/cal/3.md", "tasks/cal/004.md")
	for link, want := range map[[2]string][]int{
		{"002", "new/003"}: {2}, {"002", "web/003"}: {1, 2}, {"001", "new/003"}: {0},
		{"001", "cal/35"}: {}, {"001", "cal/135"}: {}, {"003", "cal/35"}: {}, {"004", "cal/35"}: {4}, {"3", "web/35"}: {3},
	} {
		if got := g.FindLink(link[0], "tasks/"+link[1]+".md"); !slices.Equal(got, want) {
			t.Errorf("%s in %s names %v, want %v", link[0], link[1], got, want)
		}
	}
	if got := graphOfPaths("tasks/done/042.md", "tasks/done/099.md").FindLink("042", "tasks/todo/100.md"); len(got) != 1 {
		t.Errorf("in one long count, 042 names %v", got)
	}
}

func TestALinkMayNameATasksFolder(t *testing.T) {
	g := NewGraph([]Item{{ID: "export", Path: "tasks/export/task.md"}, {ID: "search", Path: "tasks/done/search/task.md"}}, "tasks", strings.ToLower)
	for _, text := range []string{"search", "../done/search/", "../search/task.md"} {
		if got := g.FindLink(text, "tasks/web/task.md"); !slices.Equal(got, []int{1}) {
			t.Errorf("%q names %v", text, got)
		}
	}
}
