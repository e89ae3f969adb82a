package selection

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var policy = Policy{Grace: time.Minute, MergeWait: 7 * 24 * time.Hour}

// traces is a repository in which each actor left the same thing every time,
// and nothing gets merged.
type traces map[string]Trace

func (repo traces) Trace(_ *Record, lease Lease) Trace { return repo[lease.Actor] }
func (traces) Evidence(*Record, Merge) Evidence        { return Evidence{} }

// open is what is known of an item whose page is ready.
func open(record *Record, repo Inspector) Facts {
	return Facts{Page: PageFacts{Listed: true, Status: Todo}, Record: record, Repo: repo}
}

// recordMachine drives a record beside what an observer of its answers knows.
type recordMachine struct {
	record Record
	repo   traces
	now    time.Time

	holder   string
	until    time.Time
	finished bool
}

var actors = []string{"agent:a", "agent:b", "agent:c", "human:owner@example.com"}

func drawHolder(t *rapid.T) Holder {
	actor := rapid.SampledFrom(actors).Draw(t, "actor")
	return Holder{Actor: actor, Branch: actor}
}

func (m *recordMachine) keepsOut(actor string) bool {
	return m.holder != "" && m.holder != actor && m.now.Before(m.until)
}

func (m *recordMachine) standings() (all []State) {
	for _, caller := range append([]string{"agent:stranger"}, actors...) {
		st := policy.State(open(&m.record, m.repo), caller, m.now)
		all = append(all, State{Class: st.Class, Why: st.Why, Owners: st.Owners})
	}
	return all
}

func (m *recordMachine) Wait(t *rapid.T) {
	m.now = m.now.Add(rapid.SampledFrom([]time.Duration{time.Second, time.Minute, time.Hour, 8 * 24 * time.Hour}).Draw(t, "wait"))
}

func (m *recordMachine) Claim(t *rapid.T) {
	h, before := drawHolder(t), m.record.Clone()
	renewed, _, err := m.record.Claim(h, m.now, time.Minute)
	switch {
	case m.keepsOut(h.Actor):
		if !errors.Is(err, errClaimed) || !reflect.DeepEqual(before, m.record.Clone()) {
			t.Fatalf("a claim on %s's live lease: %v, leaving %+v", m.holder, err, m.record)
		}
		return
	case err != nil || renewed != (m.holder == h.Actor && m.now.Before(m.until)):
		t.Fatalf("renewed %t, %v", renewed, err)
	case renewed && !m.record.Lease.ClaimedAt.Equal(before.Lease.ClaimedAt):
		t.Fatal("a renewal moved claimed_at")
	}
	m.pass(t, h.Actor)
}

func (m *recordMachine) pass(t *rapid.T, actor string) {
	if m.holder != "" && m.holder != actor && m.record.Lost.Of(m.holder) == nil || m.record.Lost.Of(actor) != nil {
		t.Fatalf("from %q to %s, the losses are %+v", m.holder, actor, m.record.Lost)
	}
	m.holder, m.until = actor, m.now.Add(time.Minute)
}

func (m *recordMachine) Supersede(t *rapid.T) {
	h := drawHolder(t)
	m.record.Supersede(h, m.now, time.Minute, "a test")
	m.finished = false
	m.pass(t, h.Actor)
}

func (m *recordMachine) Renew(t *rapid.T) {
	h := drawHolder(t)
	if renewed := m.record.Touch(h, m.now); renewed != (m.holder == h.Actor) {
		t.Fatalf("renewed %t, with the holder %q", renewed, m.holder)
	} else if renewed {
		m.until = m.now.Add(time.Minute)
	}
}

func (m *recordMachine) Release(t *rapid.T) {
	actor, want := drawHolder(t).Actor, errNoLease
	if m.keepsOut(actor) {
		want = ErrNotHolder
	} else if m.holder == actor {
		want, m.holder = nil, ""
	}
	if err := m.record.Release(actor, m.now, m.repo[actor].Work != "", ""); !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func (m *recordMachine) Finish(t *rapid.T) {
	h := drawHolder(t)
	if err := m.record.Finish(h.Actor, m.now, &Merge{Holder: h, Status: Done, At: m.now}); (err != nil) != m.keepsOut(h.Actor) {
		t.Fatalf("%v, with the holder %q", err, m.holder)
	} else if err == nil {
		m.holder, m.finished = "", true
	}
}

func (m *recordMachine) Reopen(*rapid.T) {
	m.record.Reopen(m.now)
	if m.finished = false; !m.now.Before(m.until) {
		m.holder = ""
	}
}

func (m *recordMachine) Sweep(t *rapid.T) {
	before := m.standings()
	m.record.Sweep(m.now, time.Hour)
	if after := m.standings(); !reflect.DeepEqual(before, after) {
		t.Fatalf("a sweep changed %+v to %+v", before, after)
	}
	if m.record.Sweep(m.now, time.Hour) {
		t.Fatal("one expiry was reported twice")
	}
}

// PassBy is a direct claim and release by somebody who leaves nothing.
func (m *recordMachine) PassBy(t *rapid.T) {
	const actor = "agent:passer-by"
	before := m.standings()[0].Class
	if _, _, err := m.record.Claim(Holder{Actor: actor}, m.now, time.Minute); err != nil {
		return
	}
	m.holder = ""
	if err := m.record.Release(actor, m.now, false, ""); err != nil {
		t.Fatal(err)
	}
	if after := m.standings()[0].Class; before == Reclaimable && after != Reclaimable {
		t.Fatalf("a reclaimable item became %s", after)
	}
}

func (m *recordMachine) Check(t *rapid.T) {
	for _, actor := range actors {
		if m.record.HeldBy(actor) != (m.holder == actor) || m.record.Excludes(actor, m.now) != m.keepsOut(actor) {
			t.Fatalf("%s: the lease is %+v, want %q until %s", actor, m.record.Lease, m.holder, m.until)
		}
		st := policy.State(open(&m.record, m.repo), actor, m.now)
		if _, offered := policy.Permit(st, Override{Reclaim: true}); offered && (m.finished || m.keepsOut(actor)) {
			t.Fatalf("%s is offered an item that is held or finished: %+v", actor, st)
		}
	}
}

func TestARecordHasOneHolderAndForgetsNoWork(t *testing.T) {
	trace := rapid.SampledFrom([]Trace{{}, {Work: "commits"}, {Finish: &Merge{Status: Review}}})
	rapid.Check(t, func(t *rapid.T) {
		m := &recordMachine{record: Record{Path: "tasks/a.md", ID: "a", Item: "a"}, repo: traces{}, now: nine}
		for _, actor := range actors {
			m.repo[actor] = trace.Draw(t, "left by "+actor)
		}
		t.Repeat(rapid.StateMachineActions(m))
	})
}

func TestManyPassersByDoNotPushOutADeadAgentsWork(t *testing.T) {
	record, now := Record{Item: "a"}, nine
	for _, actor := range []string{"agent:dead", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"} {
		if _, _, err := record.Claim(Holder{Actor: actor, Branch: "branch-of-" + actor}, now, time.Minute); err != nil {
			t.Fatal(err)
		}
		now = now.Add(time.Hour)
	}
	st := policy.State(open(&record, traces{"agent:dead": {Work: "commits"}}), "agent:new", now)
	if st.Class != Reclaimable || st.Started.Actor != "agent:dead" {
		t.Errorf("got %+v", st)
	}
}

func TestAnInferredActorDoesNotMoveALeaseFromAnotherClone(t *testing.T) {
	var record Record
	desk := Holder{Actor: "human:owner@example.com", Inferred: true, Clone: "desk"}
	record.Supersede(desk, nine, time.Minute, "")
	laptop := desk
	if laptop.Clone = "laptop"; record.Touch(laptop, nine) || record.Lease.Holder != desk {
		t.Errorf("the lease moved to %+v", record.Lease.Holder)
	}
	if laptop.Inferred = false; !record.Touch(laptop, nine) || record.Lease.Holder != laptop {
		t.Errorf("the lease stayed with %+v", record.Lease.Holder)
	}
}

func TestEachClassNeedsItsOwnOverride(t *testing.T) {
	const owner = "human:owner@example.com"
	overrides := []Override{
		{}, {Reclaim: true}, {Force: true}, {Named: true, Reclaim: true}, {Named: true, Force: true},
		{Named: true, AuthorizedBy: "@Owner@example.com"}, {Named: true, Force: true, AuthorizedBy: owner}, {Named: true, Force: true, AuthorizedBy: "other"},
	}
	for _, c := range []struct {
		standing State
		permits  string // one letter for each override
	}{
		{State{Class: Free}, "yyyyyyyy"},
		{State{Class: Mine}, "nnnnnnnn"},
		{State{Class: Held}, "nnnnynyy"},
		{State{Class: Held, Owners: []string{owner}}, "nnnnnnyn"},
		{State{Class: Reclaimable}, "nynyynyy"},
		{State{Class: Reclaimable, Overdue: true}, "nnnyynyy"},
		{State{Class: HumanHeld, Owners: []string{owner}}, "nnnnnyyn"},
	} {
		for at, override := range overrides {
			if _, ok := policy.Permit(c.standing, override); ok != (c.permits[at] == 'y') {
				t.Errorf("%+v with %+v: permitted is %t", c.standing, override, ok)
			}
		}
	}
}
