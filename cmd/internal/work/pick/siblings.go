package pick

import (
	"slices"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/selection"
)

// separateSiblings keeps the returned items of one branch from being taken for mended by
// each other's commits. Before work on a group is resumed there, it sends back each other
// item that was finished with no commit since its rejection, and notes the branch's tip,
// from which the group's own mends count.
func (p *pass) separateSiblings(group []*backlog.Choice, spot *workplace) error {
	v := p.view
	if spot.former == nil || !v.Inspector.OwnBranch(*spot.former) {
		return nil
	}
	for _, record := range v.Ledger.Records() {
		resumed := slices.ContainsFunc(group, func(chosen *backlog.Choice) bool { return v.Records[chosen.Index] == record })
		if resumed || record.Return == nil || !backlog.SameBranch(record.Return.Holder, *spot.former) {
			continue
		}
		spot.sharedAt = v.Inspector.Tip(*spot.former)
		if record.Merge == nil || !v.Inspector.IgnoresRejection(record, spot.sharedAt) {
			continue
		}
		feedback := selection.Feedback{Reason: selection.Uncommitted, Text: lease.RejectionIgnored, By: v.Caller, At: v.Now}
		if err := lease.SendBack(v, record, selection.Return{Feedback: feedback, Holder: record.Merge.Holder}); err != nil {
			return err
		}
	}
	return nil
}
