package mergetree_test

import (
	"testing"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/internal/mergetree"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestEachOfSeveralMergesGoesByItsOwnAttributes(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} { // git reads the second itself
		g := gittest.New(t, "--object-format="+format)
		base := g.Commit("Start", "a/LOG", "top\n")
		other := g.Commit("Theirs", "a/LOG", "top\ntheirs\n")
		g.Git("reset", "-q", "--hard", base)
		plain := g.Commit("Ours", "a/LOG", "top\nours\n")
		union := g.Commit("Attributes", "a/.gitattributes", "LOG merge=union\n")
		command := func(args ...string) git.Cmd { return git.Cmd{Dir: g.Dir, Args: args} }
		for _, checkedOut := range []string{plain, union} {
			g.Git("switch", "-q", "--detach", checkedOut)
			results, err := mergetree.MergeOntoEach(t.Context(), command, []string{plain, base, union, plain, base}, other)
			if err != nil {
				t.Fatal(err)
			}
			for i, clean := range []bool{false, true, true, false, true} {
				if got := results[i]; got.Clean != clean || (len(got.Unmerged) == 0) != clean {
					t.Errorf("with %s, merge %d gives %+v", format, i, got)
				}
			}
			if got := g.Git("show", results[2].Tree+":a/LOG"); got != "top\nours\ntheirs" {
				t.Errorf("with %s the file is %q", format, got)
			}
		}
	}
}
