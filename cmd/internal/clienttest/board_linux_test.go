package clienttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/fleet/timeline"
	nightview "pullwork/cmd/internal/work/night"

	"pullwork/cmd/internal/testkit"
)

func TestTheBoardShowsWhatAClientSaysThatItUsed(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, oneItem(t))
		m.Play([]model.Call{c.write("greeting.txt", "hello"), finish(c)})
		wantLanded(t, r, m, r.Run("run", "--agent", c.name, "--land", "--check", "sh check.sh", "--max-tokens", "100000"))

		var got nightview.Night
		answer := r.Serve().Do("GET /api/work/night", "").Want(t, http.StatusOK)
		testkit.Must(t, json.Unmarshal([]byte(answer.Body), &got))
		// The worker and the reviewer each end with a message.
		tokens := (m.Calls() + 2) * (model.InputTokens + model.OutputTokens)
		cost := fmt.Sprint(tokens, " tokens")
		if c.priced {
			cost = fmt.Sprintf("$%.2f", morning(t, r).Usage.CostUSD)
		}
		testkit.Same(t, "the item's cost", got.Landed[0].Cost, cost)
		testkit.Same(t, "the night's cost", got.Spending.Cost, cost)
		budget := got.Spending.Budgets[0]
		testkit.Same(t, "the budget", budget.Spent+" of "+budget.Limit, fmt.Sprint(tokens, " of 100k tokens"))

		var timed []timeline.Kind
		for _, total := range got.Charts[0].Totals {
			if total.Kind != timeline.Waiting && total.Kind != timeline.SetUp {
				timed = append(timed, total.Kind)
			}
		}
		testkit.Same(t, "what was timed", timed, []timeline.Kind{timeline.Agent, timeline.Review, timeline.Check})
	})
}
