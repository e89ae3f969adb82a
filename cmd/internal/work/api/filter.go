package api

import (
	"strings"

	"pullwork/cmd/internal/plain"
)

// A Filter narrows the board. An item passes if it fits every field that is set.
type Filter struct {
	// Priorities are numbers or words, of which the item has one.
	Priorities []string `json:"priority,omitempty"`
	// Labels are all on the item.
	Labels    []string `json:"label,omitempty"`
	Milestone string   `json:"milestone,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	// Under is a folder that holds the page, named from the root or the board.
	Under string `json:"under,omitempty"`
	// IDs are those of the items that a loop was given, spelled as the board has them. Their descendants pass too.
	IDs []string `json:"-"`
}

// String words the filter, and is empty for one that passes everything.
func (f Filter) String() string {
	var parts []string
	for _, field := range [][2]string{
		{"priority", strings.Join(f.Priorities, ",")}, {"label", strings.Join(f.Labels, ",")},
		{"milestone", f.Milestone}, {"assignee", f.Assignee}, {"under", f.Under}, {"items", plain.Some(f.IDs, 5)},
	} {
		if field[1] != "" {
			parts = append(parts, field[0]+"="+field[1])
		}
	}
	return strings.Join(parts, " ")
}
