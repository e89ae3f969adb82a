package clienttest

import (
	"strconv"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/runner"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/lease"
)

func TestARunStopsAnAgentThatWandersOnPastItsBudget(t *testing.T) {
	const steps = 60
	threeAnswers := strconv.Itoa(3 * (model.InputTokens + model.OutputTokens))
	forEach(t, func(t *testing.T, c client) {
		limits := [][]string{{"--max-tokens", threeAnswers}}
		if c.priced {
			limits = append(limits, []string{"--max-cost", "0.01"})
		}
		for _, limit := range limits {
			r, m := c.install(t, oneItem(t))
			calls := []model.Call{c.write("greeting.txt", "hel")}
			for step := range steps {
				calls = append(calls, c.shell("sleep 1 && echo "+strconv.Itoa(step)))
			}
			m.Play(calls)
			run := r.OK(append([]string{"run", "--agent", c.name, "--land", "--check", "sleep 0", "--json"}, limit...)...)
			ended := testkit.Decode[runner.Report](t, run)
			if ended.Stopped != policy.AtBudget || ended.Items[0].Outcome != lease.Capped || m.Answers() >= steps {
				t.Fatalf("with %s, after %d answers: %s", limit, m.Answers(), run)
			}
			got := morning(t, r)
			if got.Stopped == nil || len(got.NeedsYou) > 0 || c.priced != (got.Usage.CostUSD > 0) {
				t.Errorf("with %s, the report is %+v, with %+v used", limit, got, got.Usage)
			}
			t.Logf("%s: %d answers, %d tokens, $%.4f", limit, m.Answers(), got.Usage.Tokens(), got.Usage.CostUSD)
		}
	})
}
