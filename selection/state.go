package selection

import (
	"cmp"
	"slices"
	"time"
)

// A Phase is where an item is in its life. docs/phases.md has the table of phases,
// and of the events that lead from one to another.
type Phase string

// The phases. An item is in the first that fits.
const (
	// PhaseHeld is an item that somebody is working on.
	PhaseHeld Phase = "held"
	// PhaseStranded is an item whose page was closed while the target lacks its work.
	PhaseStranded Phase = "stranded"
	// PhaseFinished is finished work that awaits its merge.
	PhaseFinished Phase = "awaiting_merge"
	// PhaseClosed is a done or cancelled item, with no work left to land.
	PhaseClosed Phase = "closed"
	// PhaseAsking waits for the answer to a question.
	PhaseAsking Phase = "question"
	// PhaseInReview is an item whose page is in review, with no work left to land.
	PhaseInReview Phase = "in_review"
	// PhaseAbandoned could go on, but its holder died or gave up.
	PhaseAbandoned Phase = "abandoned"
	// PhaseReturned is work that was sent back, and is offered before new work.
	PhaseReturned Phase = "returned"
	// PhaseReady can be started.
	PhaseReady Phase = "ready"
	// PhaseBacklog is an item that nobody has asked for yet.
	PhaseBacklog Phase = "backlog"
	// PhaseBlocked is any other item. Its [WhyNot] says what it waits for.
	PhaseBlocked Phase = "blocked"
)

// A Reason tells apart the ways of being in one [Phase]. Most phases have only one.
type Reason int

// The reasons.
const (
	NoReason Reason = iota
	// Leased is held under a live lease, or abandoned under one whose run was killed.
	Leased
	// LeaseLapsed is held or abandoned under a lease that ran out.
	LeaseLapsed
	// GivenUp is abandoned by a holder that said so.
	GivenUp
	// OnTheBoard is held or abandoned by the board's own account, as by its status or its tool's claim.
	OnTheBoard
	// Stalled is abandoned with nothing left but the status in_progress, which keeps it from being offered.
	Stalled
	// Unpushed awaits only the push of the target.
	Unpushed
	// AwaitsBlocker is blocked by nothing but other items.
	AwaitsBlocker
)

// A State is where an item is in its life, as one caller sees it at one moment. Every
// word that the tool shows for an item is looked up from it.
type State struct {
	Phase  Phase
	Reason Reason

	// Class says who has the item, and Why says that in words, such as "held by agent:a".
	Class Class
	Why   string
	// Owners are the people of whom one has to authorize a takeover.
	Owners []string

	// Awaiting is finished work that the target or its upstream does not have yet.
	// Unlanded is the same work, unless it only needs a push.
	Awaiting, Unlanded *Merge
	Overdue            bool
	// Started is the lease whose work a takeover would continue.
	Started *Lease
	// Lapsed is a lease that ran out, and that its holder can still renew.
	Lapsed *Lease
	// Stranded is set if the page was closed while the target lacks the work.
	Stranded *Stranding

	facts  Facts
	caller string
	// merged is the evidence that the record's own finish needs no more waiting for.
	merged *Evidence
	// namedOnly marks a reclaimable item that only a request which names it may take.
	namedOnly bool
}

// A Stranding is work that the target lacks, of an item whose page says that it is over.
type Stranding struct {
	Holder
	// ClosedAs is done, cancelled or deleted.
	ClosedAs Status
}

// State says where an item is in its life. It is the only function that does.
func (p Policy) State(facts Facts, caller string, now time.Time) State {
	st := State{facts: facts, caller: caller}
	past := readHistory(facts, now)
	st.Awaiting = past.awaiting
	st.Unlanded = past.unlanded
	st.Stranded = past.stranded
	st.merged = past.merged
	st.Overdue = past.awaiting != nil && now.Sub(past.awaiting.At) >= p.MergeWait
	if past.standing != nil && !past.standing.Live(now) {
		st.Lapsed = past.standing
	}
	p.classify(&st, &past, now)
	st.Phase, st.Reason = p.phaseOf(&facts, &past, now)
	return st
}

func (p Policy) phaseOf(facts *Facts, past *history, now time.Time) (Phase, Reason) {
	page, lease := &facts.Page, past.standing
	switch {
	case lease.Live(now) && facts.RunKilled:
		return PhaseAbandoned, Leased
	case lease.Live(now):
		return PhaseHeld, Leased
	case past.stranded != nil && !facts.Record.pullMayHaveClosed(past.stranded.ClosedAs):
		return PhaseStranded, NoReason
	case past.unlanded != nil:
		return PhaseFinished, NoReason
	case page.Closed || !page.Listed:
		return PhaseClosed, NoReason
	case past.awaiting != nil:
		return PhaseFinished, Unpushed
	case facts.Record.OpenQuestion() != nil:
		return PhaseAsking, NoReason
	case page.Status.InReview():
		return PhaseInReview, NoReason
	case lease != nil && p.stillHolds(lease, now):
		return PhaseHeld, LeaseLapsed
	case page.BoardClaim != "":
		return PhaseHeld, OnTheBoard
	}
	return openPhase(facts, past)
}

// stillHolds reports whether a lease keeps others out, though it may have lapsed.
func (p Policy) stillHolds(lease *Lease, now time.Time) bool {
	return IsPerson(lease.Actor) || now.Before(lease.ExpiresAt.Add(p.Grace))
}

// openPhase is the phase of an item that nobody holds, has finished or has asked about.
func openPhase(facts *Facts, past *history) (Phase, Reason) {
	page := &facts.Page
	obstacles := page.Obstacles
	if page.Status == InProgress {
		obstacles &^= wrongStatus // whoever continues the work finds it so
	}
	switch {
	case page.Status == Backlog:
		return PhaseBacklog, NoReason
	case obstacles != 0 && obstacles&^otherItems == 0:
		return PhaseBlocked, AwaitsBlocker
	case obstacles != 0:
		return PhaseBlocked, NoReason
	case past.abandoned != nil && past.abandoned.GivenUp:
		return PhaseAbandoned, GivenUp
	case past.abandoned != nil:
		return PhaseAbandoned, LeaseLapsed
	case page.LapsedClaim != "":
		return PhaseAbandoned, OnTheBoard
	case facts.Record.Returned() != nil:
		return PhaseReturned, NoReason
	case page.Status == InProgress && past.standing != nil:
		return PhaseAbandoned, Stalled
	case page.Status == InProgress:
		return PhaseHeld, OnTheBoard
	}
	return PhaseReady, NoReason
}

// Leased reports whether the item is under a live lease.
func (s State) Leased() bool { return s.Reason == Leased }

// Idle reports whether the item waits for a person to ask for it, to free it or to do it.
func (s State) Idle() bool {
	switch s.Phase {
	case PhaseBacklog:
		return true
	case PhaseBlocked:
		return s.Reason != AwaitsBlocker && !s.facts.Page.DoubtPending
	default:
		return s.Phase == PhaseReady && s.Class == HumanHeld
	}
}

// Unwanted reports whether the work may not land even by name, since its page was cancelled or deleted.
func (s State) Unwanted() bool { return s.Phase == PhaseStranded && s.Stranded.ClosedAs != Done }

// Uncancels reports whether giving the page a status puts back the finish of cancelled work, so
// that it lands. That is the way in a shared folder, where an open page would be offered again.
func (s State) Uncancels(status Status) bool {
	return s.Unwanted() && s.facts.Page.Storage == SharedFolder && s.Unlanded != nil && status == s.Unlanded.Status
}

// LackedCode returns who has the work that the target lacks of an item whose page says done,
// if that work was ever finished. What waits on the item then has to go on waiting.
func (s State) LackedCode() *Holder {
	page := &s.facts.Page
	if s.Unlanded != nil && page.Storage == SharedFolder && page.Status == Done {
		return &s.Unlanded.Holder
	}
	back := s.facts.Record.Returned()
	wasFinished := s.Unlanded != nil || back != nil && back.Reason != Answered
	if wasFinished && s.Stranded != nil && s.Stranded.ClosedAs == Done {
		return &s.Stranded.Holder
	}
	return nil
}

// LeftBy returns who last had the item, if they died, failed or gave up before it was
// finished, and otherwise nil. Another person's lapsed lease is theirs to give up.
func (s State) LeftBy() *Holder {
	record := s.facts.Record
	if record == nil || s.Leased() || s.Phase == PhaseAsking {
		return nil
	}
	if s.Awaiting != nil || s.Stranded != nil || s.facts.Page.Status.Delivered() {
		return nil
	}
	switch {
	case s.Started != nil && slices.Contains(s.Owners, s.Started.Actor):
		return nil
	case s.Started != nil && (record.Lease != nil || len(record.Left) > 0):
		return &s.Started.Holder
	case s.Lapsed != nil:
		return &s.Lapsed.Holder
	case record.Failure() != "":
		return cmp.Or(record.WorkPutAside(), &Holder{Actor: record.Remark.Actor})
	}
	return nil
}
