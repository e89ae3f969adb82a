package issues_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/edit"
)

func TestARequestOpensOneIssueHoweverOftenItIsSent(t *testing.T) {
	g := newSerialRig(t)
	add := func(requestID string) (*edit.Edited, error) {
		return edit.New(t.Context(), worktest.Open(t, g.r, "human:ann"), edit.NewRequest{Title: "Audit", RequestID: requestID})
	}
	g.hub.Inject(githubtest.Fault{On: "^PATCH .*/issues/1", Status: 403})
	if _, err := add("first"); err == nil {
		t.Fatal("the first try was to leave its issue half made")
	}
	g.hub.Heal()
	for _, c := range []struct{ requestID, issue string }{{"first", "1"}, {"first", "1"}, {"second", "2"}, {"first", "1"}} {
		made, err := add(c.requestID)
		testkit.Must(t, err)
		g.want("the issue of "+c.requestID, made.ID, c.issue)
		testkit.Same(t, "ready", made.Ready, true)
	}
}
