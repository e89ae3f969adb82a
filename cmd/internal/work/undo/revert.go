package undo

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// revertCode returns the target's tree without the work. It leaves the pages as they are.
func (c *change) revertCode() (tree string, err error) {
	tree = c.v.Target.SHA + "^{tree}"
	for _, s := range c.steps() {
		if len(s.Parents) == 0 {
			return "", api.Fail(api.Unverified, api.ReasonShallowClone, "this clone has nothing from before "+short(s.SHA)+", so that cannot be reverted",
				"if it is shallow, run `git fetch --unshallow`")
		}
		if len(s.items) == 0 && len(s.Parents) == 1 {
			c.result.Warnings.Add(api.ReasonNoTrailer, short(s.SHA)+" counts as the work only because it closed the page; any other commits of that work stay")
		}
		var conflicts []string
		tree, conflicts, err = c.git().Revert(c.v.Ctx, tree, s.SHA, c.history.isPage)
		if err != nil {
			return "", err
		}
		if len(conflicts) > 0 {
			return "", c.explainConflict(s, conflicts)
		}
	}
	return tree, nil
}

func (c *change) explainConflict(s *step, files []string) error {
	others := c.landedSince(files)
	c.result.Files = files
	c.result.CollidedWith = others
	message := "undoing " + plain.Some(idsOf(c.fresh()), 3) + " conflicts with later work in " + plain.Some(files, 10)
	revert := "git revert "
	if len(s.Parents) > 1 {
		revert += "-m 1 "
	}
	way := api.Advise("add a new item that fixes the work, or resolve the conflict yourself after `%s`", api.Text(revert+short(s.SHA)))
	if len(others) > 0 {
		message += ", changed by " + plain.Some(others, 10)
		way = api.Advise("undo that work too with %s, or %s", c.req.command(others...), way)
	}
	return api.Fail(api.Refused, api.ReasonConflict, message, "nothing was changed; %s", way)
}

// landedSince names the items whose work came after some that is to be reverted, and is to stay: those that
// changed one of files or, if that is nil, any. It is advice, so it leaves out what cannot be told.
func (c *change) landedSince(files []string) (ids []string) {
	const mostSteps = 500
	reverted := c.steps()
	if len(reverted) == 0 {
		return nil
	}
	later := c.history.steps[:min(reverted[len(reverted)-1].age, mostSteps)]
	for _, s := range slices.Backward(later) {
		if len(s.items) == 0 || files != nil && !c.changesAny(s, files) {
			continue
		}
		for _, id := range s.items {
			i, listed := c.history.find(id)
			if !listed || c.has(i) || slices.Contains(ids, c.v.ID(i)) {
				continue
			}
			if it, err := c.item(i); err == nil && it.landed() {
				ids = append(ids, it.id)
			}
		}
	}
	return ids
}

func (c *change) changesAny(s *step, files []string) bool {
	code, _, _ := c.history.changedBy(s)
	return slices.ContainsFunc(code, func(path string) bool { return slices.Contains(files, path) })
}
