package selection

import (
	"slices"
	"time"
)

// A Backup is a copy of unlanded work that was pushed to the target's remote, so that the work outlives its clone.
type Backup struct {
	Branch string `json:"branch"`
	// Commit is what the remote's branch was set to, or "" if nothing could be pushed.
	Commit string `json:"commit,omitempty"`
	// Tip is the local branch's commit. Commit is a child of it if the worktree had uncommitted files.
	Tip string    `json:"tip,omitempty"`
	At  time.Time `json:"at"`
	// Finish is the time of the finish that the copy has, or zero if the work was unfinished.
	Finish time.Time `json:"finish,omitzero"`
	// HasSecret is set if the latest work was kept off the remote for good, because it has a secret.
	HasSecret bool `json:"has_secret,omitempty"`
}

// backupsKept bounds the branches that one record remembers.
const backupsKept = 20

// handOverTime is how long finished or returned work may stay in its clone before others take it for lost.
const handOverTime = time.Hour

// BackupOf returns the backup of a branch, which is zero if there is none.
func (r *Record) BackupOf(branch string) Backup {
	at := slices.IndexFunc(r.Backups, func(b Backup) bool { return b.Branch == branch })
	if at < 0 {
		return Backup{}
	}
	return r.Backups[at]
}

// NoteBackup replaces what is known of the backup of one branch.
func (r *Record) NoteBackup(backup Backup) {
	others := slices.DeleteFunc(slices.Clone(r.Backups), func(b Backup) bool { return b.Branch == backup.Branch })
	r.Backups = others[max(0, len(others)+1-backupsKept):]
	r.Backups = append(r.Backups, backup)
}

// Has reports whether the backup was made of this very finish, and not of earlier work on its branch.
func (b Backup) Has(finish Merge) bool { return b.Commit != "" && b.Finish.Equal(finish.At) }

// Predates reports whether the backup lacks some of the work that came back.
func (b Backup) Predates(back *Return) bool {
	hasIt := back.Commit == b.Tip || back.Commit == b.Commit
	return b.Commit != "" && b.At.Before(back.At) && !hasIt
}

// NeverPushed reports whether nobody should still expect an agent's finished work from the clone that has it.
func (r *Record) NeverPushed(finish Merge, now time.Time) bool {
	if IsPerson(finish.Actor) {
		return false
	}
	return r.BackupOf(finish.Branch).HasSecret || now.Sub(finish.At) >= handOverTime
}

// AgentUnderWay returns the agent that has the item, or whose clone is about to land its work or to
// hand that over. It is nil if the item will not move on by that agent's doing.
func (r *Record) AgentUnderWay(now time.Time) *Holder {
	var holder Holder
	var since time.Time
	back := r.Returned()
	switch {
	case r.Lease.Live(now):
		holder = r.Lease.Holder
		since = now
	case r.Merge != nil && r.Merge.LandsByItself() && r.Submission.Held == nil:
		holder = r.Merge.Holder
		since = r.Merge.At
	case back != nil && back.Commit != "" && r.Question == nil && r.Lease == nil:
		holder = back.Holder
		since = back.At
	default:
		return nil
	}
	handedOver := !r.Lease.Live(now) && r.handedOver(holder.Branch)
	if IsPerson(holder.Actor) || handedOver || now.Sub(since) >= handOverTime {
		return nil
	}
	return &holder
}

// handedOver reports whether the clone with the finished or returned work has pushed it, or never will.
func (r *Record) handedOver(branch string) bool {
	backup := r.BackupOf(branch)
	switch {
	case backup.HasSecret:
		return true
	case r.Merge != nil:
		return backup.Has(*r.Merge)
	}
	return backup.Commit != "" && !backup.Predates(r.Return)
}

// A Landing says that a clone is moving the target to have the work, so that it is too late to reject it.
type Landing struct {
	Clone string `json:"clone"`
	Host  string `json:"host,omitempty"`
	// Until is when a push has surely arrived or failed. It is zero for a landing that does not push,
	// which other clones cannot see until somebody does.
	Until time.Time `json:"until,omitzero"`
}

// AnnounceLanding notes that a clone is about to move the target to the finished work.
func (r *Record) AnnounceLanding(landing Landing) { r.Landing = landing }

// RetractLanding takes that back, since the target did not move.
func (r *Record) RetractLanding() { r.Landing = Landing{} }

// Stands reports whether the work may have landed in that clone, though the target's upstream does not show it.
func (l Landing) Stands(now time.Time) bool {
	return l.Clone != "" && (l.Until.IsZero() || now.Before(l.Until))
}
