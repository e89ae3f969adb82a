package planner

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

// none is the index of no item.
const none = -1

// A ground is the board that a plan is to be added to.
type ground struct {
	view *backlog.View
	// parent is the item to split, or none.
	parent int
	lineage
	// planned are the open items that were made of this very source. With any, there is nothing to plan.
	planned []string
	// halfMade are those that a server has parked, since it failed before all were made. They count as absent.
	halfMade []int
}

func (p *planning) readGround(ctx context.Context) error {
	if fetched, onServer := p.ws.Board.(board.Fetched); onServer {
		fetched.Expire(ctx)
	}
	view, err := backlog.ReadEvenWithoutBoard(ctx, p.ws)
	if err != nil {
		return err
	}
	g := &ground{view: view, parent: none}
	if p.source.kind == anItem {
		g.parent, err = splittable(view, p.source.item)
		if err != nil {
			return err
		}
	}
	g.lineage, err = p.findLineage(ctx, view)
	if err != nil {
		return err
	}
	g.findPlanned(p.source.version(), p.req.Prefix != "")
	p.ground = g
	return nil
}

// findPlanned looks for the pages with a source's version. A caller who gave a prefix asks for a plan under that one.
func (g *ground) findPlanned(version string, prefixGiven bool) {
	_, onServer := g.view.WS.Board.(board.Fetched)
	for _, i := range g.open() {
		id := g.view.ID(i)
		switch {
		case !bytes.Contains(g.view.Content(i), []byte(version)):
		case g.isEarlier(id):
			g.planned = append(g.planned, id)
		case onServer && g.view.Page(i).Item.Parked != "":
			g.halfMade = append(g.halfMade, i)
		case !prefixGiven:
			g.planned = append(g.planned, id)
		}
	}
	if len(g.halfMade) > 0 {
		g.planned = nil
	}
}

// splittable finds an item, and refuses one whose work is done or under way.
func splittable(v *backlog.View, id string) (int, error) {
	i, err := v.Find(id)
	if err != nil {
		return none, err
	}
	if problem := v.ProblemOf(i); problem != nil {
		return none, api.Fail(api.Invalid, api.ReasonPageUnreadable, "the page of "+id+" cannot be read", "see why with %s", api.Run("show", id))
	}
	state := v.State(i)
	if state.Leased() || state.Phase == selection.PhaseHeld {
		return none, api.Fail(api.Refused, api.ReasonLeased, id+" cannot be split while somebody works on it: "+state.Why,
			"have its holder give it up with %s, or end its attempt with %s", api.Run("release", id), api.Run("stop", id))
	}
	switch state.Phase {
	case selection.PhaseClosed, selection.PhaseStranded, selection.PhaseFinished, selection.PhaseInReview:
		return none, api.Fail(api.Refused, api.ReasonFinished, id+" is finished or cancelled, so there is nothing to split",
			"if it has to be done again, run %s first", api.Run("reopen", id))
	default:
		return i, nil
	}
}

// open returns the items that are not finished.
func (g *ground) open() []int {
	var open []int
	for i := range g.view.Listing.Pages {
		if !g.view.Graph.Finished(i) && !slices.Contains(g.halfMade, i) {
			open = append(open, i)
		}
	}
	return open
}

func (g *ground) isEarlier(id string) bool {
	return slices.ContainsFunc(g.earlier, func(e importer.Earlier) bool { return e.Item.ID == id })
}

// repeated returns the item of the same plan that a proposal only says again, or nil. A cancelled one can be planned anew.
func (g *ground) repeated(item *proposal) *importer.Earlier {
	for i := range g.earlier {
		if e := &g.earlier[i]; e.Item.Status != string(selection.Cancelled) && plan.Slug(e.Item.Title) == plan.Slug(item.Title) {
			return e
		}
	}
	return nil
}

// restated is [ground.repeated] for an item that is open, and so can still be made to wait.
func (g *ground) restated(item *proposal) *importer.Earlier {
	if e := g.repeated(item); e != nil && !selection.Status(e.Item.Status).Finished() {
		return e
	}
	return nil
}

// onBoard returns the id of the item that a blocker names, or "".
func (g *ground) onBoard(name string) string {
	for _, e := range g.earlier {
		if e.Item.ID == name || e.Is(plan.Slug(name)) {
			return e.Item.ID
		}
	}
	if found := g.view.Graph.WithID(strings.TrimPrefix(name, "#")); len(found) == 1 {
		return g.view.ID(found[0])
	}
	return ""
}

// link returns what a blocker means, as a task of the plan names it, or "" if it means nothing.
// The answer's own ids come first.
func (g *ground) link(a *answer, name string) string {
	id := g.onBoard(name)
	if item := a.find(name); item != nil {
		e := g.repeated(item)
		if e == nil {
			return item.slug()
		}
		id = e.Item.ID
	}
	if id == "" {
		return ""
	}
	return importer.OnBoard(id)
}

// links is [ground.link] for each blocker of a proposal.
func (g *ground) links(a *answer, item *proposal) []string {
	var links []string
	for _, name := range item.BlockedBy {
		links = append(links, g.link(a, name))
	}
	return plain.Distinct(links)
}

// parentHold says why the parts of the item to split must not start, or is "".
func (g *ground) parentHold() string {
	if g.parent == none {
		return ""
	}
	id := g.view.ID(g.parent)
	status := g.view.Status(g.parent)
	switch {
	case status == selection.Backlog, status == selection.Blocked:
		return "it is a part of " + id + ", whose status is " + string(status)
	case g.view.Page(g.parent).Item.Parked != "":
		return "it is a part of " + id + ", which is parked"
	case g.view.State(g.parent).Phase == selection.PhaseAsking:
		return "it is a part of " + id + ", which waits for an answer"
	}
	return ""
}
