package kanban

import (
	"crypto/rand"
	"fmt"
	"testing"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/edit"
	"pullwork/selection"
)

func heldCard(t *testing.T, r *testkit.Repo) Card {
	t.Helper()
	sheet, err := OpenSheet(t.Context(), worktest.Open(t, r, testkit.Person), "held")
	testkit.Must(t, err)
	return sheet.Card
}

func TestAnAgentIsSteeredWhileItsRunLivesAndOfferedAgainOnceThatIsKilled(t *testing.T) {
	r := boardRepo(t)
	ws := worktest.Open(t, r, testkit.Person)
	testkit.Same(t, "actions with no run", len(heldCard(t, r).Actions), 0)

	slot, err := slots.Take(ws.Repo)
	testkit.Must(t, err)
	attempt := slots.Attempt{Actor: "agent:a", Since: heldCard(t, r).Claim.ClaimedAt, Items: []string{ws.Board.Key("held")}, Mark: rand.Text()}
	testkit.Must(t, slot.Show(attempt))
	testkit.Same(t, "actions under a run", fmt.Sprint(heldCard(t, r).Actions), "[redirect stop]")

	_, err = steer.StopIf(t.Context(), ws, steer.Conditional{Request: steer.Request{Item: new("held")}, LeaseTag: "an earlier one"})
	testkit.Same(t, "refusal", api.AsError(err).Reason, api.ReasonLeaseChanged)
	testkit.Same(t, "orders", len(slots.Orders(ws.Repo)), 0)

	slot.Lock.Unlock()
	card := heldCard(t, r)
	testkit.Same(t, "actions after the kill", fmt.Sprint(card.Actions), "[reoffer]")
	testkit.Same(t, "working", layOut(t, r, Request{}).Working.Total, 0)
	status, err := ReadStatus(t.Context(), worktest.Open(t, r, "agent:a"))
	testkit.Must(t, err)
	testkit.Same(t, "what the dead agent holds", len(status.Claims)+len(status.Items), 0)

	offered, err := edit.Reoffer(t.Context(), ws, edit.Subject{Name: "held", LeaseTag: card.LeaseTag})
	testkit.Must(t, err)
	testkit.Same(t, "phase of an item with no work left", offered.Phase, selection.PhaseReady)
}

func TestTheFleetIsStoppingOnlyOnceEveryRunIs(t *testing.T) {
	repo := worktest.Open(t, boardRepo(t), testkit.Person).Repo
	testkit.Same(t, "no fleet", fleetOf(repo) == nil, true)
	enter := func() slots.LiveRun {
		run, leave, err := slots.Enter(repo)
		testkit.Must(t, err)
		t.Cleanup(leave)
		return run
	}
	order := func(run slots.LiveRun, kind slots.OrderKind) string {
		_, err := slots.Give(repo, slots.Order{Kind: kind, To: run.ID})
		testkit.Must(t, err)
		fleet := fleetOf(repo)
		return fmt.Sprint(fleet.Stopping, fleet.Now)
	}
	first := enter()
	second := enter()
	testkit.Same(t, "one told", order(first, slots.Interrupt), "false false")
	testkit.Same(t, "both told", order(second, slots.Drain), "true false")
	testkit.Same(t, "both told to stop now", order(second, slots.Interrupt), "true true")
}

func TestWhatIsNextKeepsToTheSearchAndTheTrouble(t *testing.T) {
	r := boardRepo(t)
	testkit.Same(t, "filtered by nothing", layOut(t, r, Request{Search: " "}).InFilter == nil, true)
	testkit.Same(t, "next for a word", layOut(t, r, Request{Search: "web"}).InFilter.Next.ID, "usual")
	for _, req := range []Request{{Search: "held"}, {Stuck: "any"}} {
		testkit.Same(t, "why nothing is next", layOut(t, r, req).InFilter.NoNext.Reason, api.ReasonNoEligibleItem)
	}
}
