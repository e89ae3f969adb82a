package importer

import (
	"context"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// This file keeps work that the board has in another shape from being done twice.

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
		if provenanceIn(v.Content(i)).isPlanned() {
			return true
		}
	}
	return false
}

// A sharing is whose items have one prefix, as seen from the file that is being imported.
type sharing struct {
	// planned is set if an agent made items of this file that have not been given up, and imported if it has other items.
	planned, imported bool
	// plannedOther are the ids of those that an agent made of another source.
	plannedOther []string
}

func (im *importing) sharingOf(v *backlog.View, prefix string) (s sharing, err error) {
	name := im.origin.sourceName()
	pages := im.known.byPrefix[ascii(prefix)]
	var ids []string
	for _, page := range pages {
		ids = append(ids, page.Item.ID)
	}
	sources, err := ProvenancesOf(v, ids)
	for i, from := range sources {
		switch page := pages[i]; {
		case !from.isPlanned():
			s.imported = s.imported || from.Name == "" && im.origin.path == "" || from.Names(name)
		case !from.Names(name):
			s.plannedOther = append(s.plannedOther, page.Item.ID)
		case selection.Status(page.Item.Status) != selection.Cancelled:
			s.planned = true
		}
	}
	return s, err
}

// refuseIfPlanned refuses a file that an agent has planned, whose items have other titles than its tasks.
// A file that only shares its name with a planned one is given a prefix of its own.
func (im *importing) refuseIfPlanned(ctx context.Context) error {
	if im.origin.name == "" || len(im.known.byPrefix) == 0 {
		return nil
	}
	view := sync.OnceValues(func() (*backlog.View, error) { return backlog.Read(ctx, im.ws) })
	read := map[string]sharing{}
	useOf := func(prefix string) (Use, error) {
		if len(im.known.byPrefix[ascii(prefix)]) == 0 {
			return Unused, nil
		}
		v, err := view()
		if err != nil {
			return Unused, err
		}
		read[prefix], err = im.sharingOf(v, prefix)
		if read[prefix].planned || read[prefix].imported {
			return UsedBySource, nil
		}
		return UsedByOther, err
	}
	usual := im.plan.Prefix
	own := usual
	var err error
	if usual == plan.ShortSlug(im.origin.name) {
		own, err = OwnPrefix(im.ws, im.origin.shown, usual, useOf)
	} else {
		_, err = useOf(usual)
	}
	if err != nil {
		return err
	}
	if own != usual && (len(read[usual].plannedOther) > 0 || read[own].planned || read[own].imported) {
		if err := im.nameAnew(own); err != nil {
			return err
		}
	}
	return im.refusalFor(read[im.plan.Prefix])
}

// nameAnew takes back what [importing.nameTasks] did, and does it under another prefix.
func (im *importing) nameAnew(prefix string) error {
	im.plan.Prefix = prefix
	im.plan.Skipped = slices.DeleteFunc(im.plan.Skipped, func(skip plan.Skip) bool { return strings.Contains(skip.Reason, " is on the board as ") })
	im.fresh = nil
	return im.nameTasks()
}

func (im *importing) refusalFor(s sharing) error {
	if s.planned && len(im.fresh) > 0 {
		return api.Fail(api.Invalid, api.ReasonAlreadyPlanned, "an agent has planned "+im.origin.shown+", so importing it would add its work a second time",
			"to add what is new in it, run %s; to import it all the same, give another %s", api.Run("plan", im.origin.shown).Set("agent", "NAME"), api.Flag("prefix"))
	}
	for i := range im.plan.Tasks {
		if page := im.matches[&im.plan.Tasks[i]]; page != nil && slices.Contains(s.plannedOther, page.Item.ID) {
			return api.Fail(api.Invalid, api.ReasonAmbiguousPlan, "a task of "+im.origin.shown+" would be taken for "+page.Item.ID+", which was planned from another source",
				"give another %s than "+im.plan.Prefix, api.Flag("prefix"))
		}
	}
	return nil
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
