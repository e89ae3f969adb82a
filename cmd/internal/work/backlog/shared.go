package backlog

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A Shared is one reading of the board for callers who use one workspace in turn, and change
// nothing. Each gets the view that [Read] would have given them at that moment. The zero
// value has not read yet. It is not safe for concurrent use.
type Shared struct {
	first *View
	err   error
}

// Read reads the board the first time, and after that returns the same reading as the workspace's present caller sees it.
func (s *Shared) Read(ctx context.Context, ws *workspace.Workspace) (*View, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case s.first != nil:
		who, err := viewer(ctx, ws)
		if err != nil {
			return nil, err
		}
		return s.first.as(who), nil
	}
	s.first, s.err = Read(ctx, ws)
	if s.err == nil {
		s.first.common = &common{
			plans: map[planQuestion]*Plan{}, committed: map[*selection.Record][]string{}, dirty: map[look]*[]string{},
		}
	}
	return s.first, s.err
}

// ReadItem is [ReadItem]. A board on a server is read anew each time, since it is asked for the item first.
func (s *Shared) ReadItem(ctx context.Context, ws *workspace.Workspace, name string) (*View, int, error) {
	if _, onServer := ws.Board.(board.Fetched); onServer {
		return ReadItem(ctx, ws, name)
	}
	v, err := s.Read(ctx, ws)
	if err != nil {
		return nil, 0, err
	}
	i, err := v.Find(name)
	return v, i, err
}

// TakeAnswers takes in the answers that the board has, unless it has been read already.
func (s *Shared) TakeAnswers(ctx context.Context, ws *workspace.Workspace) {
	if s.first == nil && s.err == nil {
		feedback.Exchange(ctx, ws)
	}
}

// common is what the views of a [Shared] have worked out that is the same for every caller.
type common struct {
	plans map[planQuestion]*Plan
	// committed has the files that each record's work has changed, and dirty what a look into a worktree found.
	committed map[*selection.Record][]string
	dirty     map[look]*[]string
	// byName has the items whose pages give a name as an assignee or a claimant. It and ranking are nil until they are needed.
	byName  map[string][]int
	ranking *commonRanking
}

// as returns the view that another caller has of the same reading.
func (v *View) as(who workspace.Identity) *View {
	other := *v
	other.Caller = who.Actor
	other.inferred = who.Inferred
	other.states = map[int]selection.State{}
	other.unlisted = map[*selection.Record]selection.State{}
	other.others = nil
	other.derived = true
	other.ranking = nil
	return &other
}

// Concerning returns the items whose record or page names an actor, in the board's order. Every other
// item has the same state for that actor as for a stranger. The view has to come from a [Shared].
func (v *View) Concerning(actor string) []int {
	var items []int
	for i, record := range v.Records {
		if names(record, actor) {
			items = append(items, i)
		}
	}
	for name, named := range v.itemsByName() {
		if v.WS.Policy.Same(name, actor) {
			items = append(items, named...)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}

// names reports whether actor holds a record's item, or has worked on it.
func names(record *selection.Record, actor string) bool {
	switch {
	case record.Lease != nil && record.Lease.Actor == actor:
		return true
	case record.Merge != nil && record.Merge.Actor == actor:
		return true
	case record.Return != nil && record.Return.Holder.Actor == actor:
		return true
	case record.Question != nil && record.Question.Holder.Actor == actor:
		return true
	}
	return slices.ContainsFunc(record.Left, func(left selection.Lease) bool { return left.Actor == actor })
}

func (v *View) itemsByName() map[string][]int {
	if v.common.byName != nil {
		return v.common.byName
	}
	byName := map[string][]int{}
	for i := range v.Listing.Pages {
		item := &v.Page(i).Item
		for _, name := range item.Assignees {
			byName[name] = append(byName[name], i)
		}
		if item.ClaimedBy != "" {
			byName[item.ClaimedBy] = append(byName[item.ClaimedBy], i)
		}
	}
	v.common.byName = byName
	return byName
}
