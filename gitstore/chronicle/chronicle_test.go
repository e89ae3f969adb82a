package chronicle

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/patch"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// agreeWithGit compares both answers with git's own, and returns how many git processes compared trees for them.
func agreeWithGit(t *testing.T, r *gittest.Repo, limit int) (comparisons int) {
	t.Helper()
	repo, err := gitstore.Open(r.Dir)
	check(t, err)
	wantLog, err := landing.Worktree(r.Dir).Log(t.Context(), "", "HEAD", time.Time{}, limit)
	check(t, err)
	var commits []string
	for _, commit := range wantLog {
		commits = append(commits, commit.SHA)
	}
	wantDescribed, err := patch.Describe(t.Context(), r.Dir, commits)
	check(t, err)

	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	log, err := Log(t.Context(), repo, "HEAD", time.Time{}, limit)
	check(t, err)
	described, err := Describe(t.Context(), repo, commits)
	check(t, err)
	if !reflect.DeepEqual(log, wantLog) {
		t.Errorf("the log is %+v, and git's is %+v", log, wantLog)
	}
	if !reflect.DeepEqual(described, wantDescribed) {
		t.Errorf("the descriptions are %+v, and git's are %+v", described, wantDescribed)
	}
	traced, err := os.ReadFile(trace)
	check(t, err)
	return strings.Count(string(traced), "--diff-merges")
}

func TestTheAnswersAreGitsAndEachCommitIsComparedOnce(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", "a.txt", "a\n", "image", "\x00")
	r.Commit("Land a\n\nWork-Item: a", "a.txt", "b\nc\n", "b.txt", "b\n")
	r.Commit("Undo a\n\nWork-Undone: a", "a.txt", "a\n")
	for _, step := range []struct {
		name               string
		change             func()
		limit, comparisons int
	}{
		{"at first", func() {}, 2, 2},
		{"again", func() {}, 2, 0},
		{"further back", func() {}, 9, 2},
		{"after a commit", func() { r.Commit("More", "c.txt", "c\n") }, 9, 2},
		{"with other attributes", func() { r.Write(".gitattributes", "*.txt binary\n") }, 9, 1},
		{"with other parents", func() { r.Git("replace", "--graft", "HEAD~") }, 9, 2},
		{"once more", func() {}, 9, 0},
	} {
		step.change()
		if got := agreeWithGit(t, r, step.limit); got != step.comparisons {
			t.Errorf("%s: git compared trees %d times, and not %d", step.name, got, step.comparisons)
		}
	}
}
