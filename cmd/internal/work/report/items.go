package report

import (
	"cmp"
	"iter"
	"strings"
	"sync"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// An item is one that the report has to file. It is the [selection.Prospect] of its own state.
type item struct {
	view            *backlog.View
	id, title, path string
	state           selection.State
	// index is its place on the board, if its page is listed there. record may be nil.
	index  int
	record *selection.Record
	// entry is its place in the queue, or nil.
	entry *queue.Entry
	help  help
	// waiters is [waitersOf] the board.
	waiters func() map[int]int

	// skipped is what a run's pass would make of it, once considered is set.
	skipped    *api.Skip
	considered bool
}

// A help is what happens to items with nobody's doing.
type help struct {
	// reclaims is set if abandoned work is taken over, and lands if a run that lands is alive.
	reclaims, lands bool
}

// items returns those in the queue, in its order, and then the rest of the board.
func items(v *backlog.View, queue []queue.Entry, help help) iter.Seq[*item] {
	return func(yield func(*item) bool) {
		queued := map[*selection.Record]bool{}
		for at := range queue {
			e := &queue[at]
			queued[e.Record] = true
			it := &item{view: v, id: e.ID, title: e.Title, path: e.Record.Path, state: v.StateOf(e.Record), record: e.Record, entry: e, help: help}
			if i, listed := v.ItemOf[e.Record]; listed {
				it.index = i
				it.path = v.Page(i).Path
			}
			if !yield(it) {
				return
			}
		}
		for i := range v.Listing.Pages {
			it := listedItem(v, i, help)
			if !queued[it.record] && !yield(it) {
				return
			}
		}
		for _, record := range v.Ledger.Records() {
			if _, listed := v.IndexOfRecord(record); listed || queued[record] {
				continue
			}
			st := v.StateOf(record)
			if st.Phase == selection.PhaseStranded && !yield(&item{view: v, id: record.ID, path: record.Path, state: st, record: record}) {
				return
			}
		}
	}
}

func listedItem(v *backlog.View, i int, help help) *item {
	page := v.Page(i)
	return &item{
		view: v, id: page.Item.ID, title: page.Item.Title, path: page.Path,
		state: v.State(i), index: i, record: v.Records[i], help: help,
	}
}

// Hold implements [selection.Prospect].
func (it *item) Hold() selection.Hold {
	if it.entry == nil {
		return selection.HoldNone
	}
	return it.entry.Hold()
}

// Offer implements [selection.Prospect].
func (it *item) Offer() selection.Offer {
	switch skip := it.skip(); {
	case skip == nil:
		return selection.Offered
	case skip.Is(selection.Stale), skip.Is(selection.Drifted), skip.Is(selection.NotVerified):
		return selection.PlanUnfit
	case skip.Reason == api.ReasonNotOnTarget:
		return selection.NotOnTarget
	}
	return selection.Offered
}

// Fault implements [selection.Prospect].
func (it *item) Fault() selection.WhyNot { return it.view.Graph.Fault(it.index) }

// WaitsInVain implements [selection.Prospect].
func (it *item) WaitsInVain() bool {
	_, found := backlog.IdleBlocker(it.view, it.index)
	return found
}

// HoldsUpWork implements [selection.Prospect].
func (it *item) HoldsUpWork() bool {
	_, awaited := it.waiters()[it.index]
	return awaited
}

// waitersOf has, for each item that wanted work waits on, the nearest such work. It leaves out work that
// would not start anyway, as when it is parked, and work whose wait is a need of its own.
func waitersOf(v *backlog.View) map[int]int {
	type wait struct{ waiter, on int }
	var pending []wait
	for i := range v.Listing.Pages {
		if v.State(i).Reason != selection.AwaitsBlocker || v.Page(i).Item.Archived {
			continue
		}
		if _, inVain := backlog.IdleBlocker(v, i); !inVain {
			pending = append(pending, wait{i, i})
		}
	}
	waiters := map[int]int{}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, j := range v.Graph.Awaited(pending[0].on) {
			if _, found := waiters[j]; !found {
				waiters[j] = pending[0].waiter
				pending = append(pending, wait{pending[0].waiter, j})
			}
		}
	}
	return waiters
}

// Reclaims implements [selection.Prospect].
func (it *item) Reclaims() bool {
	return it.help.reclaims || it.record != nil && it.view.Inspector.Running(it.record) // its run has slept, and renews the lease
}

// RunLands implements [selection.Prospect].
func (it *item) RunLands() bool { return it.help.lands }

// skip is why a run's pass would not take the item, or nil if it would.
func (it *item) skip() *api.Skip {
	if !it.considered {
		_, it.skipped = backlog.Consider(it.view, selection.Candidate{Index: it.index}, &api.NextRequest{Worktree: true, Reclaim: true})
		it.considered = true
	}
	return it.skipped
}

// addItems files each item under what needs a person, what is at work, or what waits.
func (r *Report) addItems(v *backlog.View, help help) {
	var uncommitted []*item
	attempts := slots.Attempts(v.WS.Repo)
	waiters := sync.OnceValue(func() map[int]int { return waitersOf(v) })
	for it := range items(v, r.Queue, help) {
		it.waiters = waiters
		need := it.state.Need(it)
		if need == selection.NeedPageCommit {
			uncommitted = append(uncommitted, it)
		}
		switch {
		case need != selection.NoNeed && need != selection.NeedPageCommit:
			r.NeedsYou = append(r.NeedsYou, it.withOverlooked(it.word(need)))
		case it.entry != nil:
			reason := cmp.Or(it.entry.Reason, api.Reason(it.entry.Outcome)) // an open pull request has no reason of its own
			r.Waiting = append(r.Waiting, Waiting{it.id, it.title, reason, it.entry.Message})
		case it.state.Leased():
			r.addLeased(it, attempts)
		case it.isWanted():
			r.Waiting = append(r.Waiting, it.waiting())
		}
	}
	r.addUncommitted(v, uncommitted)
}

// withOverlooked adds to a question that somebody may believe it answered.
func (it *item) withOverlooked(need Need) Need {
	if need.Need == selection.NeedAnswer && it.record.Question.Overlooked != "" {
		need.Message += "\n(" + it.record.Question.Overlooked + ")"
		need.occasion += " " + it.record.Question.Overlooked
	}
	return need
}

// addLeased files an item under a live lease, which may have outlived its run.
func (r *Report) addLeased(it *item, attempts []slots.Attempt) {
	const killed = "its run was killed, and its agent with it; "
	switch dead := lease.LeftByKilledRun(it.view.WS, it.record, attempts); {
	case dead == nil && it.record.Lease.Outlasts(it.view.Now):
		lease := it.record.Lease
		r.NeedsYou = append(r.NeedsYou, Need{
			ID: it.id, Title: it.title, Kind: Failed, Path: it.path,
			Message: lease.Actor + " holds it until " + lease.ExpiresAt.Format(time.DateOnly) + ", which is longer than a lease can last, " +
				"so a clock is or was wrong; if this machine's is right, take the item over",
			Hint: api.Run("next", it.id).With("force").Set("reason", "TEXT").Line(),
		})
	case dead == nil:
		r.Working = append(r.Working, Working{it.id, it.title, it.record.Lease.Actor, it.record.Lease.ClaimedAt})
	case dead.Lands || it.help.reclaims: // a run that lands has a need of its own
		r.Waiting = append(r.Waiting, Waiting{it.id, it.title, api.ReasonAbandonedWork, killed + "the next run takes it up"})
	default:
		r.NeedsYou = append(r.NeedsYou, Need{
			ID: it.id, Title: it.title, Kind: Abandoned, Message: killed + "start the run again with --reclaim",
			Hint: api.Run("logs", it.id).Line(), Path: it.path,
		})
	}
}

// isWanted reports whether the item is open, and somebody has asked for it or begun it.
func (it *item) isWanted() bool {
	if it.state.Phase == selection.PhaseClosed || it.view.Page(it.index).Item.Archived {
		return false
	}
	status := it.view.Status(it.index)
	return it.record != nil || status.Startable() || status == selection.InProgress
}

func (it *item) waiting() Waiting {
	waiting := Waiting{it.id, it.title, api.ReasonReady, "it is ready"}
	if skip := it.skip(); skip != nil {
		waiting.Reason = skip.Reason
		waiting.Message = skip.Message
	} else if back := it.record.Returned(); back != nil && back.Redirected {
		waiting.Reason = api.ReasonReturned
		waiting.Message = "it was sent feedback, and is ready"
	} else if back != nil {
		waiting.Reason = api.ReasonReturned
		waiting.Message = "it was returned (" + strings.ReplaceAll(string(back.Reason), "_", " ") + "), and is ready"
	} else if it.state.Class == selection.Reclaimable {
		waiting.Reason = api.Reason(it.state.Class)
		waiting.Message = it.state.Why
	}
	return waiting
}
