package importer

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// This file keeps work that the board has in another shape from being done twice.

// PlannedFrom starts the text of each page that an agent planned.
const PlannedFrom = "Planned from "

// wasPlanned reports whether an agent has made items with a prefix that have not been given up.
func wasPlanned(v *backlog.View, prefix string) bool {
	const mostRead = 3 // the items of one prefix come of one source
	read := 0
	for i := range v.Listing.Pages {
		item := &v.Listing.Pages[i].Item
		if read == mostRead || !strings.HasPrefix(item.Ref, refScheme+ascii(prefix)+"/") || selection.Status(item.Status) == selection.Cancelled {
			continue
		}
		read++
		if bytes.Contains(v.Content(i), []byte(PlannedFrom)) {
			return true
		}
	}
	return false
}

// refuseIfPlanned refuses a file that an agent has planned, whose items have other titles than its tasks.
func (im *importing) refuseIfPlanned(ctx context.Context) error {
	if im.origin.name == "" || len(im.fresh) == 0 || len(im.known.byPrefix[ascii(im.plan.Prefix)]) == 0 {
		return nil
	}
	v, err := backlog.Read(ctx, im.ws)
	if err != nil || !wasPlanned(v, im.plan.Prefix) {
		return err
	}
	return api.Fail(api.Invalid, api.ReasonAlreadyPlanned, "an agent has planned "+im.origin.shown+", so importing it would add its work a second time",
		"to add what is new in it, run %s; to import it all the same, give another %s", api.Run("plan", im.origin.shown).Set("agent", "NAME"), api.Flag("prefix"))
}

// holdRegrouped sends a new task to the backlog if one of its steps is an item of
// this plan already, as when a heading has been put over tasks that were imported.
func (im *importing) holdRegrouped() {
	others := map[string]string{}
	for _, page := range im.unmatched() {
		others[plan.ShortSlug(page.Item.Title)] = page.Item.ID
	}
	if len(others) == 0 {
		return
	}
	for _, task := range im.fresh {
		lines := strings.Split(task.Body, "\n")
		itemOf := func(line string) string {
			box, _ := outline.BoxOf(outline.Line{Text: strings.TrimSpace(line)})
			return others[plan.ShortSlug(box.Text)]
		}
		if at := slices.IndexFunc(lines, func(line string) bool { return itemOf(line) != "" }); at >= 0 && task.Status == selection.Todo {
			task.Status = selection.Backlog
			im.plan.Skip(task.Line, "%s goes to the backlog, since its steps are items already, such as %s; cancel either it or those", im.ids[task.ID], itemOf(lines[at]))
		}
	}
}
