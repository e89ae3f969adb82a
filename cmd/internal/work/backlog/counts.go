package backlog

import "pullwork/gitstore/pages"

// Counts sizes up the board. Ready counts only items that pass the filter.
type Counts struct {
	Pages      int `json:"pages"`
	Open       int `json:"open"`
	Ready      int `json:"ready"`
	Unreadable int `json:"unreadable"`

	// Filtered counts the items that are ready, but for the filter.
	Filtered int `json:"-"`
}

// Count sizes up the board, with a filter.
func (v *View) Count(passes func(*pages.Page) bool) Counts {
	counts := Counts{Pages: len(v.Listing.Pages)}
	for i := range v.Listing.Pages {
		page := v.Page(i)
		if page.Problem != nil {
			counts.Unreadable++
		} else if !v.Status(i).Finished() {
			counts.Open++
		}
		if v.Graph.Ready(i) && passes(page) {
			counts.Ready++
		} else if v.Graph.Ready(i) {
			counts.Filtered++
		}
	}
	return counts
}
