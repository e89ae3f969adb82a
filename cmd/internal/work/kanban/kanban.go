package kanban

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
)

const (
	// glanceCards bounds each list of the summary above the columns.
	glanceCards = 50
	// facetValues bounds the labels and milestones offered as filters.
	facetValues = 200
)

// A Request asks for the board in columns.
type Request struct {
	api.Filter
	// Search and Stuck narrow only the columns and InFilter. Every word of Search is in a
	// card's id, title, labels, milestone, assignees, holder or text. Stuck is a kind
	// of trouble, or "any".
	Search string
	Stuck  TroubleKind
	// Limit is the most cards in a column, or 0 for all. Limits replaces it for some.
	Limit  int
	Limits map[ColumnID]int
	// AsFetched has a board on a server answer from the clone's copy, however old that is.
	AsFetched bool
}

// An Overview is the board in columns, and a summary of it.
type Overview struct {
	// Now is the time that leases are to be counted down from.
	Now       time.Time `json:"now"`
	Actor     string    `json:"actor"`
	Name      string    `json:"name"`
	TargetRef string    `json:"target_ref"`

	// Working is the cards under a live lease, the one that ends soonest first, less those
	// whose run was killed. No filter narrows it, or Stuck.
	Working Cards `json:"working"`
	// Fleet is nil if no run is alive in this clone.
	Fleet *Fleet `json:"fleet,omitempty"`
	// Stopped is the report's account of a run that ended with work left. It is nil while any run is alive.
	Stopped *report.Stopped `json:"stopped,omitempty"`
	// InFilter is nil unless the request narrows the columns. Unlike Next, it keeps to Search and Stuck too.
	InFilter *InFilter `json:"in_filter,omitempty"`
	// Next is what selection would offer the caller, fetching nothing and
	// whatever the caller holds. If there is nothing, NoNext says why.
	Next    *Card      `json:"next"`
	NoNext  *api.Error `json:"no_next,omitempty"`
	Stuck   []Stuck    `json:"stuck"`
	Columns []Column   `json:"columns"`

	// NeedsYou are the cards that only a person can move on, and Alerts such needs as no card has.
	NeedsYou    []Stuck      `json:"needs_you"`
	Alerts      []Alert      `json:"alerts"`
	Landing     Landing      `json:"landing"`
	Uncommitted *Uncommitted `json:"uncommitted,omitempty"`
	// Shared is set if other clones share the leases, so that [Fetch] has work to do.
	// Unpushed is then the command that shows them the commits that only this one has.
	Shared   bool   `json:"shared"`
	Unpushed string `json:"unpushed,omitempty"`
	// CheckedAt is when the board's server last confirmed the items, if it is on one. [Fetch] asks it again.
	CheckedAt time.Time `json:"checked_at,omitzero"`

	// Labels and Milestones are the commonest on the whole board.
	Labels     []string `json:"labels"`
	Milestones []string `json:"milestones"`
	// Priorities are those that a new item can be given.
	Priorities []int `json:"priorities"`
}

// Cards are the first of Total cards.
type Cards struct {
	Total int    `json:"total"`
	Cards []Card `json:"cards"`
}

// A Column holds its cards in the order in which they matter.
type Column struct {
	ID    ColumnID `json:"id"`
	Title string   `json:"title"`
	// Accepts is false where the board's dialect has no status for the column.
	Accepts bool `json:"accepts"`
	Cards
}

// Stuck is the cards with one kind of trouble.
type Stuck struct {
	Kind TroubleKind `json:"kind"`
	// Noun is what to call Total of them.
	Noun string `json:"noun"`
	Cards
}

// LayOut lays the board out. It changes nothing and never fetches.
func LayOut(ctx context.Context, ws *workspace.Workspace, req Request) (*Overview, error) {
	return new(Shared).LayOut(ctx, ws, req)
}

// LayOut is [LayOut]. All its callers have to agree in AsFetched.
func (s *Shared) LayOut(ctx context.Context, ws *workspace.Workspace, req Request) (*Overview, error) {
	if err := req.validate(); err != nil {
		return nil, err
	}
	passes, err := backlog.Matcher(ws, req.Filter)
	if err != nil {
		return nil, err
	}
	if req.AsFetched {
		defer UseCopy(ws)()
	}
	v, surveyed, err := s.survey(ctx, ws)
	if err != nil {
		return nil, err
	}
	l := newLayout(v, surveyed, req.Filter, passes, backlog.AnyPage)
	words := strings.Fields(strings.ToLower(req.Search))
	shown := func(i int) bool { return l.stuckOn(i, req.Stuck) && l.mentions(i, words) }
	around := l.surroundings()
	k := &Overview{
		Fleet: around.fleet,
		Now:   v.Now, Actor: v.Caller, Name: filepath.Base(cmp.Or(ws.Repo.Main, ws.Repo.Root)), TargetRef: v.Target.Ref,
		Working: l.cards(l.working, glanceCards), Stuck: l.byKind(troubleKinds, l.stuck),
		NeedsYou: l.byKind(needKinds, l.needing), Alerts: l.alerts, Landing: around.landing, Uncommitted: around.uncommitted,
		Shared: isShared(ws), Unpushed: unpushed(v), CheckedAt: checkedAt(ws),
		Priorities: around.priorities, Labels: around.labels, Milestones: around.milestones,
	}
	if k.Fleet == nil {
		k.Stopped = l.report.Stopped
	}
	if l.outlook.Next >= 0 {
		k.Next = new(l.card(l.outlook.Next))
	} else {
		k.NoNext = l.outlook.Nothing
	}
	if req.filters() {
		k.InFilter = l.nextAmong(shown)
	}
	for _, spec := range columnSpecs {
		items := slices.DeleteFunc(l.columns[spec.id], func(i int) bool { return !shown(i) })
		limit := cmp.Or(req.Limits[spec.id], req.Limit, len(items))
		k.Columns = append(k.Columns, Column{spec.id, spec.title, around.accepts[spec.id], l.cards(items, limit)})
	}
	return k, nil
}

// surroundings are the parts of an [Overview] that neither the caller nor the request has a say in.
type surroundings struct {
	fleet              *Fleet
	landing            Landing
	uncommitted        *Uncommitted
	priorities         []int
	labels, milestones []string
	accepts            map[ColumnID]bool
}

// surroundings works them out once for a survey.
func (l *layout) surroundings() *surroundings {
	if l.around != nil {
		return l.around
	}
	v := l.view
	l.around = &surroundings{
		fleet: fleetOf(v.WS.Repo), landing: l.landing(), uncommitted: l.uncommitted.describe(v), priorities: edit.Priorities(v.WS.Board),
		labels:     commonest(v, func(page *pages.Page) []string { return page.Item.Labels }),
		milestones: commonest(v, func(page *pages.Page) []string { return []string{page.Item.Milestone} }),
		accepts:    map[ColumnID]bool{},
	}
	for _, spec := range columnSpecs {
		l.around.accepts[spec.id] = v.WS.Board.HasStatus(spec.status)
	}
	return l.around
}

func (req Request) validate() error {
	negative := req.Limit < 0
	for id, limit := range req.Limits {
		if _, err := columnNamed(id); err != nil {
			return err
		}
		negative = negative || limit < 0
	}
	if negative {
		return api.Usage("the limit is negative", "give a number of cards, or 0 for all")
	}
	kinds := []string{"any"}
	for _, name := range slices.Concat(troubleKinds, needKinds) {
		if !slices.Contains(kinds, string(name.kind)) {
			kinds = append(kinds, string(name.kind))
		}
	}
	if req.Stuck != "" && !slices.Contains(kinds, string(req.Stuck)) {
		return api.Usage(string(req.Stuck)+" is not a kind of stuck card", "use one of "+strings.Join(kinds, ", "))
	}
	return nil
}

// commonest returns the values that most pages have, in alphabetical order.
func commonest(v *backlog.View, of func(*pages.Page) []string) []string {
	counts := map[string]int{}
	for i := range v.Listing.Pages {
		for _, value := range of(v.Page(i)) {
			counts[value]++
		}
	}
	delete(counts, "")
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	values = values[:min(len(values), facetValues)]
	slices.Sort(values)
	return api.OrEmpty(values)
}
