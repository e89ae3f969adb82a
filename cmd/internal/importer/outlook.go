package importer

import (
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// describe fills in the result, and warns of whatever would keep a fleet from
// working through the new items.
func (im *importing) describe() {
	pages := slices.Concat(im.batch.Added(), im.batch.Existing())
	items := make([]selection.Item, len(pages))
	for i := range pages {
		items[i] = backlog.RuleItem(im.ws, &pages[i])
	}
	graph := selection.NewGraph(items, im.ws.Board.Dir(), im.ws.Board.Key)
	r := im.result
	var held []string
	for i, task := range im.fresh {
		item := &pages[i].Item
		r.Created = append(r.Created, item.ID)
		r.Items = append(r.Items, Item{
			ID: item.ID, Line: task.Line, Title: item.Title, Path: pages[i].Path, Status: item.Status,
			Parent: item.Parent, BlockedBy: api.OrEmpty(item.BlockedBy),
		})
		if graph.Ready(i) {
			r.Ready++
		}
		if why := needsPerson(graph.WhyNot(i), item.Status, item.Assignees); why != "" && !graph.Finished(i) {
			held = append(held, item.ID+" ("+why+")")
		}
	}
	if len(held) > 0 {
		r.Warnings.Add(api.ReasonHeldBack, "a fleet will not start these, or what waits on them: "+plain.Some(held, 10)+
			"; change one with "+api.Run("set", "ITEM", "KEY=VALUE").String())
	}
	if im.plan.Unordered && r.Ready > 1 {
		wayOut := "import it with " + api.Flag("in-order").String()
		if !r.DryRun {
			wayOut = "delete the new pages and " + wayOut
		}
		r.Warnings.Add(api.ReasonUnordered, "the plan is numbered, but names no blocker, so its tasks run side by side; to keep its order, "+wayOut)
	}
	switch {
	case len(r.Created) == 0:
	case im.target.SHA == "":
		r.Warnings.Add(api.ReasonNoCommits, "the repository has no commits, so the pages have no planned base; commit, and import after that")
	case im.ws.Config.File == "":
		r.Warnings.Add(api.ReasonNoConfig, "there is no "+config.Path+", so the first change to the code holds back every plan; run "+api.Run("init").String())
	}
}

// needsPerson returns the obstacle that finishing other items does not remove, if any.
func needsPerson(whyNot []selection.WhyNot, status string, assignees []string) string {
	for _, why := range whyNot {
		switch why {
		case selection.OpenBlocker, selection.OpenChildren:
		case selection.WrongStatus:
			return status
		default:
			return string(why)
		}
	}
	if len(assignees) > 0 {
		return "assigned to " + assignees[0]
	}
	return ""
}
