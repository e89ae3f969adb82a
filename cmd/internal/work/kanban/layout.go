package kanban

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/report"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// recentEvents is how far back in the journal the Done column looks for its order.
const recentEvents = 1000

// A layout is where every item of a view stands. It holds only indexes, so
// that the cost of describing a card is paid just for those that are shown.
type layout struct {
	view      *backlog.View
	columns   map[ColumnID][]int
	stuck     map[TroubleKind][]int
	working   []int
	troubles  map[int]*Trouble
	ranked    map[int]selection.Candidate
	outlook   pick.Outlook
	described map[int]Card
	// report is as the command of that name has it. reported and alerts are its needs, and needs the board's.
	report      *report.Report
	reported    map[int]report.Need
	alerts      []Alert
	needs       map[int]*Trouble
	needing     map[TroubleKind][]int
	uncommitted changedPages
	supervision map[int]supervision
}

// newLayout places the items that pass. Who is working and what is stuck are told of
// all those in scope, so that no filter hides them.
func newLayout(v *backlog.View, filter api.Filter, passes, inScope func(*pages.Page) bool) (*layout, error) {
	l := &layout{
		view: v, outlook: pick.Foresee(v, filter, passes), columns: map[ColumnID][]int{}, stuck: map[TroubleKind][]int{},
		troubles: map[int]*Trouble{}, needs: map[int]*Trouble{}, needing: map[TroubleKind][]int{},
		described: map[int]Card{}, ranked: map[int]selection.Candidate{}, supervision: supervisionOf(v),
	}
	l.uncommitted, _ = uncommittedPages(v)   // the board is of use without the marks
	since, _ := report.ParseSince("", v.Now) // the default always parses
	var err error
	l.report, err = report.Of(v, since)
	if err != nil {
		return nil, err
	}
	l.reported, l.alerts = needsOf(v, l.report, len(l.uncommitted.pages) > 0)
	var items []int
	for i := range v.Listing.Pages {
		if inScope(v.Page(i)) {
			items = append(items, i)
		}
	}
	for _, candidate := range l.outlook.Ranked {
		l.ranked[candidate.Index] = candidate
	}
	tiers := make([]int, len(v.Listing.Pages))
	for _, candidate := range v.Rank(items) {
		i := candidate.Index
		st := v.State(i)
		if trouble := l.troubleOf(i, st); trouble != nil {
			l.troubles[i] = trouble
			l.stuck[trouble.Kind] = append(l.stuck[trouble.Kind], i)
		}
		if need := l.needOf(i); need != nil {
			l.needs[i] = need
			l.needing[need.Kind] = append(l.needing[need.Kind], i)
		}
		if st.Leased() && l.supervision[i] != runKilled {
			l.working = append(l.working, i)
		}
		if passes(v.Page(i)) {
			column := columnOf(v, i, st)
			l.columns[column] = append(l.columns[column], i)
			tiers[i] = l.tier(column, i, st)
		}
	}
	slices.SortStableFunc(l.working, func(a, b int) int {
		return v.Records[a].Lease.ExpiresAt.Compare(v.Records[b].Lease.ExpiresAt)
	})
	latestFirst(v, l.columns[ColumnDone])
	for _, column := range l.columns {
		slices.SortStableFunc(column, func(a, b int) int { return cmp.Compare(tiers[a], tiers[b]) })
	}
	return l, nil
}

// latestFirst brings to the front the items that were lately worked on.
// The order is only a courtesy, so a journal that cannot be read is ignored.
func latestFirst(v *backlog.View, finished []int) {
	if len(finished) < 2 {
		return
	}
	recency := map[int]int{}
	left := recentEvents
	_ = v.WS.Repo.State().Journal().Read(func(event state.Event) bool {
		if i, ok := v.IndexOf(event.Path); ok && recency[i] == 0 {
			recency[i] = left
		}
		left--
		return left > 0
	})
	slices.SortStableFunc(finished, func(a, b int) int { return recency[b] - recency[a] })
}

func (l *layout) isUncommitted(i int) bool {
	return len(l.uncommitted.only(l.view.Page(i).Path).pages) > 0
}

// tier orders a column before rank does. Ready leads with what can be taken,
// and the others with what is moving or needs somebody.
func (l *layout) tier(column ColumnID, i int, st selection.State) int {
	switch {
	case i == l.outlook.Next || st.Leased():
		return 0
	case column == ColumnReady && (l.troubles[i] != nil || st.Class != selection.Free):
		return 3
	case l.troubles[i] != nil || l.needs[i] != nil && l.needs[i].Kind != ToReview:
		return 1
	case l.view.Status(i) == selection.Cancelled:
		return 3
	}
	return 2
}

func (l *layout) stuckOn(i int, kind TroubleKind) bool {
	is := func(trouble *Trouble) bool { return trouble != nil && (kind == "any" || kind == trouble.Kind) }
	return kind == "" || is(l.troubles[i]) || is(l.needs[i])
}

func mentions(v *backlog.View, i int, words []string) bool {
	if len(words) == 0 {
		return true
	}
	item := &v.Page(i).Item
	fields := slices.Concat([]string{item.ID, item.Title, item.Milestone, item.ClaimedBy}, item.Labels, item.Assignees)
	if record := v.Records[i]; record != nil {
		fields = append(fields, record.Principal())
	}
	text := strings.ToLower(strings.Join(fields, " "))
	lacks := func(word string) bool { return !strings.Contains(text, word) }
	if slices.ContainsFunc(words, lacks) {
		text += " " + strings.ToLower(markdown.Body(v.Content(i)))
	}
	return !slices.ContainsFunc(words, lacks)
}
