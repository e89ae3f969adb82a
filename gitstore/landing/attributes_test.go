package landing_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

var unresolved landing.Resolver

// log is a file with a name that is hard to pass on.
const log = "-docs/é [x]/new\nline/LOG"

// forked has two commits that each add a line to log, on top of one with some files. The branch old has none of those.
func forked(t *testing.T, files ...string) (g *gittest.Repo, ours, theirs string) {
	needsUnix(t)
	g = gittest.New(t)
	g.Commit("Start", log, "top\n")
	g.Git("branch", "old")
	base := g.Commit("Attributes", files...)
	theirs = g.Commit("Theirs", log, "top\ntheirs\n")
	g.Git("reset", "-q", "--hard", base)
	return g, g.Commit("Ours", log, "top\nours\n"), theirs
}

func TestAMergeGoesByTheAttributesOfWhatItMergesOnto(t *testing.T) {
	const nested = "-docs/é [x]/.gitattributes"
	commits := []struct {
		name  string
		files []string
		// want is "" for a conflict.
		want string
	}{
		{"none", nil, ""},
		{"top", []string{".gitattributes", "LOG merge=union\n"}, "top\nours\ntheirs"},
		{"nested macro", []string{".gitattributes", "[attr]both merge=union\n", nested, "**/LOG both\n"}, "top\nours\ntheirs"},
		{"overruled", []string{".gitattributes", "LOG merge=union\n", nested, "LOG merge=text\n"}, ""},
		{"driver", []string{nested, "LOG merge=mine\n"}, "top\nours"},
		{"script", []string{nested, "LOG merge=script\n", "tools/merge.sh", `cat .git/word >"$1"`}, "driven"},
	}
	callers := map[string]func(*gittest.Repo){
		"on the commit": func(*gittest.Repo) {},
		"on old":        func(g *gittest.Repo) { g.Git("switch", "-q", "old") },
		"edited":        func(g *gittest.Repo) { g.Write("-docs/é [x]/new\nline/.gitattributes", "* merge=mine\n") },
		"crashing":      func(g *gittest.Repo) { g.Write(nested, "* merge=broken\n") },
		"sparse":        func(g *gittest.Repo) { g.Git("sparse-checkout", "set", "--no-cone", "/none") },
		"replaced":      func(g *gittest.Repo) { g.Git("switch", "-q", "old"); g.Git("replace", "--graft", "main") },
		"attr.tree":     func(g *gittest.Repo) { g.Git("config", "attr.tree", "old") },
	}
	for _, c := range commits {
		for name, prepare := range callers {
			t.Run(c.name+", "+name, func(t *testing.T) {
				t.Parallel()
				g, ours, theirs := forked(t, c.files...)
				g.Git("config", "merge.mine.driver", "true")
				g.Git("config", "merge.script.driver", "sh tools/merge.sh %A")
				g.Git("config", "merge.broken.name", "it has no command")
				g.Write(".git/word", "driven\n")
				prepare(g)
				before := g.Git("status", "--porcelain")
				tree, conflicts, err := landing.Worktree(g.Dir).Merge(t.Context(), ours, theirs, unresolved)
				switch {
				case err != nil:
					t.Fatal(err)
				case c.want == "" && !slices.Equal(conflicts, []string{log}), c.want != "" && len(conflicts) > 0:
					t.Errorf("the conflicts are %q", conflicts)
				case c.want != "" && g.Git("show", tree+":"+log) != c.want:
					t.Errorf("the file is %q", g.Git("show", tree+":"+log))
				}
				if after := g.Git("status", "--porcelain"); after != before {
					t.Errorf("the worktree now has %q", after)
				}
			})
		}
	}
}

func TestARevertGoesByTheAttributesOfTheTree(t *testing.T) {
	g, ours, _ := forked(t, ".gitattributes", "LOG merge=union\n")
	later := g.Commit("Later", log, "top\nours\nlater\n")
	g.Git("switch", "-q", "old")
	_, conflicts, err := landing.Worktree(g.Dir).Revert(t.Context(), later+"^{tree}", ours, func(string) bool { return false })
	if err != nil || len(conflicts) > 0 {
		t.Error(conflicts, err)
	}
}

// callsOfGit returns how many times git is started in do.
func callsOfGit(t *testing.T, do func()) int {
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	do()
	t.Setenv("GIT_TRACE", "0")
	lines, err := os.ReadFile(trace)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Count(string(lines), "built-in: git ")
}

func TestAnOrdinaryMergeAndItsCommitTakeOneProcessEach(t *testing.T) {
	g, ours, theirs := forked(t, ".gitattributes", "LOG merge=union\n")
	w := landing.Worktree(g.Dir)
	session := open(t, g).NewSession()
	defer session.Close()
	ctx := session.In(t.Context())
	land := func() {
		tree, _, err := w.Merge(ctx, ours, theirs, unresolved)
		if err == nil {
			_, err = w.CommitTree(ctx, landing.Draft{Tree: tree, Parents: []string{ours}, Message: "Land\n", At: noon, AuthorOf: theirs})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	land()
	if calls := callsOfGit(t, land); calls != 2 {
		t.Errorf("git was called %d times", calls)
	}
}
