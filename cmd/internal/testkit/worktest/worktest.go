// Package worktest lets a test call a use case in its own process, with no binary.
package worktest

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// Open is the repository as one command of an actor sees it.
func Open(t *testing.T, r *testkit.Repo, actor string) *workspace.Workspace {
	t.Helper()
	r.Isolate()
	ws, err := workspace.Open(workspace.Options{Dir: r.Dir, Actor: actor})
	testkit.Must(t, err)
	t.Cleanup(ws.Close)
	return ws
}

// Planned is a repository with a committed page for each id, whose plans are accepted.
func Planned(t *testing.T, ids ...string) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	for _, id := range ids {
		r.Page(id)
	}
	r.Commit("Plan")
	return r
}

// Refused fails the test unless err has that reason.
func Refused(t *testing.T, err error, want api.Reason) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %s", want)
	}
	if got := api.AsError(err).Reason; got != want {
		t.Errorf("the reason is %s, want %s: %v", got, want, err)
	}
}
