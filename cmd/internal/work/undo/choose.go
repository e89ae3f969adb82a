package undo

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// choose finds the items to take back, each after those that it depends on.
func (c *change) choose() error {
	c.items = nil
	for _, name := range c.req.Items {
		if err := c.addNamed(name); err != nil {
			return err
		}
	}
	if err := c.addLandedDependents(); err != nil {
		return err
	}
	if err := c.addUndoneAlong(); err != nil {
		return err
	}
	slices.SortStableFunc(c.items, func(a, b *item) int {
		return len(c.v.Graph.Prerequisites(a.index)) - len(c.v.Graph.Prerequisites(b.index))
	})
	return c.refuseSharedCommits()
}

func (c *change) has(i int) bool {
	return slices.ContainsFunc(c.items, func(it *item) bool { return it.index == i })
}

func (c *change) addNamed(name string) error {
	i, err := c.v.Find(name)
	if err != nil || c.has(i) {
		return err
	}
	if page := c.v.Page(i); page.Problem != nil {
		return api.PageFailure(page.Path, page.Problem)
	}
	it, err := c.item(i)
	if err != nil {
		return err
	}
	if err := c.refuseNamed(it); err != nil {
		return err
	}
	c.items = append(c.items, it)
	return nil
}

// A dependent is an item that needs another's work, at any remove.
type dependent struct {
	index int
	on    string
}

// dependentsOf returns what waits on items, with its parts, and what they are part of, nearest first.
func dependentsOf(g *selection.Graph, items []*item) []dependent {
	var found []dependent
	listed := map[int]bool{}
	add := func(i int, on string) {
		if !listed[i] {
			listed[i] = true
			found = append(found, dependent{i, on})
		}
	}
	for _, it := range items {
		add(it.index, it.id)
	}
	// A parent's blockers are its children's too, but one child does not wait on another.
	waits := map[int]bool{}
	for at := 0; at < len(found); at++ { //nolint:intrange // found grows meanwhile
		d := found[at]
		for waiting := g.Dependents(d.index); len(waiting) > 0; waiting = waiting[1:] {
			if i := waiting[0]; !waits[i] {
				waits[i] = true
				add(i, d.on)
				waiting = append(waiting, g.Children(i)...)
			}
		}
		if parent, ok := g.Parent(d.index); ok {
			add(parent, d.on)
		}
	}
	return found[len(items):]
}

// addLandedDependents refuses if there are any, unless the request takes them back too.
func (c *change) addLandedDependents() error {
	named := idsOf(c.fresh())
	var landed []*item
	for _, d := range dependentsOf(c.v.Graph, c.fresh()) {
		if c.has(d.index) {
			continue
		}
		it, err := c.item(d.index)
		if err != nil {
			return err
		}
		if it.landed() {
			it.takeAlong(d.on)
			landed = append(landed, it)
		}
	}
	c.result.Dependents = api.OrEmpty(idsOf(landed))
	if len(landed) > 0 && !c.req.Dependents {
		return api.Fail(api.Refused, api.ReasonHasDependents, "landed work depends on "+plain.Some(named, 3)+": "+plain.Some(idsOf(landed), 20),
			"undo that work too with %s", c.req.command().With("dependents"))
	}
	for _, it := range landed {
		if err := c.refuseBusy(it); err != nil {
			return err
		}
		if len(it.work) == 0 && len(c.v.Graph.Children(it.index)) == 0 {
			c.result.Warnings.Add(api.ReasonNoTrailer, "no commit is known as the work on "+it.id+", so only its page is changed")
		}
	}
	c.items = append(c.items, landed...)
	return nil
}

// takeAlong makes an item the dependent of another. One that a person cancelled stays so.
func (it *item) takeAlong(with string) {
	it.dependsOn = with
	if it.status == selection.Cancelled {
		it.becomes = selection.Cancelled
	}
}

// addUndoneAlong adds the other items of an earlier undo of a named one, since that may have been cut short.
func (c *change) addUndoneAlong() error {
	for _, named := range slices.Clone(c.items) {
		if named.undoneIn == nil {
			continue
		}
		for _, id := range named.undoneIn.Undone {
			i, listed := c.history.find(id)
			if !listed || c.has(i) {
				continue
			}
			it, err := c.item(i)
			if err != nil {
				return err
			}
			if it.undoneIn == named.undoneIn {
				it.takeAlong(named.id)
				c.items = append(c.items, it)
			}
		}
	}
	return nil
}

// steps are those to revert, newest first.
func (c *change) steps() (steps []*step) {
	for _, it := range c.fresh() {
		steps = append(steps, it.work...)
	}
	slices.SortFunc(steps, byAge)
	return slices.Compact(steps)
}

// refuseSharedCommits refuses to revert a commit that also has the landed work of an item which is to stay.
func (c *change) refuseSharedCommits() error {
	for _, s := range c.steps() {
		items, err := c.history.itemsIn(s)
		if err != nil {
			return err
		}
		for _, i := range slices.DeleteFunc(items, c.has) {
			other, err := c.item(i)
			switch {
			case err != nil:
				return err
			case !other.landed():
				c.result.Warnings.Add(api.ReasonLandedTogether, short(s.SHA)+" is also marked as work on "+other.id+", which is not done; the whole commit is reverted")
			case !slices.Contains(c.result.Together, other.id):
				c.result.Together = append(c.result.Together, other.id)
			}
		}
	}
	together := c.result.Together
	if len(together) == 0 {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonLandedTogether, "the work on "+plain.Some(idsOf(c.fresh()), 3)+" shares a commit with that on "+plain.Some(together, 20),
		"they can only be undone together, with %s", c.req.command(together...))
}
