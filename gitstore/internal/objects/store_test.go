package objects

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func storeOf(t *testing.T, r *gittest.Repo) *Store {
	t.Helper()
	s := New(r.Path(".git"), func(args ...string) git.Cmd { return git.Cmd{Dir: r.Dir, Args: args} })
	t.Cleanup(s.Close)
	return s
}

// history makes commits with a merge, a file that becomes a folder, and names that
// git quotes or sorts in its own way. The commits are oldest first.
func history(r *gittest.Repo) (commits []string) {
	commits = append(commits, r.Commit("Start", "a", "1", "tasks/one.md", "1", "tasks/sub/two.md", "2", "tasks/sub.md", "3"))
	r.Git("switch", "-qc", "side")
	commits = append(commits, r.Commit("Side\n\nWork-Item: one", "tasks/one.md", "done", "src/é x.go", "1"))
	r.Git("switch", "-q", "main")
	r.Git("rm", "-q", "a")
	commits = append(commits, r.Commit("Make a folder", "a/b", "1", "tasks-old/x", "1"))
	r.Git("merge", "-q", "--no-edit", "side")
	commits = append(commits, r.Git("rev-parse", "HEAD"))
	r.Git("rm", "-qr", "tasks/sub")
	return append(commits, r.Commit("Drop a folder"))
}

// eachFormat tests a repository that go-git reads, loose and packed, and those that only git does.
func eachFormat(t *testing.T, test func(t *testing.T, r *gittest.Repo, commits []string)) {
	t.Helper()
	for _, format := range []string{"loose", "packed", "sha256", "replaced"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if format == "sha256" {
				flags = []string{"--object-format=sha256"}
			}
			r := gittest.New(t, flags...)
			commits := history(r)
			switch format {
			case "packed":
				r.Git("repack", "-qad")
			case "replaced":
				r.Git("replace", "--graft", commits[3], commits[2])
			}
			test(t, r, commits)
		})
	}
}

func names(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func TestAnyTwoCommitsCompareAsInGit(t *testing.T) {
	eachFormat(t, func(t *testing.T, r *gittest.Repo, commits []string) {
		s := storeOf(t, r)
		for _, base := range commits {
			for _, tip := range commits {
				wantRange := strings.Fields(r.Git("rev-list", base+".."+tip))
				wantPaths := names(r.Git("diff", "--name-only", "--no-renames", "-z", base, tip, "--", ":!tasks"))
				count, paths, err := s.Compare(t.Context(), base, tip, "tasks")
				must(t, err)
				same(t, "the count", count, len(wantRange))
				same(t, "the paths", paths, wantPaths)

				between, err := s.Range(t.Context(), base, tip)
				must(t, err)
				same(t, "the range", slices.Sorted(slices.Values(between)), slices.Sorted(slices.Values(wantRange)))
			}
		}
	})
}

func TestAFolderIsListedAndReadAsInGit(t *testing.T) {
	eachFormat(t, func(t *testing.T, r *gittest.Repo, commits []string) {
		s := storeOf(t, r)
		folder, err := s.Lookup(t.Context(), commits[1], "tasks")
		must(t, err)
		same(t, "the folder", folder, Entry{Path: "tasks", ID: r.Git("rev-parse", commits[1]+":tasks"), Folder: true})
		files, err := s.List(t.Context(), folder)
		must(t, err)
		var ids, got []string
		for _, file := range files {
			ids = append(ids, file.ID)
		}
		must(t, s.Blobs(t.Context(), ids, func(i int, data []byte) { got = append(got, files[i].Path+"="+string(data)) }))
		same(t, "the files", got, []string{"tasks/one.md=done", "tasks/sub.md=3", "tasks/sub/two.md=2"})

		for _, path := range []string{"nothing", "tasks/one", "a/below-a-file"} {
			entry, err := s.Lookup(t.Context(), commits[1], path)
			must(t, err)
			same(t, "the id of "+path, entry.ID, "")
		}
	})
}

func TestAMergeIsSummarizedByWhatDiffersFromEveryParent(t *testing.T) {
	r := gittest.New(t)
	commits := history(r)
	summaries, err := storeOf(t, r).Summarize(t.Context(), []string{commits[1], commits[3]}, "Work-Item")
	must(t, err)
	same(t, "summaries", summaries, map[string]*Summary{
		commits[1]: {Parents: commits[:1], Trailers: []string{"one"}, Paths: []string{"src/é x.go", "tasks/one.md"}},
		commits[3]: {Parents: []string{commits[2], commits[1]}},
	})
}

func TestFirstParentsCreditAMergeWithWhatItBrought(t *testing.T) {
	r := gittest.New(t)
	commits := history(r)
	blob := func(commit int, path string) string { return r.Git("rev-parse", commits[commit]+":"+path) }
	changes, reached, err := storeOf(t, r).FirstParents(t.Context(), commits[0], commits[4], "tasks")
	must(t, err)
	same(t, "reached", reached, commits[0])
	same(t, "changes", changes, []Change{
		{Commit: commits[4], Path: "tasks/sub/two.md", Before: blob(0, "tasks/sub/two.md")},
		{Commit: commits[3], Path: "tasks/one.md", Before: blob(0, "tasks/one.md"), After: blob(1, "tasks/one.md"), Merge: true},
	})
}

func TestAnAbbreviationIsNeverTakenForABranch(t *testing.T) {
	eachFormat(t, func(t *testing.T, r *gittest.Repo, commits []string) {
		short := commits[0][:10]
		r.Git("branch", short, commits[4])
		found, err := storeOf(t, r).Commits(t.Context(), short, commits[4])
		must(t, err)
		same(t, "commits", found, commits[:1])
	})
}

func TestAMissingTreeIsAnErrorAndNoEmptyFolder(t *testing.T) {
	r := gittest.New(t)
	commits := history(r)
	tree := r.Git("rev-parse", commits[1]+":src")
	must(t, os.Remove(r.Path(".git/objects/"+tree[:2]+"/"+tree[2:])))
	if paths, err := storeOf(t, r).Diff(t.Context(), commits[0], commits[1], ""); err == nil {
		t.Errorf("no error, and the paths %q", paths)
	}
}

func TestAShallowCloneDoesNotMiscount(t *testing.T) {
	r := gittest.New(t)
	commits := history(r)
	clone := r.Clone("--depth=1", "--no-single-branch")
	shallow := storeOf(t, clone)
	same(t, "shallow", shallow.Shallow(), true)
	if count, _, err := shallow.Compare(t.Context(), commits[1], commits[4], ""); !errors.Is(err, ErrCutOff) {
		t.Errorf("counted %d, with the error %v", count, err)
	}

	clone.Git("fetch", "-q", "--unshallow")
	whole := storeOf(t, clone)
	count, _, err := whole.Compare(t.Context(), commits[1], commits[4], "")
	must(t, err)
	same(t, "the count", count, 3)
	same(t, "the shape has changed", whole.Shape() != shallow.Shape(), true)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
