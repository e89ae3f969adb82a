package backlog

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// A ListRequest asks for the open items, or only the ready ones, or all.
type ListRequest struct {
	api.Filter
	Ready, All bool
	// Limit, if it is not zero, is how many items to describe.
	Limit int
}

// An ItemList is items, ready ones first in rank order, and the unreadable pages.
type ItemList struct {
	Items []api.Item `json:"items"`
	// Total counts the items before any limit.
	Total    int           `json:"total"`
	Problems []api.Problem `json:"problems"`
	// Unfetched is set if the board is on a server that was not asked.
	Unfetched bool `json:"-"`
}

// List describes the board.
func List(ctx context.Context, ws *workspace.Workspace, req ListRequest) (*ItemList, error) {
	return new(Shared).List(ctx, ws, req)
}

// List is [List].
func (s *Shared) List(ctx context.Context, ws *workspace.Workspace, req ListRequest) (*ItemList, error) {
	switch {
	case req.Ready && req.All:
		return nil, api.Usage("--ready and --all exclude each other", "give one of them")
	case req.Limit < 0:
		return nil, api.NegativeLimit()
	}
	passes, err := Matcher(ws, req.Filter)
	if err != nil {
		return nil, err
	}
	s.TakeAnswers(ctx, ws)
	v, err := s.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	order := listed(v, passes, req.Ready, req.All)
	list := &ItemList{Total: len(order), Problems: v.Problems(), Unfetched: v.Unfetched()}
	if req.Limit > 0 {
		order = order[:min(len(order), req.Limit)]
	}
	list.Items = v.Items(order)
	return list, nil
}

// Unfetched reports whether the board is a copy that its server may have moved on from.
func (v *View) Unfetched() bool {
	fetched, ok := v.WS.Board.(board.Fetched)
	return ok && fetched.FetchedAt().Before(v.Now) && v.Now.Sub(fetched.FetchedAt()) < v.WS.Config.FetchTTL
}

// listed orders the readable items that pass: ready, then open, then finished.
func listed(v *View, passes func(*pages.Page) bool, readyOnly, finishedToo bool) []int {
	var ready, open, finished []int
	for i := range v.Listing.Pages {
		switch page := v.Page(i); {
		case page.Problem != nil || !passes(page):
		case v.Graph.Ready(i):
			ready = append(ready, i)
		case readyOnly:
		case !v.Status(i).Finished(), v.Records[i] != nil && v.State(i).Phase == selection.PhaseStranded:
			open = append(open, i)
		case finishedToo:
			finished = append(finished, i)
		}
	}
	order := make([]int, 0, len(ready)+len(open)+len(finished))
	for _, group := range [][]int{ready, open, finished} {
		for _, candidate := range v.Rank(group) {
			order = append(order, candidate.Index)
		}
	}
	return order
}

// A Detail is one item in full.
type Detail struct {
	api.Item
	// Offered says whether a plain selection pass could give it to the caller.
	Offered bool `json:"offered"`
	// NotOffered is why not.
	NotOffered    *api.Skip       `json:"not_offered,omitempty"`
	Unblocks      []string        `json:"unblocks"`
	Children      []string        `json:"children"`
	Scope         []string        `json:"scope"`
	ExpectedFiles []string        `json:"expected_files"`
	Criteria      []api.Criterion `json:"acceptance_criteria"`
	Verify        []string        `json:"verify"`
	Body          string          `json:"body"`
}

// Show describes one item, and why it is not offered.
func Show(ctx context.Context, ws *workspace.Workspace, name string) (*Detail, error) {
	return new(Shared).Show(ctx, ws, name)
}

// Show is [Show].
func (s *Shared) Show(ctx context.Context, ws *workspace.Workspace, name string) (*Detail, error) {
	s.TakeAnswers(ctx, ws)
	v, i, err := s.ReadItem(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	page := v.Page(i)
	data := v.Content(i)
	dependents := v.Graph.Dependents(i)
	if v.WS.Mirror() != nil { // such a board lists only some of its closed items
		dependents = slices.DeleteFunc(slices.Clone(dependents), v.Graph.Finished)
	}
	detail := &Detail{
		Item: v.Item(i), Unblocks: v.IDs(dependents), Children: v.IDs(v.Graph.Children(i)),
		Scope: api.OrEmpty(page.Item.Scope), ExpectedFiles: api.OrEmpty(ExpectedFiles(&page.Item)),
		Criteria: CriteriaOf(data), Verify: api.OrEmpty(page.Item.Verify), Body: markdown.Body(data),
	}
	if detail.Freshness == nil && page.Problem == nil && !v.Status(i).Finished() {
		detail.Freshness = new(v.Judge(i).Brief())
	}
	_, detail.NotOffered = Consider(v, selection.Candidate{Index: i}, &api.NextRequest{})
	if skip := detail.NotOffered; skip != nil && !detail.Ready && detail.Class == selection.Free {
		skip.Hint = nil // to look at an item is not to ask for it
	}
	detail.Offered = detail.NotOffered == nil
	return detail, nil
}

// Eligible lists, in rank order, at most limit items that are ready, free and
// not stale. Total counts no further than the list does.
func Eligible(ctx context.Context, ws *workspace.Workspace, filter api.Filter, limit int) (*ItemList, error) {
	passes, err := Matcher(ws, filter)
	if err != nil {
		return nil, err
	}
	feedback.Exchange(ctx, ws)
	v, err := Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	list := &ItemList{Items: []api.Item{}, Problems: v.Problems()}
	for _, i := range listed(v, passes, true, false) {
		if list.Total == limit {
			break
		}
		if v.State(i).Class == selection.Free && v.Judge(i).Classification != selection.Stale {
			list.Items = append(list.Items, v.Item(i))
			list.Total++
		}
	}
	return list, nil
}
