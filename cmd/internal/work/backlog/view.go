package backlog

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// A View is the leases, the target and the board, as one caller saw them at
// one moment. It names an item by its index among the board's pages.
type View struct {
	WS     *workspace.Workspace
	Ctx    context.Context //nolint:containedctx // a view lasts one call, and selection's callbacks take none
	Caller string
	Now    time.Time
	// inferred marks a Caller that nobody named.
	inferred bool

	Ledger  *gitstore.Ledger
	Target  gitstore.Target
	Listing *pages.Board
	Graph   *selection.Graph
	// Records and ItemOf join the ledger to the board.
	Records map[int]*selection.Record
	ItemOf  map[*selection.Record]int
	// Unclosed are the paths of merged items that the board still shows as open, with the status to give each.
	Unclosed map[string]selection.Status
	// FollowUps has the items that agents filed during a run, each with its filer's priority. Only a run's pass knows them.
	FollowUps map[int]int
	// movedKeys name the leases of items that their holders have renamed.
	movedKeys map[int]gitstore.Key

	Inspector *progress.Inspector
	// states has those of the items that have a record, and of the records that have no item.
	states   map[int]selection.State
	unlisted map[*selection.Record]selection.State
	// addedOn names the branch that gave an item blockers which its page here lacks.
	addedOn map[int]string
	// stacked has, for each item that is ready only on top of unlanded work, the items of that work.
	stacked  map[int][]int
	others   *others
	onTarget *selection.Graph
	// detour is nil until [PlanDetour] is asked.
	detour func() *Detour

	// common is nil unless the view comes from a [Shared], and derived is set for all of those but the first.
	common  *common
	derived bool
	// ranking is the whole board in the caller's order, once a derived view has ranked something.
	ranking []selection.Candidate
}

// viewer is who is looking. Anyone may look at the board; only a change needs to know who they are.
func viewer(ctx context.Context, ws *workspace.Workspace) (workspace.Identity, error) {
	who, err := ws.Identity(ctx)
	if err != nil && !slices.Contains([]api.Reason{api.ReasonNoActor, api.ReasonSupervised}, api.AsError(err).Reason) {
		return who, err
	}
	return who, nil
}

// NewView joins leases, a target and a listing that have been read.
func NewView(ctx context.Context, ws *workspace.Workspace, ledger *gitstore.Ledger, tip gitstore.Target, view *pages.Board) (*View, error) {
	who, err := viewer(ctx, ws)
	if err != nil {
		return nil, err
	}
	ctx = ws.InSession(ctx)
	v := &View{
		WS: ws, Ctx: ctx, Caller: who.Actor, inferred: who.Inferred, Now: ws.Now(), Ledger: ledger, Target: tip, Listing: view,
		Records: map[int]*selection.Record{}, ItemOf: map[*selection.Record]int{},
		states: map[int]selection.State{}, unlisted: map[*selection.Record]selection.State{}, addedOn: map[int]string{},
	}
	v.Inspector = progress.Inspect(ctx, ws, tip)
	v.Inspector.Listing = view
	v.Inspector.Seen = v.targetVersion
	v.Inspector.Delegated = v.ChildrenDid
	v.showMerged()
	items := make([]selection.Item, len(view.Pages))
	for i := range view.Pages {
		page := &view.Pages[i]
		items[i] = RuleItem(ws, page)
		if page.Source == pages.Both {
			// A page that either side deleted is no longer work to hand out.
			other := selection.Item{Status: selection.Deleted}
			if page.Theirs != nil && !page.Missing {
				other = RuleItem(ws, page.Theirs)
			} else if page.Theirs != nil && selection.Status(page.Theirs.Item.Status).Finished() {
				other.Status = selection.Status(page.Theirs.Item.Status)
			}
			items[i].Other = &other
		}
	}
	byRecords := &corrections{view: v, items: items}
	v.Graph = byRecords.graph()
	v.joinRecords()
	v.followMoves()
	byRecords.unblockStacked()
	clear(v.states) // those were of a graph that was not whole yet
	return v, nil
}

// RuleItem is what the rules need to know of a page.
func RuleItem(ws *workspace.Workspace, page *pages.Page) selection.Item {
	item := &page.Item
	return selection.Item{
		ID: item.ID, Ref: item.Ref, Path: page.Path,
		Status: selection.Status(item.Status), Priority: item.Priority,
		Order: item.Order, Milestone: item.Milestone, Risk: item.Risk,
		BlockedBy: item.BlockedBy, MaybeBlockedBy: item.MaybeBlockedBy, Blocks: item.Blocks, Parent: item.Parent, After: page.After,
		Parked: parkedBy(ws, item) != "" || page.Unplanned != "", Unreadable: page.Problem != nil, Archived: item.Archived,
		Unvouched: page.Unvouched != nil,
	}
}

// parkedBy returns why nobody should start the item: its own reason, or the
// entry of config skip that it matches, as a value or as key=value.
func parkedBy(ws *workspace.Workspace, item *markdown.Item) string {
	if item.Parked != "" || len(ws.Config.Skip) == 0 {
		return item.Parked
	}
	fields := append([]markdown.Field{
		{Key: "labels", Values: item.Labels}, {Key: "assignee", Values: item.Assignees},
		{Key: "milestone", Values: []string{item.Milestone}}, {Key: "risk", Values: []string{item.Risk}},
		{Key: "status", Values: []string{item.StatusText}},
	}, item.Other...)
	for _, entry := range ws.Config.Skip {
		key, value, keyed := strings.Cut(entry, "=")
		for _, field := range fields {
			named := keyed && strings.EqualFold(field.Key, key)
			if plain.ContainsFold(field.Values, entry) || named && plain.ContainsFold(field.Values, value) {
				return entry
			}
		}
	}
	return ""
}

func (v *View) joinRecords() {
	for _, record := range v.Ledger.Records() {
		var items []int
		if record.Item != "" {
			items = v.Graph.WithID(record.ID)
		}
		if i, ok := v.IndexOf(record.Path); ok {
			items = append(items, i)
		}
		for _, i := range items {
			if found := v.Ledger.Find(v.Key(i)); found != nil {
				v.Records[i] = found
				v.ItemOf[found] = i
			}
		}
	}
}

// followMoves gives an item the record of its new name, where a holder moved its
// page to another id on a branch that this board does not show. So the item is
// held while that lease is live, and a takeover gets the lease on the new name.
func (v *View) followMoves() {
	v.movedKeys = map[int]gitstore.Key{}
	for _, record := range v.Ledger.Records() {
		if _, listed := v.ItemOf[record]; listed || record.MovedFrom == "" || record.Merge != nil {
			continue
		}
		i, shown := v.IndexOf(record.MovedFrom)
		old := v.Records[i]
		removed := old != nil && old.Merge != nil && old.Merge.Status == selection.Deleted
		if !shown || !removed || old.Lease.Live(v.Now) {
			continue
		}
		if v.Inspector.HasPage(record) {
			v.Records[i] = record
			v.ItemOf[record] = i
			v.movedKeys[i] = KeyOf(record)
		}
	}
}

// Page returns item i as it was listed.
func (v *View) Page(i int) *pages.Page { return &v.Listing.Pages[i] }

// ID returns item i's id.
func (v *View) ID(i int) string { return v.Listing.Pages[i].Item.ID }

// Status returns item i's status.
func (v *View) Status(i int) selection.Status {
	return selection.Status(v.Listing.Pages[i].Item.Status)
}

// InCycle reports whether item i waits on itself.
func (v *View) InCycle(i int) bool { return slices.Contains(v.Graph.WhyNot(i), selection.Cycle) }

// IDs is ID for several.
func (v *View) IDs(items []int) []string {
	ids := make([]string, len(items))
	for at, i := range items {
		ids[at] = v.ID(i)
	}
	return ids
}

// IndexOf returns the item at path or, if there is none, where it would be.
func (v *View) IndexOf(path string) (int, bool) {
	pages := v.Listing.Pages
	at := sort.Search(len(pages), func(i int) bool { return pages[i].Path >= path }) // by index, because a page is too large to copy for each comparison
	return at, at < len(pages) && pages[at].Path == path
}

// Key names the lease on item i.
func (v *View) Key(i int) gitstore.Key {
	if key, moved := v.movedKeys[i]; moved {
		return key
	}
	item := v.WS.Board.Key(v.ID(i))
	return gitstore.Key{Path: v.Page(i).Path, ID: v.ID(i), Item: item, Twin: func(path string) bool {
		other, ok := v.IndexOf(path)
		return ok && !v.Page(other).Item.Archived && v.WS.Board.Key(v.ID(other)) == item
	}}
}

// KeyOf names the lease that a record has.
func KeyOf(record *selection.Record) gitstore.Key {
	return gitstore.Key{Path: record.Path, ID: record.ID, Item: record.Item}
}

// targetVersion returns the target's version of a record's page, if the view has it.
func (v *View) targetVersion(record *selection.Record) *pages.Page {
	i, listed := v.IndexOfRecord(record)
	if !listed {
		return nil
	}
	switch page := v.Page(i); page.Source {
	case pages.Same, pages.Behind:
		return page
	default:
		return page.Theirs
	}
}

// Recorded returns the items that have a record, in the board's order.
func (v *View) Recorded() []int { return slices.Sorted(maps.Keys(v.Records)) }
