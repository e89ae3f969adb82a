package life

import (
	"fmt"
	"time"

	"pullwork/selection"
)

const term = 30 * time.Minute

var policy = selection.Policy{Grace: time.Minute, MergeWait: 10000 * time.Hour}

// A world is one item on a board in git, with a repository that is only a few facts.
type world struct {
	record selection.Record
	now    time.Time
	// status is that of the target's page, and wasClosed says that it was closed since the last finish.
	status    selection.Status
	wasClosed bool
	// blocked is set while the item has an open blocker.
	blocked bool
	// work is set while its branch has code that the target lacks.
	work bool
	// story is how it came to be so.
	story string
}

func newWorld(status selection.Status) world {
	return world{
		record: selection.Record{Path: "tasks/a.md", ID: "a", Item: "a"},
		now:    time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		status: status, story: "a page in " + string(status),
	}
}

func (w *world) copy() *world {
	other := *w
	other.record = w.record.Clone()
	return &other
}

// Trace implements [selection.Inspector].
func (w *world) Trace(*selection.Record, selection.Lease) selection.Trace {
	if w.work {
		return selection.Trace{Work: "1 commit"}
	}
	return selection.Trace{}
}

// Evidence implements [selection.Inspector].
func (w *world) Evidence(_ *selection.Record, merge selection.Merge) selection.Evidence {
	if !merge.ShownBy(w.status) && !w.wasClosed {
		return selection.Evidence{}
	}
	evidence := selection.Evidence{Page: true, Shared: true, Code: selection.CodePresent}
	if w.work {
		evidence.Code = selection.CodeLacking
	}
	if w.status.Finished() {
		evidence.ClosedAs = w.status
	}
	return evidence
}

func (w *world) graph() *selection.Graph {
	items := []selection.Item{
		{ID: "a", Path: "tasks/a.md", Status: w.status, Asked: w.record.Question != nil},
		{ID: "b", Path: "tasks/b.md", Status: selection.Todo},
	}
	if w.blocked {
		items[0].BlockedBy = []string{"b"}
	}
	return selection.NewGraph(items, "tasks", func(id string) string { return id })
}

func (w *world) stateFor(caller string) selection.State {
	page := selection.PageFacts{Listed: true, Status: w.status, Closed: w.status.Finished(), Obstacles: w.graph().Obstacles(0)}
	return policy.State(selection.Facts{Page: page, Record: &w.record, Repo: w}, caller, w.now)
}

func (w *world) state() selection.State { return w.stateFor("human:ada") }

// A shape is all of a world that any rule can tell apart, so that the worlds are finite.
type shape struct {
	status, finishedAs       selection.Status
	wasClosed, blocked, work bool
	lease                    string
	returnedAs               selection.ReturnReason
	asked, failed            bool
}

func (w *world) shape() shape {
	r := &w.record
	s := shape{status: w.status, wasClosed: w.wasClosed, blocked: w.blocked, work: w.work, asked: r.Question != nil, failed: r.Failure() != ""}
	if r.Lease != nil {
		s.lease = fmt.Sprint(r.Lease.Live(w.now), r.Lease.GivenUp)
	}
	if r.Merge != nil {
		s.finishedAs = r.Merge.Status
	}
	if r.Return != nil {
		s.returnedAs = r.Return.Reason
	}
	return s
}

// holder returns who has a live lease, or nil.
func (w *world) holder() *selection.Holder {
	if !w.record.Lease.Live(w.now) {
		return nil
	}
	return new(w.record.Lease.Holder)
}

// newcomer is an agent that has no lease on the item.
func (w *world) newcomer() selection.Holder {
	h := selection.Holder{Actor: "agent:one", Branch: "work/a", Worktree: "/work/a", Linked: true}
	if w.record.HeldBy(h.Actor) {
		h.Actor = "agent:two"
	}
	return h
}

// unattended is the prospect of an item that no run looks after, and whose page and plan are sound.
type unattended struct{ state selection.State }

func (u unattended) Hold() selection.Hold {
	if u.state.Stranded != nil {
		return selection.HoldClosed
	}
	return selection.HoldNone
}

func (unattended) Offer() selection.Offer  { return selection.Offered }
func (unattended) Fault() selection.WhyNot { return "" }
func (unattended) WaitsInVain() bool       { return false }
func (unattended) HoldsUpWork() bool       { return false }
func (unattended) Reclaims() bool          { return false }
func (unattended) RunLands() bool          { return false }
