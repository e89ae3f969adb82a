package gitstore_test

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
)

// A session leaves the first questions about a large pack to git, and may open its store in the middle of one.
func TestReachesIsTheSameWheneverTheSessionOpensItsStore(t *testing.T) {
	g := gittest.New(t)
	first := g.Commit("First")
	second := g.Commit("Second")
	var blobs strings.Builder
	for n := range 20000 {
		fmt.Fprintf(&blobs, "blob\ndata 6\n%05d\n\n", n)
	}
	g.Pipe(blobs.String(), "fast-import", "--quiet")
	repo, err := gitstore.Open(g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		tip, commit string
		want        bool
	}{{first, first, true}, {second, first, true}, {first, second, false}} {
		for earlier := range 3 {
			session := repo.NewSession()
			ctx := session.In(t.Context())
			for range earlier {
				_, _ = repo.MergeBase(ctx, first, g.Commit("Another")) // it only counts as a question
			}
			for range 4 {
				if got, err := repo.Reaches(ctx, c.tip, c.commit); got != c.want || err != nil {
					t.Errorf("%+v after %d other questions: %v, %v", c, earlier, got, err)
				}
			}
			session.Close()
		}
	}
}
