package pick

import (
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/selection"
)

// separateSiblings is for a branch that has the work of several returned items, where a
// commit that mends one must not count as mending another. Before the group's work is
// resumed there, it sends back each other item that was finished again with no commit since
// its rejection. It also notes the branch's tip, from which the group's own commits count.
func (c *claim) separateSiblings() error {
	v := c.view
	former := c.place.Former
	if former == nil || !v.Inspector.OwnBranch(*former) {
		return nil
	}
	for _, record := range v.Ledger.Records() {
		if inGroup(v, c.group, record) || record.Return == nil || !backlog.SameBranch(record.Return.Holder, *former) {
			continue
		}
		c.sharedAt = v.Inspector.Tip(*former)
		if record.Merge == nil || !v.Inspector.IgnoresRejection(record, c.sharedAt) {
			continue
		}
		feedback := selection.Feedback{Reason: selection.Uncommitted, Text: lease.RejectionIgnored, By: v.Caller, At: v.Now}
		if err := lease.SendBack(v, record, selection.Return{Feedback: feedback, Holder: record.Merge.Holder}); err != nil {
			return err
		}
	}
	return nil
}

// inGroup reports whether one of the view's records is that of an item of the group.
func inGroup(v *backlog.View, group []*backlog.Choice, record *selection.Record) bool {
	return slices.ContainsFunc(group, func(chosen *backlog.Choice) bool { return v.Records[chosen.Index] == record })
}
