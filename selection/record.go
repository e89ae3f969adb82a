package selection

import (
	"slices"
	"time"
)

// A Holder is an actor, and the place where it works.
type Holder struct {
	Actor string `json:"actor"`
	// Inferred marks an actor that nobody named, which two processes may
	// therefore share by accident.
	Inferred bool `json:"inferred,omitempty"`
	// Runtime is the actor that the agent's runtime would have given it.
	Runtime  string `json:"runtime,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// Linked is false in the main worktree.
	Linked bool `json:"linked,omitempty"`
	// Clone and Host tell clones apart when they share leases through a remote.
	Clone string `json:"clone,omitempty"`
	Host  string `json:"host,omitempty"`
}

// A Lease is one holder's time on a path.
type Lease struct {
	Holder
	ClaimedAt time.Time `json:"claimed_at"`
	ExpiresAt time.Time `json:"expires_at"`
	// Seconds is how far each sign of life pushes ExpiresAt ahead.
	Seconds int64 `json:"seconds"`
	// Group is shared by leases that count as one unit of work in progress.
	Group string `json:"group,omitempty"`
	// GivenUp marks a lease that its holder ended with work left behind.
	GivenUp bool   `json:"given_up,omitempty"`
	Note    string `json:"note,omitempty"`
	// RunEnded is set if it was given up because the holder's run ended, and not by the holder's choice or failure.
	RunEnded RunEnd `json:"run_ended,omitempty"`
	// Swept means that the lease's expiry has been reported. No rule reads it.
	Swept bool `json:"swept,omitempty"`
	// Advisory marks a lease taken offline, which yields to one taken online.
	Advisory bool `json:"advisory,omitempty"`
	// Problem is set on a stand-in for a lease that a claims remote holds in a
	// form that cannot be read. It says what is wrong.
	Problem string `json:"problem,omitempty"`
}

// A RunEnd is how a run ended while its agents were at work.
type RunEnd string

// The ways in which a run ends early.
const (
	RunStopped RunEnd = "stopped"
	RunKilled  RunEnd = "killed"
)

// EndedWithRun reports whether l, which may be nil, was given up because its run was stopped or killed.
func (l *Lease) EndedWithRun() bool {
	return l != nil && (l.RunEnded == RunStopped || l.RunEnded == RunKilled)
}

// whoLeft says how a lease came to be given up.
func (l *Lease) whoLeft() string {
	if l.EndedWithRun() {
		return "the work of " + l.Actor + " ended when its run was " + string(l.RunEnded)
	}
	return l.Actor + " left it"
}

// Live reports whether l, which may be nil, excludes other actors at now.
func (l *Lease) Live(now time.Time) bool {
	return l != nil && !l.GivenUp && now.Before(l.ExpiresAt)
}

// Outlasts reports whether a lease ends later than any can that was taken or renewed by now,
// with an hour for clocks that differ a little. Then its holder's clock was wrong, or the caller's is.
func (l *Lease) Outlasts(now time.Time) bool {
	return l.Problem == "" && l.ExpiresAt.After(now.Add(LongestTerm+time.Hour))
}

// Deleted stands for the status of a page that its holder removed.
const Deleted Status = "deleted"

// A Merge is finished work that the target does not show yet. It keeps other
// worktrees from redoing the item, and is no lease.
type Merge struct {
	Holder
	Status Status    `json:"status"`
	At     time.Time `json:"at"`
	// Unheld marks an item that nobody had claimed, so that the edit of its page is
	// all that awaits a merge.
	Unheld bool `json:"unheld,omitempty"`
	// OwesWork marks an agent's finish that awaits a landing even if its branch has nothing,
	// on a board whose items do not travel with the branch.
	OwesWork bool `json:"owes_work,omitempty"`

	// Tip is the target's commit when the work was finished, and OnTarget
	// whether it had the page. They tell a deleted page from one never merged.
	Tip      string `json:"tip,omitempty"`
	OnTarget bool   `json:"on_target,omitempty"`
	// Commit is the last that was seen of the work, on a board whose items do not
	// travel with it. It stands in for a branch that has been deleted.
	Commit string `json:"commit,omitempty"`
	// Sample has some of the files that the work changed, one on a line. A clone that
	// lacks the branch tells by them whether a commit that closed the page brought the work.
	Sample string `json:"sample,omitempty"`
}

// ShownBy reports whether a target whose page has this status shows the work.
func (m Merge) ShownBy(status Status) bool { return status == m.Status || status.Finished() }

// A Record is all that is remembered about one path.
type Record struct {
	Path string `json:"path"`
	// ID is the page's id as written, and Item the same as a comparison key,
	// which keeps the record with its item when the page is renamed. Both are
	// empty for another file.
	ID   string `json:"id,omitempty"`
	Item string `json:"item,omitempty"`
	// MovedFrom is the path that the target has for a page that a move gave another id.
	MovedFrom string `json:"moved_from,omitempty"`
	// Revision changes with every write. It is empty until the first.
	Revision string `json:"revision"`

	// Lease is the latest lease: live, lapsed or given up.
	Lease *Lease `json:"lease,omitempty"`
	// Left are earlier leases that direct claims replaced, oldest first.
	Left  []Lease `json:"left,omitempty"`
	Merge *Merge  `json:"awaiting_merge,omitempty"`
	Lost  Losses  `json:"lost,omitempty"`
	// Voided is when finished work was last reopened or taken over. It keeps the
	// clone that finished it from restoring the record.
	Voided time.Time `json:"voided,omitzero"`

	// Return is the last one, and stays while the work awaits its merge again.
	// [Record.Returned] says whether it is still to be dealt with.
	Return *Return `json:"returned,omitempty"`
	// Question is set only while it has no answer.
	Question *Question    `json:"question,omitempty"`
	Remark   *Remark      `json:"remark,omitempty"`
	Pull     *PullRequest `json:"pull_request,omitempty"`
	// StaleBase is the planned base of an item that was taken to be planned anew.
	// While the page still has it, the item cannot be finished.
	StaleBase string `json:"stale_base,omitempty"`
	// Submission means nothing without some work, so it alone does not keep a record.
	Submission Submission `json:"submission,omitzero"`
	// Landing is set only with a claims remote, just before a clone moves the target to the finished work.
	Landing Landing `json:"landing,omitzero"`
	// Backups have one entry for each branch that the item's work was pushed to. Neither they nor Landing keep a record.
	Backups []Backup `json:"backups,omitempty"`
}

// Empty reports whether the record remembers nothing, and so need not be kept.
func (r *Record) Empty() bool {
	noLeases := r.Lease == nil && len(r.Left) == 0 && len(r.Lost) == 0
	noFinish := r.Merge == nil && r.Voided.IsZero() && r.Pull == nil
	nothingSaid := r.Return == nil && r.Question == nil && r.Remark == nil
	return noLeases && noFinish && nothingSaid
}

// Clone returns a copy that shares nothing with r.
func (r *Record) Clone() Record {
	c := *r
	if r.Lease != nil {
		c.Lease = new(*r.Lease)
	}
	if r.Merge != nil {
		c.Merge = new(*r.Merge)
	}
	if r.Return != nil {
		c.Return = new(*r.Return)
		c.Return.Files = slices.Clone(r.Return.Files)
		c.Return.Earlier = slices.Clone(r.Return.Earlier)
		c.Return.Objections = slices.Clone(r.Return.Objections)
	}
	if r.Question != nil {
		c.Question = new(*r.Question)
	}
	if r.Remark != nil {
		c.Remark = new(*r.Remark)
	}
	if r.Pull != nil {
		c.Pull = new(*r.Pull)
	}
	c.Submission = r.Submission.clone()
	c.Left = slices.Clone(r.Left)
	c.Lost = slices.Clone(r.Lost)
	c.Backups = slices.Clone(r.Backups)
	return c
}

// HeldBy reports whether actor has the lease, live or lapsed.
func (r *Record) HeldBy(actor string) bool {
	return r.Lease != nil && !r.Lease.GivenUp && r.Lease.Actor == actor
}

// Excludes reports whether another actor's live lease keeps actor out.
func (r *Record) Excludes(actor string, now time.Time) bool {
	return r.Lease.Live(now) && r.Lease.Actor != actor
}

// Principal is the actor that the record is chiefly about: the lease's holder,
// else whoever finished the item.
func (r *Record) Principal() string {
	switch {
	case r.Lease != nil:
		return r.Lease.Actor
	case r.Merge != nil:
		return r.Merge.Actor
	default:
		return ""
	}
}

// LandsByItself reports whether the work is landed without being named: an agent's, that is done.
func (m Merge) LandsByItself() bool { return m.Status == Done && !IsPerson(m.Actor) }

// Phase is what the record alone shows of the item's phase, for a board that mirrors
// leases: held, finished, asking or returned. It is "" for any other.
func (r *Record) Phase() Phase {
	switch {
	case r.Lease != nil && !r.Lease.GivenUp:
		return PhaseHeld
	case r.Merge != nil:
		return PhaseFinished
	case r.Question != nil:
		return PhaseAsking
	case r.Return != nil:
		return PhaseReturned
	}
	return ""
}

// Places returns where each holder worked whose work has been neither finished nor
// continued, the latest first. r may be nil.
func (r *Record) Places(now time.Time) (places []Holder) {
	if r == nil {
		return nil
	}
	if r.Lease != nil && !r.Lease.Live(now) {
		places = append(places, r.Lease.Holder)
	}
	for _, lease := range slices.Backward(r.Left) {
		places = append(places, lease.Holder)
	}
	if aside := r.WorkPutAside(); aside != nil {
		places = append(places, *aside)
	}
	return places
}
