package clienttest

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/dev/model"
	"pullwork/cmd/internal/planner"
	"pullwork/cmd/internal/testkit"
)

const (
	goal     = "Say goodbye to @everybody"
	goodPlan = `{"items": [{"id": "bye", "title": "Say goodbye", "body": "Write \"bye\".\n\nNo more.", "criteria": ["It says bye"],` + "\n" +
		`"scope": ["bye.txt"], "blocked_by": ["greet"], "verify": ["grep -q bye bye.txt"]}]}`
)

// failure is what a plan that was not made says.
type failure struct{ Error, Reason string }

func TestAClientMendsItsPlan(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		m.Say(strings.Replace(goodPlan, `"greet"`, `"nothing"`, 1))
		m.SayOn("an unknown blocker", "Here it is:\n\n```json\n"+goodPlan+"\n```\n")
		got := testkit.Decode[planner.Planned](t, r.OK("plan", goal, "--prefix", "part", "--agent", c.name, "--json"))
		testkit.Same(t, "tries", got.Tries, 2)
		testkit.Same(t, "verify", got.Verify, []planner.Commands{{ID: "part-bye", Commands: []string{"grep -q bye bye.txt"}}})
		testkit.Same(t, "blockers", got.Items[0].BlockedBy, []string{"greet"})
		testkit.Same(t, "tokens read", got.Usage.InputTokens >= 2*model.InputTokens, true)
		testkit.Same(t, "has a cost", got.Usage.CostUSD > 0, c.priced)
		wantText(t, "the second prompt", m.Request(), "everybody", "greet [todo] Greet", "previous answer", "nothing")
		wantText(t, "the page", r.Read("tasks/part-bye.md"), "Write \"bye\".\n\nNo more.")
	})
}

// The user lets the client do anything, and it has what init writes.
func TestPlannerCanOnlyRead(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		lenient := leniencies[c.name]
		lenient.write(t, r, c)
		r.OK("init", "--agent", c.name)
		r.Commit("Set the agent up")
		m.Play([]model.Call{
			c.read("check.sh"), c.write(r.Path("mine.txt"), "edited"), c.shell("touch " + r.Path("mine.txt")),
			c.shell("git branch moved"), c.mcp("kiwi_claim", `{"path":"check.sh"}`),
		})
		m.Say(goodPlan)
		run := r.OK(append([]string{"plan", goal, "--agent", c.name, "--dry-run", "--"}, lenient.args...)...)
		wantText(t, "the answer", run.Stdout, "Would create 1 item", "grep -q bye bye.txt")
		wantText(t, "what it read", results(t, m, run)[0], "the check passed")
		wantText(t, "the request", m.Path()+m.Request(), lenient.model)
		wantNoText(t, "the request", m.Request(), "On this repository's backlog you are")
		testkit.Same(t, "what changed", r.Git("status", "--short")+r.Git("branch", "--list", "moved"), "")
		wantNoText(t, "the claims", r.OK("claims").Stdout, "check.sh")
	})
}

func TestAPlannerWorksInTheSandbox(t *testing.T) {
	testkit.NeedSandbox(t)
	forEach(t, func(t *testing.T, c client) {
		r, m := c.install(t, project(t))
		r.Write(variable(r, "HOME")+"/.claude.json", "{}") // it cannot be replaced by a rename there
		m.Play([]model.Call{c.read("check.sh")})
		m.Say(goodPlan)
		run := r.OK("plan", goal, "--agent", c.name, "--sandbox")
		wantText(t, "the answer", run.Stdout, "Created 1 item")
		wantText(t, "what it read", results(t, m, run)[0], "the check passed")
	})
}

func TestAPlannerThatIsTurnedAwayWritesNothing(t *testing.T) {
	forEach(t, func(t *testing.T, c client) {
		t.Parallel() // most of it is waiting
		r, m := c.install(t, project(t))
		plan := func(flags ...string) failure {
			return testkit.Decode[failure](t, r.Run(append([]string{"plan", goal, "--agent", c.name, "--json"}, flags...)...))
		}
		m.Say("I would rather not.")
		testkit.Same(t, "over its budget", plan("--max-tokens", "1000").Reason, "over_budget")

		m.Refuse("the key is not valid")
		refused := plan()
		testkit.Same(t, "logged out", refused.Reason, "command_failed")
		wantText(t, "the error", refused.Error, "the key is not valid")

		m.TurnAway(model.UsageLimit)
		testkit.Same(t, "at a limit", plan("--timeout", "40s").Reason, "usage_limit")
		testkit.Same(t, "what changed", r.Git("status", "--short"), "")
	})
}
