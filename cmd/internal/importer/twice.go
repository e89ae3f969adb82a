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

// wasPlanned reports whether an agent has made items of a file that have not been given up.
// Their prefix has the file's usual one in it, and all items of one prefix come of one source.
func wasPlanned(v *backlog.View, file origin) bool {
	usual := ascii(plan.ShortSlug(file.name))
	read := map[string]bool{}
	for i := range v.Listing.Pages {
		item := &v.Listing.Pages[i].Item
		prefix, _, _ := strings.Cut(item.Ref, "/")
		if read[prefix] || !strings.HasPrefix(prefix, refScheme) || !strings.Contains(prefix, usual) || selection.Status(item.Status) == selection.Cancelled {
			continue
		}
		read[prefix] = true
		if from := provenanceIn(v.Content(i)); from.isPlanned() && from.Names(file.sourceName()) {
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

// avoidPlanned gives a prefix of its own to a file that only shares its name with a
// planned one. It returns whose items have the prefix that the file ends up with.
func (im *importing) avoidPlanned(ctx context.Context) (sharing, error) {
	if im.origin.name == "" || len(im.known.byPrefix) == 0 {
		return sharing{}, nil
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
		return sharing{}, err
	}
	if len(read[usual].plannedOther) > 0 || read[own].planned || read[own].imported {
		im.plan.Prefix = own
	}
	return read[im.plan.Prefix], nil
}

// refuseIfPlanned refuses a file that an agent has planned, whose items have other titles than its tasks.
func (im *importing) refuseIfPlanned(s sharing) error {
	if s.planned && len(im.fresh) > 0 {
		return api.Fail(api.Invalid, api.ReasonAlreadyPlanned, "an agent has planned "+im.origin.shown+", so importing it would add its work a second time",
			"to add what is new in it, run %s; to import it all the same, give another %s", api.Run("plan", im.origin.shown).Set("agent", "NAME"), api.Flag("prefix"))
	}
	for i := range im.plan.Tasks {
		if page := im.matches[&im.plan.Tasks[i]]; page != nil && slices.Contains(s.plannedOther, page.Item.ID) {
			return api.Fail(api.Invalid, api.ReasonAmbiguousPlan, "a task of "+im.origin.shown+" would be mistaken for "+page.Item.ID+", which was planned from another source",
				"give a %s other than "+im.plan.Prefix, api.Flag("prefix"))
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
			im.plan.Skip(task.Line, "%s goes to the backlog, since its steps are items already, such as %s; cancel either it or those items", im.ids[task.ID], itemOf(lines[at]))
		}
	}
}
