package selection

import (
	"time"
)

// A history is a record, read against the repository.
type history struct {
	// standing is the lease, if it is live or has lapsed with the item unfinished.
	standing *Lease
	// abandoned is the latest ended lease that left work, and work says what that is.
	abandoned *Lease
	work      string
	// sure is set if that work is known to be there.
	sure bool
	// lapsed are the actors whose leases ran out.
	lapsed []string

	// These are as in a [State].
	awaiting, unlanded *Merge
	stranded           *Stranding
	merged             *Evidence
}

func readHistory(facts Facts, now time.Time) (h history) {
	r := facts.Record
	if r == nil {
		return h
	}
	if r.Merge != nil {
		if evidence := h.await(&facts, r.Merge); evidence.Merged() {
			h.merged = &evidence
		}
	}
	for at := range r.Left {
		h.readEnded(&facts, &r.Left[at])
	}
	if lease := r.Lease; lease != nil {
		stands := lease.Live(now) || h.readEnded(&facts, lease)
		if stands && !lease.GivenUp {
			h.standing = lease
		}
	}
	if aside := r.WorkPutAside(); aside != nil && h.awaiting == nil && h.stranded == nil {
		if closedAs, lacking := closedWithout(&facts, *aside, r.commitPutAside()); lacking {
			h.stranded = &Stranding{Holder: *aside, ClosedAs: closedAs}
		}
	}
	return h
}

// await takes in finished work, unless some is awaited already.
func (h *history) await(facts *Facts, merge *Merge) (evidence Evidence) {
	if h.awaiting != nil {
		return evidence
	}
	evidence = facts.Repo.Evidence(facts.Record, *merge)
	if evidence.Merged() {
		return evidence
	}
	h.awaiting = merge
	if evidence.NothingToLand() {
		return evidence
	}
	h.unlanded = merge
	h.stranded = nil
	closedAs := facts.closedAs(evidence)
	// In a shared folder, it is the finish itself that closes the page.
	byTheFinish := facts.Page.Storage == SharedFolder && (closedAs == Done || closedAs == merge.Status)
	if closedAs != "" && !byTheFinish {
		h.stranded = &Stranding{Holder: merge.Holder, ClosedAs: closedAs}
	}
	return evidence
}

// readEnded takes in a lease that has lapsed or was given up. It reports whether the
// item is still unfinished, as far as that lease shows.
func (h *history) readEnded(facts *Facts, lease *Lease) (unfinished bool) {
	if !lease.GivenUp {
		h.lapsed = append(h.lapsed, lease.Actor)
	}
	if facts.Page.mayBeClosedBy(lease) {
		h.await(facts, &Merge{Holder: lease.Holder, Status: facts.Page.Status, At: lease.ExpiresAt})
		return false
	}
	closedAs, lacking := closedWithout(facts, lease.Holder, "")
	if closedAs != "" && !lacking {
		return false
	}
	trace := facts.Repo.Trace(facts.Record, *lease)
	switch {
	case trace.Finish != nil: // its holder died between the edit and the end of its lease
		finish := *trace.Finish
		finish.At = lease.ExpiresAt
		h.await(facts, &finish)
		return false
	case closedAs != "":
		if h.awaiting == nil {
			h.stranded = &Stranding{Holder: lease.Holder, ClosedAs: closedAs}
		}
		return false
	case trace.Work == "":
	case trace.Unsure && h.sure: // work that is known to be there outweighs later work that may be
	default:
		h.abandoned = lease
		h.work = trace.Work
		h.sure = !trace.Unsure
	}
	return true
}

// mayBeClosedBy reports whether the one copy of a page may have been closed by the holder
// of an ended lease. One that gave the item up had not closed its page in a shared folder.
func (p *PageFacts) mayBeClosedBy(lease *Lease) bool {
	if p.Storage == SharedFolder {
		return p.Closed && !lease.GivenUp
	}
	return p.Closed && p.Storage == OnServer
}

// closedWithout returns the status with which the board has closed an item that h did not
// finish, or "" if it has not. lacking says whether the target lacks work of h's. commit
// is the last that is known of that work, if any is.
func closedWithout(facts *Facts, h Holder, commit string) (closedAs Status, lacking bool) {
	if facts.Page.Listed && !facts.Page.Closed {
		return "", false
	}
	evidence := facts.Repo.Evidence(facts.Record, Merge{Holder: h, Status: Done, Commit: commit})
	closedAs = facts.closedAs(evidence)
	known := evidence.Code == CodeLacking || evidence.Code == CodeElsewhere && commit != ""
	return closedAs, closedAs != "" && known
}

// closedAs is the status of the page that everybody sees, if that says that the item is over.
func (f *Facts) closedAs(evidence Evidence) Status {
	switch {
	case f.Page.Storage == InGit:
		return evidence.ClosedAs
	case f.Page.Closed:
		return f.Page.Status
	}
	return ""
}
