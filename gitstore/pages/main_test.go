package pages

import (
	"testing"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func openWorktree(t *testing.T, g *gittest.Repo) *gitstore.Repo {
	t.Helper()
	r, err := gitstore.Open(g.Dir)
	succeeds(t, err)
	return r
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func targetOf(t *testing.T, g *gittest.Repo, configured string) gitstore.Target {
	t.Helper()
	target, err := openWorktree(t, g).Target(t.Context(), configured)
	succeeds(t, err)
	return target
}
