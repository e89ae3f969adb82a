package pick

import (
	"pullwork/cmd/internal/work/stack"
	"pullwork/selection"
)

// chooseFooting works out what the claim's branch is to be built on, given the floor that its blockers make.
func (c *claim) chooseFooting(floor selection.Footing) (err error) {
	c.toMerge = floor.Commit
	var records []*selection.Record
	for _, i := range c.items() {
		records = append(records, c.view.Records[i])
	}
	stacked := selection.Stacked(records)
	switch {
	case c.place.Former != nil && !c.req.DryRun:
		c.toMerge, c.stack, err = stack.Resume(c.view, stacked, c.place.Tip(c.view), floor)
	case c.place.Create:
		c.stack = stack.Begin(floor)
	case stacked != nil: // its holder goes on where it is
		c.stack = stacked.Submission.Stack
	}
	return err
}
