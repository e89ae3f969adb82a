package life

import (
	"slices"
	"time"

	"pullwork/selection"
)

// A step is one way in which an event comes about. do reports whether it did.
type step struct {
	name string
	// event is empty for a step that must never change the phase.
	event Event
	do    func(w *world) bool
	// always is set if the tool has to accept the step in each phase that the manual lists.
	always bool
}

var steps = []step{
	{"next", Taken, take(false), true},
	{"next --reclaim", Reclaimed, take(true), true},
	{"renew", Renewed, renew, false},
	{"done", Finished, finish(selection.Done), true},
	{"done for review", Finished, finish(selection.Review), true},
	{"ask", Asked, ask, true},
	{"release", LeftWork, release(true), false},
	{"release", LeftNothing, release(false), false},
	{"lapse", LeftWork, lapse(true), false},
	{"lapse", LeftNothing, lapse(false), false},
	{"answer", Answered, answer, true},
	{"reject", Rejected, reject, false},
	{"fail the check", SentBack, failCheck, true},
	{"merge", Merged, merge, false},
	{"delete the work", WorkGone, deleteWork, false},
	{"commit late", WorkAppeared, commitLate, false},
	{"tick", ClosedWithWork, closeAs(selection.Done, true), false},
	{"cancel", ClosedWithWork, closeAs(selection.Cancelled, true), false},
	{"tick", ClosedWithNone, closeAs(selection.Done, false), false},
	{"cancel", ClosedWithNone, closeAs(selection.Cancelled, false), false},
	{"untick", Reopened, openAs(selection.Done, selection.Cancelled), true},
	{"set backlog", PutOff, putOff, true},
	{"set todo", AskedFor, openAs(selection.Backlog, selection.Review), true},
	{"add a blocker", Blocked, block(true), true},
	{"land the blocker", Unblocked, block(false), true},
	{"commit", "", commit, false},
	{"a run gives up", "", giveUp, false},
	{"sweep", "", sweep, false},
	{"a day passes", "", idle, false},
}

func take(reclaim bool) func(*world) bool {
	return func(w *world) bool {
		h := w.newcomer()
		_, permitted := policy.Permit(w.stateFor(h.Actor), selection.Override{Reclaim: reclaim})
		if !permitted || !w.graph().Ready(0) {
			return false
		}
		w.record.Supersede(h, w.now, term, "")
		return true
	}
}

func renew(w *world) bool {
	lapsed := w.state().Lapsed
	return lapsed != nil && w.record.Renew(lapsed.Actor, w.now, 0)
}

func commit(w *world) bool {
	if w.holder() == nil {
		return false
	}
	w.work = true
	return true
}

func commitLate(w *world) bool {
	if w.work || w.record.Lease == nil || w.holder() != nil {
		return false
	}
	w.work = true
	return true
}

func finish(status selection.Status) func(*world) bool {
	return func(w *world) bool {
		h := w.holder()
		if h == nil {
			return false
		}
		w.wasClosed = w.status.Finished()
		return w.record.Finish(h.Actor, w.now, &selection.Merge{Holder: *h, Status: status, At: w.now}) == nil
	}
}

func ask(w *world) bool {
	h := w.holder()
	return h != nil && w.record.Ask(selection.Question{Holder: *h, Text: "Which?", At: w.now}) == nil
}

func release(work bool) func(*world) bool {
	return func(w *world) bool {
		h := w.holder()
		return h != nil && w.work == work && w.record.Release(h.Actor, w.now, work, "") == nil
	}
}

func lapse(work bool) func(*world) bool {
	return func(w *world) bool {
		if w.holder() == nil || w.work != work {
			return false
		}
		w.now = w.now.Add(term + policy.Grace)
		return true
	}
}

func (w *world) sendBack(h selection.Holder, reason selection.ReturnReason) {
	w.record.SendBack(selection.Return{Feedback: selection.Feedback{Reason: reason, At: w.now}, Holder: h})
}

func (w *world) allows(action selection.Action) bool {
	return slices.Contains(w.state().Actions(selection.ActionFacts{OwnBranch: true}), action)
}

func answer(w *world) bool {
	if !w.allows(selection.Answer) {
		return false
	}
	w.sendBack(w.record.Question.Holder, selection.Answered)
	return true
}

func reject(w *world) bool {
	h := w.state().Rejectable()
	if h == nil {
		return false
	}
	w.sendBack(*h, selection.Rejected)
	return true
}

func failCheck(w *world) bool {
	st := w.state()
	if !w.allows(selection.Land) || st.Stranded != nil {
		return false
	}
	w.sendBack(st.Unlanded.Holder, selection.CheckFailed)
	return true
}

func merge(w *world) bool {
	finished := w.state().Unlanded
	if finished == nil {
		return false
	}
	if !w.status.Finished() {
		w.status = finished.Status
	}
	w.wasClosed = true
	w.work = false
	return true
}

func deleteWork(w *world) bool {
	if !w.work || w.holder() != nil || w.record.Merge != nil {
		return false
	}
	w.work = false
	return true
}

func closeAs(status selection.Status, work bool) func(*world) bool {
	return func(w *world) bool {
		if w.status.Finished() || w.work != work {
			return false
		}
		w.status = status
		w.wasClosed = true
		return true
	}
}

func openAs(from ...selection.Status) func(*world) bool {
	return func(w *world) bool {
		if !slices.Contains(from, w.status) {
			return false
		}
		w.status = selection.Todo
		return true
	}
}

func putOff(w *world) bool {
	if w.status.Finished() {
		return false
	}
	w.status = selection.Backlog
	return true
}

func block(blocked bool) func(*world) bool {
	return func(w *world) bool {
		changes := w.blocked != blocked
		w.blocked = blocked
		return changes
	}
}

func giveUp(w *world) bool {
	phase := w.state().Phase
	if phase != selection.PhaseReady && phase != selection.PhaseReturned && phase != selection.PhaseAbandoned {
		return false
	}
	w.record.Fail("agent:one", "it failed 3 times", w.now)
	return true
}

func sweep(w *world) bool {
	w.record.Sweep(w.now, policy.MergeWait)
	w.record.Tidy(w.state(), w.now, policy.MergeWait)
	return true
}

func idle(w *world) bool {
	if w.holder() != nil {
		return false
	}
	w.now = w.now.Add(24 * time.Hour)
	return true
}
