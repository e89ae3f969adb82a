package progress

import (
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/selection"
)

// Running reports whether a supervised command is still at work on a record's item.
// It may have ended its lease, and yet be about to commit.
func (in *Inspector) Running(r *selection.Record) bool {
	where := r.WorkPutAside()
	if r.Merge != nil {
		where = &r.Merge.Holder
	}
	return in.anyRunning(func(a slots.Attempt) bool {
		renamed := where != nil && where.Actor == a.Actor && where.Worktree == a.Worktree
		return slices.Contains(a.Items, r.Item) || renamed
	})
}

// RunningIn reports whether a supervised command was started on a record's item in a worktree, and is still at work.
func (in *Inspector) RunningIn(r *selection.Record, worktree string) bool {
	return in.anyRunning(func(a slots.Attempt) bool { return a.Worktree == worktree && slices.Contains(a.Items, r.Item) })
}

// anyRunning reports whether some attempt that fits has a job that lives.
func (in *Inspector) anyRunning(fits func(slots.Attempt) bool) bool {
	if in.attempts == nil {
		in.attempts = slots.Attempts(in.ws.Repo)
	}
	return slices.ContainsFunc(in.attempts, func(a slots.Attempt) bool { return a.Begun() && fits(a) && slots.Held(in.ws.Repo, a.Slot) })
}
