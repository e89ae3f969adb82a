package runner

import (
	"time"

	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
)

// lookForFinishEvery is how often a run that lands asks whether a command that still lives has finished its item.
const lookForFinishEvery = 3 * time.Second

// A finishWatch is what an attempt has seen of its item being finished and committed.
type finishWatch struct {
	lookedAt time.Time
	// commit is the finished work, and since when it has been so. Both are zero while there is none.
	commit string
	since  time.Time
}

// lingers reports whether the command has finished its work, and only fails to exit.
func (a *attempt) lingers(out *output) bool {
	w := &a.finish
	if a.fleet.Land == nil || time.Since(w.lookedAt) < lookForFinishEvery {
		return false
	}
	w.lookedAt = time.Now()
	if commit := a.finishedAt(); commit != w.commit {
		w.commit = commit
		w.since = w.lookedAt
	}
	return w.commit != "" && a.fleet.rules.Lingers(out.clock.Since(w.since), out.quietFor())
}

// finishedAt returns the commit in which the command has finished all its items, or "" if it has
// not, or has changed something since. Git is asked for changes only once the rest is so.
func (a *attempt) finishedAt() string {
	ws, err := workspace.Open(a.ws.Options)
	if err != nil {
		return ""
	}
	defer ws.Close()
	tip, err := ws.Repo.BranchTip(a.ctx, a.taken.Items[0].Claim.Branch)
	if err != nil || tip == a.before.head && !a.keepers[0].Ended() {
		return ""
	}
	target, err := ws.Target(a.ctx)
	if err != nil {
		return ""
	}
	in := progress.Inspect(a.ctx, ws, target)
	for _, keeper := range a.keepers {
		ledger, err := ws.LocalLeases.Read(a.ctx, keeper.Key().Query())
		if err != nil || !in.HasHandedIn(ledger.Open(keeper.Key()), a.taken.Actor) {
			return ""
		}
	}
	return tip
}
