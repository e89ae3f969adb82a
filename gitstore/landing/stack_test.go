package landing_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

var noResolver landing.Resolver

// Each commit adds a file with its own name, so a tree says whose work it has.
func TestReplayKeepsABranchsOwnCommitsAndNoOthers(t *testing.T) {
	gittest.FewChecks(t, "8")
	rapid.Check(t, func(rt *rapid.T) {
		g := gittest.New(t)
		add := func(name string) string { return g.Commit(name, name, name) }
		files := map[string]bool{"start": true}
		add("start")
		g.Git("switch", "-qc", "work")
		var beneath string
		for n := range rapid.IntRange(1, 2).Draw(rt, "the blocker's commits") {
			beneath = add(fmt.Sprint("blocker-", n))
		}
		var own []string
		for n, mergesTarget := range rapid.SliceOfN(rapid.Bool(), 1, 4).Draw(rt, "steps") {
			g.Git("switch", "-q", "main")
			add(fmt.Sprint("target-", n))
			g.Git("switch", "-q", "work")
			if mergesTarget {
				g.Git("merge", "-q", "--no-edit", "main")
			}
			own = append(own, fmt.Sprint("own-", n))
			add(own[n])
			files[own[n]] = true
			files[fmt.Sprint("target-", n)] = true
		}

		graft := landing.Graft{Tip: g.Git("rev-parse", "work"), Onto: g.Git("rev-parse", "main"), Without: []string{beneath}, At: time.Unix(2e9, 0)}
		commit, conflicts, err := landing.Worktree(g.Dir).Replay(t.Context(), graft, noResolver)
		if err != nil || conflicts != nil {
			rt.Fatal(conflicts, err)
		}
		if got := strings.Fields(g.Git("ls-tree", "--name-only", commit)); !slices.Equal(got, slices.Sorted(maps.Keys(files))) {
			rt.Fatalf("it has the files %q", got)
		}
		if got := strings.Fields(g.Git("log", "--reverse", "--format=%s", "main.."+commit)); !slices.Equal(got, own) {
			rt.Fatalf("it has the commits %q, want %q", got, own)
		}
	})
}

func TestReplayNamesTheFilesThatNeedWhatIsLeftOut(t *testing.T) {
	g := gittest.New(t)
	onto := g.Commit("Start")
	beneath := g.Commit("Blocker", "shared", "one\n")
	tip := g.Commit("Own", "shared", "two\n")
	commit, conflicts, err := landing.Worktree(g.Dir).Replay(t.Context(), landing.Graft{Tip: tip, Onto: onto, Without: []string{beneath}, At: time.Unix(2e9, 0)}, noResolver)
	if commit != "" || !slices.Equal(conflicts, []string{"shared"}) || err != nil {
		t.Errorf("got %q, %q, %v", commit, conflicts, err)
	}
}
