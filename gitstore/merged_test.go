package gitstore

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/gitstore/internal/gittest"
)

// gitCalls returns how many git processes do starts. Its test cannot be parallel.
func gitCalls(t *testing.T, do func()) int {
	t.Helper()
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	do()
	t.Setenv("GIT_TRACE", "0")
	text, _ := os.ReadFile(trace) // without a call there is no file
	return strings.Count(string(text), "built-in: git ")
}

func TestAMoveOfTheTargetCostsTheSameForAnyNumberOfBranches(t *testing.T) {
	g := gittest.New(t)
	var tips []string
	for n := range 6 {
		g.Commit("on main")
		g.Git("checkout", "-q", "--detach")
		tips = append(tips, g.Commit("work", fmt.Sprint("own", n), "text"))
		g.Git("checkout", "-q", "main")
	}
	r := openWorktree(t, g)
	calls := 0
	for n := range 3 {
		target := g.Commit("moved", "other", fmt.Sprint(n))
		calls = gitCalls(t, func() {
			for _, tip := range tips {
				if unmerged, err := r.Unmerged(t.Context(), tip, target); !unmerged || err != nil {
					t.Fatalf("got %v, %v", unmerged, err)
				}
			}
		})
	}
	if calls > 3 {
		t.Errorf("git ran %d times for %d branches", calls, len(tips))
	}
}

func TestAnswersCarriedAlongATargetEqualFreshOnes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := gittest.New(t)
		g.Commit("base", "a", "0", "b", "0", "c", "0")
		r := openWorktree(t, g)
		edit := func(n int) string { return g.Commit("edit", string(rune('a'+random.IntN(4))), fmt.Sprint(n)) }
		var tips []string
		for n := range 16 {
			switch choice := random.IntN(6); {
			case len(tips) < 3:
				edit(n)
				g.Git("checkout", "-q", "--detach")
				edit(-n)
				tips = append(tips, edit(100+n))
				g.Git("checkout", "-q", "main")
			case choice < 4:
				how := [][]string{{"--squash"}, {"--no-ff"}}[choice%2]
				_, _ = g.Try(append([]string{"merge", "-Xtheirs", tips[random.IntN(3)] + []string{"", "^"}[choice/2]}, how...)...)
				g.Commit("landed")
			case choice == 4:
				_, _ = g.Try("reset", "-q", "--hard", "HEAD~2")
			default:
				edit(n)
			}
			target := g.Git("rev-parse", "HEAD")
			kept := r.State().Path("cache")
			for _, tip := range tips {
				fork, _ := r.MergeBase(t.Context(), tip, target)
				if !strings.Contains(g.Git("merge-base", "--all", tip, target), fork) || fork == "" {
					t.Fatalf("seed %d, step %d: %q is no merge base", seed, n, fork)
				}
				carried, err := r.Unmerged(t.Context(), tip, target)
				_ = os.Rename(kept, kept+"-aside")
				fresh, _ := r.Unmerged(t.Context(), tip, target)
				_ = os.RemoveAll(kept)
				_ = os.Rename(kept+"-aside", kept)
				if carried != fresh || err != nil {
					t.Fatalf("seed %d, step %d: got %v, %v, and afresh %v", seed, n, carried, err, fresh)
				}
			}
		}
	}
}
