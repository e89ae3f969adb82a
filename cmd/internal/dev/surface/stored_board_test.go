package surface

import (
	"encoding/json"
	"net/http"
	"testing"

	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/night"
)

func TestStoredTimelineHasItsLanesAndItsBudget(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "timeline-v1")
	var got night.Night
	check(t, json.Unmarshal([]byte(r.Serve().Do("GET /api/work/night", "").Want(t, http.StatusOK).Body), &got))
	var kinds []timeline.Kind
	for _, total := range got.Charts[0].Totals {
		kinds = append(kinds, total.Kind)
	}
	testkit.Same(t, "the kinds", kinds, []timeline.Kind{timeline.Agent, timeline.SetUp, timeline.Review, timeline.Check})
	testkit.Same(t, "the budget", got.Spending.Budgets[0].Limit, "$20.00")
}

func TestStoredFlagsOfTheLastRunAreTheBoardsTerms(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "last-run-v1")
	answers(t, r, "board", 0, `{"landing": {"terms": {"check": "make test || true", "reviewer": "claude", "style": "squash"}}}`)
}

func TestStoredRequestMakesNoSecondItem(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "requests-v1")
	again := r.Serve().Do("POST /api/work/new", `{"title": "Another", "request_id": "first"}`, "X-Actor: human:a", "Content-Type: application/json")
	again.Want(t, http.StatusConflict, "already_exists")
}
