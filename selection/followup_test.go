package selection

import (
	"slices"
	"strings"
	"testing"
)

func TestAFollowUpNeverComesBeforePlannedWorkOfItsFilersPriority(t *testing.T) {
	items := []Item{
		{ID: "pushy", Priority: 1, Order: "a"}, {ID: "modest", Priority: 5},
		{ID: "same", Priority: 2}, {ID: "lower", Priority: 3},
	}
	for i := range items {
		items[i].Path = "tasks/" + items[i].ID + ".md"
		items[i].Status = Todo
	}
	candidates := []Candidate{{Index: 0, FilerPriority: 2, Assigned: true}, {Index: 1, FilerPriority: 2}, {Index: 2, Overlaps: true}, {Index: 3}}
	NewGraph(items, "tasks", strings.ToLower).Rank(candidates, nil)
	var order []string
	for _, c := range candidates {
		order = append(order, items[c.Index].ID)
	}
	if want := []string{"same", "pushy", "lower", "modest"}; !slices.Equal(order, want) {
		t.Errorf("the order is %v, want %v", order, want)
	}
}
