package selection

import (
	"slices"
	"time"
)

// A Class says who has an item, as one caller sees it.
type Class string

// The classes. An item has the first that fits.
const (
	Mine        Class = "mine"
	Held        Class = "held"
	Reclaimable Class = "reclaimable"
	HumanHeld   Class = "human-held"
	Free        Class = "free"
)

// A Trace is what the holder of an ended lease left behind.
type Trace struct {
	// Work says what was left, or why there is no way to tell. It is empty when
	// nothing was.
	Work string
	// Unsure marks Work that only may be there.
	Unsure bool
	// Delivered is set when the holder's copy of the page is finished, in review
	// or deleted. Merged then says whether the target shows that.
	Delivered Status
	Merged    bool
}

// An Inspector looks into the repository for [Policy.Classify], which asks only
// about the few records that need it.
type Inspector interface {
	// Trace says what the holder of an ended lease left behind.
	Trace(r *Record, lease Lease) Trace
	// Merged reports whether the target shows the work.
	Merged(r *Record, merge Merge) bool
}

// A Subject is an item to classify.
type Subject struct {
	Record    *Record // nil when nothing is remembered
	Assignees []string
	// BoardClaim is who holds the item by the board's own tool, if that claim is live.
	BoardClaim string
	// LapsedClaim is who let a claim lapse on a board that cannot show what they left.
	// The item is then [Reclaimable], but only by a request that names it.
	LapsedClaim string
}

// A Standing is an item's class, with the facts behind it.
type Standing struct {
	Class Class
	// Why is the class in words, such as "held by agent:a".
	Why string
	// Owners are the people of whom one has to authorize a takeover.
	Owners []string
	// Awaiting is finished work that the target does not show.
	Awaiting *Merge
	Overdue  bool
	// Started is the lease whose work a takeover would continue.
	Started *Lease

	// namedOnly marks a reclaimable item that only a request which names it may take.
	namedOnly bool
}

// Classify says who has the subject, as caller sees it at now.
func (p Policy) Classify(s Subject, caller string, now time.Time, repo Inspector) Standing {
	if s.Record == nil && len(s.Assignees) == 0 && s.BoardClaim == "" && s.LapsedClaim == "" {
		return Standing{Class: Free}
	}
	h := p.history(s.Record, now, repo)
	var agents, people []string
	if !p.Among(caller, s.Assignees) {
		for _, name := range s.Assignees {
			if !p.isAgent(name) {
				people = append(people, name)
			} else if !p.Among(name, h.lapsed) {
				agents = append(agents, name)
			}
		}
	}
	st := Standing{Owners: people, Awaiting: h.awaiting, Started: h.abandoned}
	st.Overdue = h.awaiting != nil && now.Sub(h.awaiting.At) >= p.MergeWait
	lease := h.standing
	if lease != nil {
		st.Started = lease
		if IsPerson(lease.Actor) && lease.Actor != caller {
			st.Owners = []string{lease.Actor}
		}
	} else if h.awaiting != nil {
		st.Started = &Lease{Holder: h.awaiting.Holder, GivenUp: true}
	}

	switch {
	case lease != nil && lease.Actor == caller:
		st.Class = Mine
		st.Why = "you hold it"
	case lease != nil && !IsPerson(lease.Actor) && now.Before(lease.ExpiresAt.Add(p.Grace)):
		st.Class = Held
		st.Why = "held by " + lease.Actor
	case s.BoardClaim != "" && !p.Same(s.BoardClaim, caller):
		st.Class = Held
		st.Why = "claimed on the board by " + s.BoardClaim
	case h.awaiting != nil && !st.Overdue:
		st.Class = Held
		st.Why = "finished by " + h.awaiting.Actor + ", awaiting merge"
	case len(agents) > 0:
		st.Class = Held
		st.Why = "assigned to " + agents[0]
	case lease != nil && IsPerson(lease.Actor):
		st.Class = HumanHeld
		st.Why = "held by " + lease.Actor
	case st.Overdue:
		st.Class = Reclaimable
		st.Why = "finished by " + h.awaiting.Actor + ", and the merge is overdue"
	case h.abandoned != nil:
		st.Class = Reclaimable
		st.Started = h.abandoned
		st.Why = h.abandoned.Actor + " left it: " + h.work
		// A person whose lapsed lease a direct claim replaced never agreed to leave.
		if old := h.abandoned; IsPerson(old.Actor) && !old.GivenUp && old.Actor != caller {
			st.Owners = []string{old.Actor}
		}
	case s.LapsedClaim != "":
		st.Class = Reclaimable
		st.namedOnly = true
		st.Why = "the claim on the board by " + s.LapsedClaim + " has lapsed"
	case len(people) > 0:
		st.Class = HumanHeld
		st.Why = "assigned to " + people[0]
	default:
		st.Class = Free
		st.Started = nil
	}
	if aside := s.Record.WorkPutAside(); aside != nil && (st.Started == nil || st.Class == Free) {
		st.Started = &Lease{Holder: *aside, GivenUp: true}
	}
	return st
}

// history is a record, read against the repository.
type history struct {
	standing  *Lease // live, or lapsed with the item unfinished
	abandoned *Lease // the latest ended lease that left work
	work      string
	awaiting  *Merge
	lapsed    []string // actors whose leases ran out
}

func (p Policy) history(r *Record, now time.Time, repo Inspector) history {
	var h history
	if r == nil {
		return h
	}
	if r.Merge != nil && !repo.Merged(r, *r.Merge) {
		h.awaiting = r.Merge
	}
	ended := slices.Clip(r.Left)
	if r.Lease != nil && !r.Lease.GivenUp {
		h.standing = r.Lease
	}
	if r.Lease != nil && !r.Lease.Live(now) {
		ended = append(ended, *r.Lease)
	}
	sure := false // work that is known to be there outweighs later work that may be
	for at, lease := range ended {
		if !lease.GivenUp {
			h.lapsed = append(h.lapsed, lease.Actor)
		}
		trace := repo.Trace(r, lease)
		switch {
		case trace.Delivered != "":
			if h.awaiting == nil && !trace.Merged {
				h.awaiting = &Merge{Holder: lease.Holder, Status: trace.Delivered, At: lease.ExpiresAt}
			}
			if at == len(r.Left) {
				h.standing = nil
			}
		case trace.Work != "" && (!trace.Unsure || !sure):
			h.abandoned = &ended[at]
			h.work = trace.Work
			sure = !trace.Unsure
		}
	}
	return h
}

// An Override is the authority with which a caller asks for an item.
type Override struct {
	// Named is set when the caller asked for this very item.
	Named          bool
	Force, Reclaim bool
	AuthorizedBy   string
}

// Permit reports whether the override is enough to take an item with that
// standing. If not, it returns the class whose rule stands in the way.
func (p Policy) Permit(st Standing, o Override) (obstacle Class, ok bool) {
	force := o.Named && o.Force
	switch {
	case st.Class == Mine, st.Class == Held && !force:
		return st.Class, false
	case st.Class == Reclaimable && !force && (!o.Reclaim || (st.Overdue || st.namedOnly) && !o.Named):
		return Reclaimable, false
	case len(st.Owners) > 0 && (!o.Named || o.AuthorizedBy == "" || !p.Among(o.AuthorizedBy, st.Owners)):
		return HumanHeld, false
	}
	return "", true
}
