// Package worktest lets a test call a use case in its own process, with no binary.
package worktest

import (
	"testing"

	"pullwork/cmd/internal/testkit"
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
