package importer

import (
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/mdplan"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// isReadInPlace reports whether a roadmap or a plan of GSD is about the files that are
// the board's own pages. file is its path from the repository's root, if it has one.
func isReadInPlace(b board.Board, listed []pages.Page, file string, p *plan.Plan) bool {
	files, ok := b.(board.Files)
	if !ok || p == nil || p.Format != mdplan.GSD {
		return false
	}
	d := files.Dialect()
	isPlan := func(file string) bool { return d.IsPage(file) && d.SummaryOf(file) != "" }
	project, _, inProject := strings.Cut("/"+file, "/.planning/")
	if inProject && !strings.HasSuffix(file, "ROADMAP.md") {
		return isPlan(file)
	}
	if inProject {
		// A phase that has no plans yet gets them on the board too.
		phases := path.Join(".", project, ".planning/phases")
		return isPlan(phases+"/01/01-01-PLAN.md") || strings.HasPrefix(d.Dir(), phases+"/")
	}
	// A copy, or one from standard input, is known by the plans that it lists.
	onBoard := map[string]bool{}
	for i := range listed {
		if isPlan(listed[i].Path) {
			onBoard[plan.Slug(board.StemOf(path.Base(listed[i].Path)))] = true
		}
	}
	return slices.ContainsFunc(p.Tasks, func(task plan.Task) bool { return onBoard[plan.Slug(task.ID)+"-plan"] })
}

// refuseIfInRoadmap refuses one plan of GSD that is an item of the imported roadmap.
func (im *importing) refuseIfInRoadmap() error {
	id, isPlan := strings.CutSuffix(im.origin.name, "-plan")
	page := im.known.byRef[refOf("roadmap", id)]
	if im.plan.Format != mdplan.GSD || !isPlan || page == nil || len(im.fresh) == 0 || page.Item.Status == string(selection.Cancelled) {
		return nil
	}
	return api.Fail(api.Invalid, api.ReasonAlreadyPlanned, im.origin.shown+" is the item "+page.Item.ID+" already, so importing it would add its work a second time",
		"to have an item for each of its tasks, first run %s", api.Run("set", page.Item.ID, "status=cancelled"))
}

func (im *importing) refuseIfReadInPlace() error {
	if len(im.fresh) == 0 || !isReadInPlace(im.ws.Board, im.batch.Existing(), im.origin.path, im.plan) {
		return nil
	}
	return api.Fail(api.Invalid, api.ReasonAlreadyPlanned,
		"the board is "+im.ws.Board.Dir()+", where GSD's plans are the items, so importing "+im.origin.shown+" would add their work a second time",
		"see them with %s, and have GSD plan any phase that has none", api.Run("list"))
}
