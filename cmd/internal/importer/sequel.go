package importer

import (
	"cmp"
	"slices"
	"strconv"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// recogniseSequel gives a plan a prefix of its own, such as prd-2, if it was written over
// an earlier one and uses the same ids for other tasks. Ralph does so with each feature.
func (im *importing) recogniseSequel() error {
	best := im.likenessTo(im.plan.Prefix)
	var unused string
	for n := 2; ; n++ {
		unused = cmp.Or(im.plan.Prefix, "prd") + "-" + strconv.Itoa(n)
		if len(im.known.byPrefix[ascii(unused)]) == 0 {
			break
		}
		if other := im.likenessTo(unused); other.score() >= best.score() {
			best = other
		}
	}
	isFinished := func(page *pages.Page) bool { return selection.Status(page.Item.Status).Finished() }
	switch {
	case best.score() >= 0:
		im.plan.Prefix = best.prefix
	case best.prefix == "" || slices.ContainsFunc(best.replaced, isFinished):
		im.plan.Prefix = unused
	default: // a plan that nobody has worked on may just have been reworded
		again := api.Run("import", im.origin.argument())
		return api.Fail(api.Invalid, api.ReasonAmbiguousPlan, im.origin.shown+" gives other titles to the ids of open items, such as "+best.replaced[0].Item.ID,
			"if it is the same plan, run %s; if it is another, run %s", again.Set("prefix", best.prefix), again.Set("prefix", unused))
	}
	return nil
}

// A likeness compares a plan with the items that have a prefix.
type likeness struct {
	prefix string
	// kept counts the items whose titles the plan has.
	kept int
	// replaced are the other items, if the plan has a task with the id of each.
	replaced []*pages.Page
}

func (l likeness) score() int { return l.kept - len(l.replaced) }

func (im *importing) likenessTo(prefix string) likeness {
	titles := map[string]bool{}
	refs := map[string]bool{}
	for i := range im.plan.Tasks {
		task := &im.plan.Tasks[i]
		titles[titleKey(task.Title)] = true
		titles[titleKey(beforeRemark(task))] = true
		refs[refOf(prefix, task.ID)] = true
	}
	l := likeness{prefix: prefix}
	for _, page := range im.known.byPrefix[ascii(prefix)] {
		if titles[titleKey(page.Item.Title)] {
			l.kept++
		} else if refs[page.Item.Ref] {
			l.replaced = append(l.replaced, page)
		}
	}
	return l
}
