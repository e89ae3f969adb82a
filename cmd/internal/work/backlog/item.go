package backlog

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/markdown"
	"pullwork/selection"
)

// Item describes item i, with its freshness if it is ready.
func (v *View) Item(i int) api.Item {
	page := v.Page(i)
	st := v.State(i)
	item := api.Item{
		ID: page.Item.ID, Ref: v.Graph.Ref(i), Path: page.Path, Title: page.Item.Title,
		Status: v.Status(i), Priority: page.Item.Priority,
		Ready: v.Graph.Ready(i), WhyNot: v.Graph.WhyNot(i),
		BlockedBy: v.IDs(v.Graph.Blockers(i)), UnknownBlockers: v.Graph.UnknownBlockers(i),
		Assignees: page.Item.Assignees, Labels: page.Item.Labels, Milestone: page.Item.Milestone,
		Phase: st.Phase, Class: st.Class, ClassReason: st.Why, Claim: api.ClaimOf(v.Records[i]),
	}
	if fetched, ok := v.WS.Board.(board.Fetched); ok {
		item.URL = fetched.URL(page.Path)
	}
	if item.Status == "" {
		item.Status = "unknown"
		item.StatusText = page.Item.StatusText
	}
	if parent, ok := v.Graph.Parent(i); ok {
		item.Parent = v.ID(parent)
	}
	if st.Class == selection.Reclaimable {
		item.Previous = api.PreviousOf(st.Started)
	}
	if m := st.Awaiting; m != nil {
		item.AwaitingMerge = &api.Awaiting{Actor: m.Actor, Branch: m.Branch, Worktree: m.Worktree, Status: m.Status, Since: m.At, Overdue: st.Overdue}
		if record := v.Records[i]; record != nil && record.Pull != nil {
			item.AwaitingMerge.Pull = record.Pull.URL
		}
	}
	if record := v.Records[i]; record != nil && !v.Graph.Finished(i) {
		describeRecord(&item, record)
	}
	if item.Ready {
		item.Freshness = new(v.Judge(i).Brief())
	}
	return item
}

// Items is Item for several.
func (v *View) Items(indexes []int) []api.Item {
	items := make([]api.Item, len(indexes))
	for at, i := range indexes {
		items[at] = v.Item(i)
	}
	return items
}

// Problems lists the pages and leases that cannot be read.
func (v *View) Problems() []api.Problem {
	problems := []api.Problem{}
	for i := range v.Listing.Pages {
		if problem := v.ProblemOf(i); problem != nil {
			problems = append(problems, *problem)
		}
	}
	return append(problems, RemoteProblems(v.Ledger)...)
}

// ProblemOf is what keeps item i's page from being read, here or on the target, or nil.
func (v *View) ProblemOf(i int) *api.Problem {
	switch page := v.Page(i); {
	case page.Problem != nil:
		return &api.Problem{Path: page.Path, Line: page.Problem.Line, Message: page.Problem.Message}
	case page.Theirs != nil && page.Theirs.Problem != nil:
		return &api.Problem{Path: page.Path, Line: page.Theirs.Problem.Line, Message: "on " + v.Target.Ref + ": " + page.Theirs.Problem.Message}
	}
	return nil
}

// Content returns the bytes of item i as the view has it, or nil if the page is
// unreadable or has just gone.
func (v *View) Content(i int) []byte {
	if v.Page(i).Problem != nil {
		return nil
	}
	data, err := v.WS.Board.Text(v.Ctx, v.Listing, v.Target, v.Page(i))
	if err != nil {
		return nil
	}
	return data
}

// CriteriaOf returns a page's acceptance criteria, never nil.
func CriteriaOf(data []byte) []api.Criterion {
	criteria := []api.Criterion{}
	for _, c := range markdown.Criteria(data) {
		criteria = append(criteria, api.Criterion{Text: c.Text, Done: c.Done})
	}
	return criteria
}

// RemoteProblems names the leases on the claims remote that cannot be read.
func RemoteProblems(ledger *gitstore.Ledger) []api.Problem {
	var problems []api.Problem
	for _, record := range ledger.Records() {
		if record.Lease != nil && record.Lease.Problem != "" {
			problems = append(problems, api.Problem{Path: record.Path, Message: record.Lease.Problem +
				"; it holds its path until the tool is upgraded, the ref is deleted, or `next ITEM --force` replaces it"})
		}
	}
	return problems
}

// ModelOf is the model that a page names, or "".
func ModelOf(item *markdown.Item) string {
	at := slices.IndexFunc(item.Other, func(field markdown.Field) bool { return field.Key == "model" })
	if at < 0 {
		return ""
	}
	return strings.Clone(strings.Join(item.Other[at].Values, ", "))
}
