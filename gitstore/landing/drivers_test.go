package landing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/landing"
)

func TestNoDriverMergesAResolversFiles(t *testing.T) {
	for _, driver := range []string{"union", "mine"} {
		for _, resolved := range []string{"resolved", ""} {
			t.Run(driver+" "+resolved, func(t *testing.T) {
				t.Parallel()
				g, ours, theirs := forked(t, ".gitattributes", "LOG merge="+driver+"\n")
				g.Git("config", "merge.mine.driver", "true")
				resolver := forAnyFile(func(string, []byte, []byte, []byte) []byte {
					if resolved == "" {
						return nil
					}
					return []byte(resolved)
				})
				w := landing.Worktree(g.Dir)
				tree, inMerge, err := w.Merge(t.Context(), ours, theirs, resolver)
				if err != nil {
					t.Fatal(err)
				}
				merging, inCatchUp, err := w.CatchUp(t.Context(), theirs, "Catch up", resolver)
				if err != nil || merging != (resolved == "") {
					t.Fatalf("merging is %v, with %v", merging, err)
				}
				if !merging {
					if g.Git("show", tree+":"+log) != resolved || g.Git("rev-parse", "HEAD^{tree}") != tree {
						t.Error("the file is not the resolver's")
					}
					return
				}
				text, _ := os.ReadFile(filepath.Join(g.Dir, log))
				bothConflict := slices.Equal(inMerge, []string{log}) && slices.Equal(inCatchUp, inMerge)
				if !bothConflict || !strings.Contains(string(text), "<<<<<<< ours\n") {
					t.Errorf("%q and %q conflict, and the file has %q", inMerge, inCatchUp, text)
				}
			})
		}
	}
}
