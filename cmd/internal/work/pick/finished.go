package pick

import (
	"cmp"
	"errors"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
)

// errFinished means that an item to reclaim turned out to await its merge.
var errFinished = errors.New("its old holder finished it and pushed, so it awaits merge")

// noticeFinished looks at the page on the branch that a lapsed holder pushed.
// If that is finished, it records so for every clone, and returns errFinished.
func (p *pass) noticeFinished(chosen *backlog.Choice, pushed string) error {
	v := p.view
	old := chosen.State.Started
	seen := v.Records[chosen.Index]
	merge, delivered := v.Inspector.Delivered(seen, old.Holder, progress.Place{Branch: old.Branch, Commit: pushed})
	if !delivered || chosen.State.Awaiting != nil || p.req.Force {
		return nil
	}
	if v.Inspector.Evidence(seen, merge).Merged() {
		return nil
	}
	merge.At = old.ExpiresAt
	key := v.Key(chosen.Index)
	err := p.ws.Leases.Update(v.Ctx, key.Query(), func(ledger *gitstore.Ledger) error {
		if record := ledger.Open(key); record.Revision == seen.Revision {
			return record.Finish(old.Actor, v.Now, &merge)
		}
		return nil
	})
	return cmp.Or(err, errFinished)
}
