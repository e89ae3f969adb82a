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

// RunKilled reports whether a record's lease has outlived the run of this clone that took it.
func (in *Inspector) RunKilled(r *selection.Record) bool {
	repo := in.ws.Repo
	return slices.ContainsFunc(in.allAttempts(), func(a slots.Attempt) bool {
		return a.WasGiven(repo, r) && !in.ws.InOtherClone(r.Lease.Holder) && !a.RunLives(repo)
	})
}

// anyRunning reports whether some attempt that fits has a job that lives.
func (in *Inspector) anyRunning(fits func(slots.Attempt) bool) bool {
	return slices.ContainsFunc(in.allAttempts(), func(a slots.Attempt) bool { return a.Begun() && fits(a) && slots.Held(in.ws.Repo, a.Slot) })
}

func (in *Inspector) allAttempts() []slots.Attempt {
	if in.attempts == nil {
		in.attempts = slots.Attempts(in.ws.Repo)
	}
	return in.attempts
}
