package importer

import (
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// An outlook is the board as the import leaves it, or in a dry run would.
type outlook struct {
	*importing
	// pages has the new ones first.
	pages []pages.Page
	// pageOf has the index among pages for each task's id.
	pageOf map[string]int
}

func (im *importing) outlook() *outlook {
	o := &outlook{importing: im, pages: slices.Concat(im.batch.Added(), im.batch.Existing()), pageOf: map[string]int{}}
	for i, task := range im.fresh {
		o.pageOf[task.ID] = i
	}
	existing := im.batch.Existing()
	places := make(map[*pages.Page]int, len(existing))
	for i := range existing {
		places[&existing[i]] = len(im.fresh) + i
	}
	for task, page := range im.matches {
		o.pageOf[task.ID] = places[page]
	}
	return o
}

func (o *outlook) id(i int) string { return o.pages[i].Item.ID }

func (o *outlook) status(i int) selection.Status { return selection.Status(o.pages[i].Item.Status) }

func (o *outlook) graph() *selection.Graph {
	items := make([]selection.Item, len(o.pages))
	for i := range o.pages {
		items[i] = backlog.RuleItem(o.ws, &o.pages[i])
	}
	return selection.NewGraph(items, o.ws.Board.Dir(), o.ws.Board.Key)
}

// describe fills in the result, and warns of whatever would keep a fleet from
// working through the new items.
func (o *outlook) describe() {
	graph := o.graph()
	r := o.result
	var held []string
	for i, task := range o.fresh {
		item := &o.pages[i].Item
		r.Created = append(r.Created, item.ID)
		r.Items = append(r.Items, Item{
			ID: item.ID, Line: task.Line, Title: item.Title, Path: o.pages[i].Path, Status: item.Status,
			Parent: item.Parent, BlockedBy: api.OrEmpty(item.BlockedBy),
		})
		if graph.Ready(i) {
			r.Ready++
		}
		if why := o.needsPerson(graph, i); why != "" && !graph.Finished(i) {
			held = append(held, item.ID+" ("+why+")")
		}
	}
	o.describeOrder(graph)
	if len(held) > 0 {
		r.Warnings.Add(api.ReasonHeldBack, "agents will not start these items, or those that wait on them: "+plain.Some(held, 10)+
			"; change one with "+api.Run("set", "ITEM", "KEY=VALUE").String())
	}
	switch {
	case len(r.Created) == 0:
	case o.target.SHA == "":
		r.Warnings.Add(api.ReasonNoCommits, "the repository has no commits, so the pages cannot record which commit they were planned at; commit first, then import")
	case o.ws.Config.File == "":
		r.Warnings.Add(api.ReasonNoConfig, "there is no "+config.Path+", so no item is offered once the code has changed; run "+api.Run("init").String())
	}
}

// describeOrder puts each of the plan's items in its wave, or apart.
func (o *outlook) describeOrder(graph *selection.Graph) {
	r := o.result
	waves := graph.Waves(func(i int) bool { return len(o.pages[i].Item.Assignees) > 0 })
	r.Titles = map[string]string{}
	for _, i := range o.withAwaited(graph) {
		id := o.id(i)
		switch why := o.needsPerson(graph, i); {
		case graph.Finished(i):
			r.Apart.Finished = append(r.Apart.Finished, id)
		case waves[i] != selection.Never:
			for len(r.Waves) < waves[i] {
				r.Waves = append(r.Waves, []string{})
			}
			r.Waves[waves[i]-1] = append(r.Waves[waves[i]-1], id)
			r.Titles[id] = o.pages[i].Item.Title
		case o.status(i) == selection.Backlog:
			r.Apart.Backlog = append(r.Apart.Backlog, id)
		case why != "":
			r.Apart.Held = append(r.Apart.Held, id+" ("+why+")")
		default:
			r.Apart.Behind = append(r.Apart.Behind, id)
		}
	}
}

// withAwaited returns the plan's items in its order, and then the board's other open items that they wait on.
func (o *outlook) withAwaited(graph *selection.Graph) []int {
	var items, pending []int
	listed := make([]bool, len(o.pages))
	list := func(i int) {
		if !listed[i] {
			listed[i] = true
			items = append(items, i)
			pending = append(pending, i)
		}
	}
	for i := range o.plan.Tasks {
		list(o.pageOf[o.plan.Tasks[i].ID])
	}
	inherited := make([]bool, len(o.pages))
	for ; len(pending) > 0; pending = pending[1:] {
		i := pending[0]
		if graph.Finished(i) {
			continue
		}
		needed := graph.Children(i)
		for at, more := i, true; more && !inherited[at]; at, more = graph.Parent(at) {
			inherited[at] = true
			needed = append(needed, graph.Blockers(at)...)
		}
		for _, other := range slices.DeleteFunc(needed, graph.Finished) {
			list(other)
		}
	}
	return items
}

// needsPerson returns the obstacle that finishing other items does not remove, if any.
func (o *outlook) needsPerson(graph *selection.Graph, i int) string {
	item := &o.pages[i].Item
	for _, why := range graph.WhyNot(i) {
		switch why {
		case selection.OpenBlocker, selection.OpenChildren:
		case selection.WrongStatus:
			return item.Status
		default:
			return string(why)
		}
	}
	if len(item.Assignees) > 0 {
		return "assigned to " + item.Assignees[0]
	}
	return ""
}
