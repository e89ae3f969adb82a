package selection

import (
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

// classify fills in who has the item, as the state's caller sees it.
func (p Policy) classify(st *State, past *history, now time.Time) {
	page, lease := &st.facts.Page, past.standing
	agents, people := p.splitAssignees(page.Assignees, past.lapsed, st.caller)
	st.Owners = people
	switch {
	case lease != nil:
		st.Started = lease
		if IsPerson(lease.Actor) && lease.Actor != st.caller {
			st.Owners = []string{lease.Actor}
		}
	case past.awaiting != nil:
		st.Started = &Lease{Holder: past.awaiting.Holder, GivenUp: true}
	default:
		st.Started = past.abandoned
	}

	is := func(class Class, why string) {
		st.Class = class
		st.Why = why
	}
	switch {
	case lease != nil && lease.Actor == st.caller:
		is(Mine, "you hold it")
	case lease.Live(now) && !IsPerson(lease.Actor) && st.facts.RunKilled:
		is(Held, "held by "+lease.Actor+", whose run was killed")
	case lease != nil && !IsPerson(lease.Actor) && p.stillHolds(lease, now):
		is(Held, "held by "+lease.Actor)
	case page.BoardClaim != "" && !p.Same(page.BoardClaim, st.caller):
		is(Held, "claimed on the board by "+page.BoardClaim)
	case past.awaiting != nil && !st.Overdue:
		is(Held, "finished by "+past.awaiting.Actor+", awaiting merge")
	case len(agents) > 0:
		is(Held, "assigned to "+agents[0])
	case lease != nil && IsPerson(lease.Actor):
		is(HumanHeld, "held by "+lease.Actor)
	case st.Overdue:
		is(Reclaimable, "finished by "+past.awaiting.Actor+", and the merge is overdue")
	case past.abandoned != nil:
		old := past.abandoned
		is(Reclaimable, old.whoLeft()+": "+past.work)
		st.Started = old
		// A person whose lapsed lease a direct claim replaced never agreed to leave.
		if IsPerson(old.Actor) && !old.GivenUp && old.Actor != st.caller {
			st.Owners = []string{old.Actor}
		}
	case page.LapsedClaim != "":
		is(Reclaimable, "the claim on the board by "+page.LapsedClaim+" has lapsed")
		st.namedOnly = true
	case len(people) > 0:
		is(HumanHeld, "assigned to "+people[0])
	default:
		is(Free, "")
		st.Started = nil
	}
	if aside := st.facts.Record.WorkPutAside(); aside != nil && st.Started == nil {
		st.Started = &Lease{Holder: *aside, GivenUp: true}
	}
}

// splitAssignees returns the agents and the people for whom an item is kept, unless it is
// assigned to the caller. An agent whose own lease has lapsed keeps it no longer.
func (p Policy) splitAssignees(assignees, lapsed []string, caller string) (agents, people []string) {
	if p.Among(caller, assignees) {
		return nil, nil
	}
	for _, name := range assignees {
		if !p.isAgent(name) {
			people = append(people, name)
		} else if !p.Among(name, lapsed) {
			agents = append(agents, name)
		}
	}
	return agents, people
}

// An Override is the authority with which a caller asks for an item.
type Override struct {
	// Named is set when the caller asked for this very item.
	Named          bool
	Force, Reclaim bool
	AuthorizedBy   string
}

// Permit reports whether the override is enough to take an item in that state. If
// not, it returns the class whose rule stands in the way.
func (p Policy) Permit(st State, o Override) (obstacle Class, ok bool) {
	forced := o.Named && o.Force
	mustBeNamed := st.Overdue || st.namedOnly
	reclaimed := o.Reclaim && (o.Named || !mustBeNamed)
	authorized := o.Named && o.AuthorizedBy != "" && p.Among(o.AuthorizedBy, st.Owners)
	switch {
	case st.Class == Mine, st.Class == Held && !forced:
		return st.Class, false
	case st.Class == Reclaimable && !forced && !reclaimed:
		return Reclaimable, false
	case len(st.Owners) > 0 && !authorized:
		return HumanHeld, false
	}
	return "", true
}
