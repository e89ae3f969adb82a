package kanban

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/pick"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// recentEvents is how far back in the journal the Done column looks for its order.
const recentEvents = 1000

// A layout is where every item stands for one caller and one filter. It holds only indexes, so
// that the cost of describing a card is paid just for those that are shown.
type layout struct {
	*survey
	view    *backlog.View
	outlook pick.Outlook
	// rankOf has each candidate's place in the outlook, counted from 1.
	rankOf []int32
	// concerned marks the items that the caller may see otherwise than a stranger does.
	concerned []bool

	columns map[ColumnID][]int
	working []int
	// troubles and needs are by item, and stuck and needing have the items of each kind.
	troubles, needs []*Trouble
	stuck, needing  map[TroubleKind][]int
	described       map[int]*Card
}

// A spot is where one item stands, under any filter.
type spot struct {
	// column is empty until the item has been looked at.
	column        ColumnID
	tier          int
	working       bool
	trouble, need *Trouble
}

// newLayout places the items that pass. Who is working and what is stuck are told of
// all those in scope, so that no filter hides them.
func newLayout(v *backlog.View, s *survey, filter api.Filter, passes, inScope func(*pages.Page) bool) *layout {
	count := len(v.Listing.Pages)
	l := &layout{
		survey: s, view: v, rankOf: make([]int32, count), concerned: make([]bool, count),
		columns: map[ColumnID][]int{}, troubles: make([]*Trouble, count), needs: make([]*Trouble, count),
		stuck: map[TroubleKind][]int{}, needing: map[TroubleKind][]int{}, described: map[int]*Card{},
	}
	for _, i := range v.Concerning(v.Caller) {
		l.concerned[i] = true
	}
	items := make([]int, 0, count)
	for i := range v.Listing.Pages {
		if inScope(v.Page(i)) {
			items = append(items, i)
		}
	}
	v.ForgetUncommitted()
	ranked := v.Rank(items)
	l.outlook = pick.Foresee(v, filter, passes)
	for at, candidate := range l.outlook.Ranked {
		l.rankOf[candidate.Index] = int32(at + 1)
	}
	l.place(ranked, passes)
	return l
}

// place puts items, which are in rank order, into the columns and the lists.
func (l *layout) place(ranked []selection.Candidate, passes func(*pages.Page) bool) {
	v := l.view
	tiered := map[ColumnID]*[tiers][]int{}
	for _, spec := range columnSpecs {
		tiered[spec.id] = new([tiers][]int)
	}
	// The pages are visited in their own order, which on a large board is several times as fast as in that of their rank.
	passing := make([]bool, len(v.Listing.Pages))
	for i := range passing {
		passing[i] = passes(v.Page(i))
	}
	for _, candidate := range ranked {
		i := candidate.Index
		at := l.spotOf(i)
		if at.trouble != nil {
			l.troubles[i] = at.trouble
			l.stuck[at.trouble.Kind] = append(l.stuck[at.trouble.Kind], i)
		}
		if at.need != nil {
			l.needs[i] = at.need
			l.needing[at.need.Kind] = append(l.needing[at.need.Kind], i)
		}
		if at.working {
			l.working = append(l.working, i)
		}
		if i == l.outlook.Next {
			at.tier = 0
		}
		if passing[i] {
			tier := &tiered[at.column][at.tier]
			*tier = append(*tier, i)
		}
	}
	slices.SortStableFunc(l.working, func(a, b int) int {
		return v.Records[a].Lease.ExpiresAt.Compare(v.Records[b].Lease.ExpiresAt)
	})
	for at, finished := range tiered[ColumnDone] {
		tiered[ColumnDone][at] = l.latestFirst(finished)
	}
	for id, column := range tiered {
		l.columns[id] = slices.Concat(column[:]...)
	}
}

// spotOf works out where item i stands, unless that is known from another caller.
func (l *layout) spotOf(i int) spot {
	if !l.concerned[i] && l.commonSpots[i].column != "" {
		return l.commonSpots[i]
	}
	st := l.view.State(i)
	l.troubles[i] = l.troubleOf(i, st)
	l.needs[i] = l.needOf(i)
	column := columnOf(l.view, i, st)
	at := spot{
		column: column, tier: l.tier(column, i, st), trouble: l.troubles[i], need: l.needs[i],
		working: st.Leased() && l.supervision[i] != runKilled,
	}
	if !l.concerned[i] {
		l.commonSpots[i] = at
	}
	return at
}

// latestFirst brings to the front the items that were lately worked on.
func (l *layout) latestFirst(finished []int) []int {
	if len(finished) < 2 {
		return finished
	}
	recency := l.recency()
	var recent []int
	rest := make([]int, 0, len(finished))
	for _, i := range finished {
		if recency[i] > 0 {
			recent = append(recent, i)
		} else {
			rest = append(rest, i)
		}
	}
	slices.SortFunc(recent, func(a, b int) int { return cmp.Compare(recency[b], recency[a]) })
	return append(recent, rest...)
}

// recencyOf is higher for an item that was worked on later, and zero for most.
// The order is only a courtesy, so a journal that cannot be read is ignored.
func recencyOf(v *backlog.View) []int {
	recency := make([]int, len(v.Listing.Pages))
	left := recentEvents
	_ = v.WS.Repo.State().Journal().Read(func(event state.Event) bool {
		if i, ok := v.IndexOf(event.Path); ok && recency[i] == 0 {
			recency[i] = left
		}
		left--
		return left > 0
	})
	return recency
}

func (l *layout) isUncommitted(i int) bool {
	return len(l.uncommitted.only(l.view.Page(i).Path).pages) > 0
}

// tiers is how many values [layout.tier] has.
const tiers = 4

// tier orders a column before rank does. Ready leads with what can be taken,
// and the others with what is moving or needs somebody.
func (l *layout) tier(column ColumnID, i int, st selection.State) int {
	switch {
	case st.Leased():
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

func (l *layout) mentions(i int, words []string) bool {
	v := l.view
	if len(words) == 0 {
		return true
	}
	item := &v.Page(i).Item
	fields := slices.Concat([]string{item.ID, item.Title, item.Milestone, item.ClaimedBy}, item.Labels, item.Assignees)
	if record := v.Records[i]; record != nil {
		fields = append(fields, record.Principal())
	}
	text := strings.ToLower(strings.Join(fields, " "))
	lacks := func(word string) bool { return !strings.Contains(text, word) && !strings.Contains(l.body(v, i), word) }
	return !slices.ContainsFunc(words, lacks)
}
