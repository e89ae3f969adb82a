package githooks_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/gitstore/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, g *gittest.Repo) *gitstore.Repo {
	t.Helper()
	repo, err := gitstore.Open(g.Dir)
	succeeds(t, err)
	return repo
}

func wantList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// forked returns a repository on main, and the tip of a branch topic that adds the file theirs.
func forked(t *testing.T) (g *gittest.Repo, topic string) {
	t.Helper()
	g = gittest.New(t)
	g.Commit("Start", "shared", "1")
	topic = g.Worktree("topic").Commit("Theirs", "theirs", "1")
	g.Commit("Ours", "ours", "1")
	return g, topic
}

func TestStagedHasBothNamesOfARenamedFile(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	pending := githooks.PendingIn(open(t, g))
	g.Write("a", "text")
	g.Git("add", "a")
	staged, err := pending.Staged(t.Context(), nil)
	succeeds(t, err)
	wantList(t, "before the first commit", staged, "a")

	g.Commit("Start")
	g.Git("mv", "a", "b")
	g.Write("unstaged", "")
	staged, err = pending.Staged(t.Context(), nil)
	succeeds(t, err)
	wantList(t, "after a rename", staged, "a", "b")
}

func TestAMergeAnswersOnlyForWhatWasEditedByHand(t *testing.T) {
	t.Parallel()
	for _, how := range []string{"--no-commit", "--squash"} {
		g, topic := forked(t)
		g.Git("merge", how, "topic")
		g.Write("shared", "by hand")
		g.Git("add", "shared")
		objects := g.Git("count-objects")

		pending := githooks.PendingIn(open(t, g))
		op := pending.Operation()
		wantList(t, how+" carries", op.Carried, topic)
		if op.Merge != (how == "--no-commit") {
			t.Errorf("%s: Merge is %v", how, op.Merge)
		}
		own, err := pending.StagedBeyond(t.Context(), op)
		succeeds(t, err)
		wantList(t, how+" edits", own, "shared")
		if g.Git("count-objects") != objects {
			t.Errorf("%s: the trial merge left objects behind", how)
		}
	}
}

func TestACherryPickIsAReplay(t *testing.T) {
	t.Parallel()
	g, _ := forked(t)
	g.Commit("Clash", "theirs", "2")
	pending := githooks.PendingIn(open(t, g))
	if pending.Replaying(t.Context()) {
		t.Error("nothing is being replayed yet")
	}
	if _, err := g.Try("cherry-pick", "topic"); err == nil || !pending.Replaying(t.Context()) {
		t.Errorf("a cherry-pick that stopped (%v) is not seen", err)
	}
}

func TestATrailerIsAddedOnceAndAboveTheComments(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.Write("message", "Subject\n\n# A comment\n")
	for range 2 {
		succeeds(t, githooks.PendingIn(open(t, g)).AddTrailers(t.Context(), g.Path("message"), true, "Work-Item: a"))
	}
	data, err := os.ReadFile(g.Path("message"))
	succeeds(t, err)
	if want := "Subject\n\nWork-Item: a\n\n# A comment\n"; string(data) != want {
		t.Errorf("got %q, want %q", data, want)
	}
}

func TestUnpushedIsWhatTheRemoteLacks(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t)
	origin.Commit("Start")
	g := origin.Clone()
	first := g.Commit("First\n\nWork-Item: a\nWork-Item: b", "x", "1", "y", "1")
	second := g.Commit("Second", "y", "2")
	commits := githooks.CommitsOf(open(t, g))
	unpushed, err := commits.Unpushed(t.Context(), "origin", second, "0123456789012345678901234567890123456789")
	succeeds(t, err)
	if len(unpushed) != 2 {
		t.Fatalf("got %+v", unpushed)
	}
	wantList(t, "subjects", []string{unpushed[0].Subject, unpushed[1].Subject}, "Second", "First")
	wantList(t, "items", unpushed[1].Items, "a", "b")

	touched, err := commits.Touched(t.Context(), unpushed)
	succeeds(t, err)
	wantList(t, "the first touched", touched[first], "x", "y")
	wantList(t, "the second touched", touched[second], "y")
}

func TestAMergeCommitChangesOnlyWhatTheMergeWouldNot(t *testing.T) {
	t.Parallel()
	g, topic := forked(t)
	g.Git("merge", "--no-commit", "topic")
	g.Commit("Merge", "shared", "by hand")
	commits := githooks.CommitsOf(open(t, g))
	merge, err := commits.In(t.Context(), "HEAD^!")
	succeeds(t, err)
	own, err := commits.ChangedBeyond(t.Context(), merge[0], topic)
	succeeds(t, err)
	wantList(t, "edits", own, "shared")
}

func TestARangeThatCannotBeListedSaysWhy(t *testing.T) {
	t.Parallel()
	g, _ := forked(t)
	if _, err := githooks.CommitsOf(open(t, g)).In(t.Context(), "nowhere..HEAD"); !errors.Is(err, githooks.ErrBadRange) {
		t.Errorf("an unknown branch gave %v", err)
	}
	if _, err := githooks.CommitsOf(open(t, g.Clone("--depth=1"))).In(t.Context(), "HEAD"); !errors.Is(err, githooks.ErrCutOff) {
		t.Errorf("a shallow clone gave %v", err)
	}
}

func TestDirFollowsHooksPath(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	wantDir := func(want string) {
		t.Helper()
		got, err := githooks.Dir(t.Context(), open(t, g))
		succeeds(t, err)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantDir(g.Path(".git/hooks"))
	g.Git("config", "core.hooksPath", ".githooks")
	wantDir(g.Path(".githooks"))
	g.Git("config", "--add", "core.hooksPath", "")
	wantDir("")
	if got := githooks.HiddenPath(t.Context(), g.Dir); got != ".githooks" {
		t.Errorf("the hidden path is %q", got)
	}
}
