package selection

import (
	"slices"
	"strings"
	"testing"
)

func TestWavesFollowBlockersAndParents(t *testing.T) {
	rows := []struct {
		item Item
		want int
	}{
		{Item{ID: "done", Status: Done}, 0},
		{Item{ID: "whole", Status: Todo, BlockedBy: []string{"first"}}, 4},
		{Item{ID: "late", Status: Todo, Parent: "whole", BlockedBy: []string{"early"}}, 3},
		{Item{ID: "early", Status: Todo, Parent: "whole"}, 2},
		{Item{ID: "first", Status: Todo, BlockedBy: []string{"done"}}, 1},
		{Item{ID: "someday", Status: Backlog}, Never},
		{Item{ID: "behind", Status: Todo, BlockedBy: []string{"first", "someday"}}, Never},
		{Item{ID: "part", Status: Todo, Parent: "behind"}, Never},
		{Item{ID: "free-part", Status: Todo, Parent: "someday"}, 1},
		{Item{ID: "hen", Status: Todo, Parent: "egg"}, Never},
		{Item{ID: "egg", Status: Todo, Parent: "hen"}, Never},
		{Item{ID: "chick", Status: Todo, Parent: "hen"}, Never},
		{Item{ID: "reserved", Status: Todo}, Never},
	}
	var items []Item
	var want []int
	for _, row := range rows {
		items = append(items, row.item)
		want = append(want, row.want)
	}
	got := NewGraph(items, "tasks", strings.ToLower).Waves(func(i int) bool { return items[i].ID == "reserved" })
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
