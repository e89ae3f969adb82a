package backlog

import (
	"crypto/sha256"
	"fmt"

	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// LeaseTag changes whenever item i changes hands, or its lease lapses or is finished.
// A renewal leaves it as it is.
func (v *View) LeaseTag(i int) string {
	record := v.Records[i]
	return TagOf(record, record != nil && record.Lease.Live(v.Now), v.State(i).Awaiting != nil)
}

// TagOf is a digest of who has a record, which may be nil, and of further facts.
func TagOf(record *selection.Record, facts ...bool) string {
	digest := sha256.New()
	fmt.Fprint(digest, facts)
	if record != nil && record.Lease != nil {
		fmt.Fprint(digest, "lease", record.Lease.Actor, record.Lease.ClaimedAt.Unix(), record.Lease.GivenUp)
	}
	if record != nil && record.Merge != nil {
		fmt.Fprint(digest, "merge", record.Merge.Actor, record.Merge.At.Unix())
	}
	if record != nil && record.Question != nil {
		fmt.Fprint(digest, "question", QuestionTag(record.Question))
	}
	if record != nil && record.Return != nil {
		fmt.Fprint(digest, "return", record.Return.Attempts)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// QuestionTag is a digest of who asked what, and when.
func QuestionTag(q *selection.Question) string {
	digest := sha256.Sum256(fmt.Appendln(nil, q.Holder.Actor, q.At.Unix(), q.Text))
	return fmt.Sprintf("%x", digest[:8])
}

// LeaseChanged refuses a change to an item whose [View.LeaseTag] is not as expected.
func LeaseChanged(id string) *api.Error {
	return api.Fail(api.Refused, api.ReasonLeaseChanged, id+" was claimed, finished or given up meanwhile", "look at it again; nothing was changed")
}
