package issues_test

import (
	"fmt"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

// planWith returns the arguments that have a command answer with a plan.
func planWith(subject, answer string) []string {
	return []string{"plan", subject, "--json", "--", "sh", "-c", `printf %s "$0" >"$KIWI_PLAN"`, answer}
}

const twoItems = `{"items": [
	{"id": "2", "title": "Schema", "criteria": ["It exists"], "verify": ["test -f schema.sql"]},
	{"id": "login", "title": "Login", "criteria": ["It works"], "blocked_by": ["2"]}
]}`

func TestPlanOpensIssues(t *testing.T) {
	g := newRig(t)
	plan := func(subject, answer string) string {
		return fmt.Sprint(testkit.Decode[imported](t, g.r.OK(planWith(subject, answer)...)))
	}
	g.want("a goal", plan("Let people log in", twoItems), "{[1 2] [] 1}")
	g.wantIn(g.hub.Issue(1).GetBody(), "This command passes: `` test -f schema.sql ``")
	g.want("a repeat", plan("Let people log in", "no plan"), "{[] [1 2] 0}")
	g.r.OK("new", "Logo")
	g.want("a split", plan("2", `{"items": [{"id": "form", "title": "Form", "criteria": ["It shows"], "blocked_by": ["#3"]}]}`), "{[4] [] 0}")
	g.wantIn(g.outline(), "Schema todo[] []; Login todo[blocked open_children] [1]", "Form todo[blocked] [3]2")
}

func TestAPlanThatStopsIsFinishedByTheNext(t *testing.T) {
	g := newRig(t)
	g.hub.Inject(githubtest.Fault{On: "PATCH .*issues/2$", Status: 403})
	testkit.Same(t, "exit code", g.r.Run(planWith("Let people log in", twoItems)...).Code, 4)
	g.hub.Heal()
	g.r.OK(planWith("Let people log in", twoItems)...)
	g.want("board", g.outline(), "Schema todo[] []; Login todo[blocked] [1]")
}

func TestAPlanKnowsItsClosedIssuesFromThoseOfAnother(t *testing.T) {
	g := newRig(t)
	plan := func(subject string) string {
		const answer = `{"items": [{"id": "a", "title": "Schema", "criteria": ["It exists"]}]}`
		return fmt.Sprint(testkit.Decode[imported](t, g.r.OK(planWith(subject, answer)...)))
	}
	g.want("a goal", plan("Let people log in by mail"), "{[1] [] 1}")
	g.r.OK("done", "1")
	g.r = g.r.At("2027-10-19T12:00:00Z")
	g.want("the same goal", plan("Let people log in by mail"), "{[] [1] 0}")
	g.want("one that starts alike", plan("Let people log in by phone"), "{[2] [] 1}")
}
