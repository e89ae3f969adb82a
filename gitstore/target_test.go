package gitstore

import (
	"errors"
	"os"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/gittest"
)

func targetOf(t *testing.T, g *gittest.Repo, configured string) Target {
	t.Helper()
	target, err := openWorktree(t, g).Target(t.Context(), configured)
	succeeds(t, err)
	return target
}

func TestTargetByName(t *testing.T) {
	t.Parallel()
	g := gittest.New(t, "-b", "odd")
	if _, err := openWorktree(t, g).Target(t.Context(), ""); !errors.Is(err, ErrNoCommits) {
		t.Errorf("before the first commit: %v", err)
	}
	g.Commit("first")
	linked := g.Worktree("topic")
	for _, branch := range []string{"odd", "trunk", "master", "main"} {
		g.Git("update-ref", "refs/heads/"+branch, "HEAD")
		if got := targetOf(t, linked, ""); got.Ref != branch || got.Remote != "" {
			t.Errorf("got %+v, want %s", got, branch)
		}
	}
	if _, err := openWorktree(t, g).Target(t.Context(), "absent"); !errors.Is(err, ErrNoTarget) {
		t.Errorf("an absent branch: %v", err)
	}
	clone := g.Clone()
	for configured, want := range map[string]string{
		"": "odd", "origin/odd": "odd", "refs/heads/odd": "odd", "trunk": "origin/trunk", "origin/trunk": "origin/trunk",
	} {
		if got := targetOf(t, clone, configured); got.Ref != want || got.Remote != "origin" {
			t.Errorf("%q: got %+v, want %s", configured, got, want)
		}
	}
}

func TestTargetIsTheCopyThatContainsTheOther(t *testing.T) {
	t.Parallel()
	origin := seededRepo(t)
	g := origin.Clone("-o", "up")
	base := origin.Git("rev-parse", "HEAD")
	check := func(want Target) {
		t.Helper()
		want.Branch = "main"
		want.Remote = "up"
		if got := targetOf(t, g, ""); got != want {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
	ours := g.Commit("ours")
	check(Target{Ref: "main", SHA: ours, localSHA: ours, UpstreamSHA: base})
	theirs := origin.Commit("theirs")
	g.Git("fetch", "-q")
	check(Target{Ref: "up/main", SHA: theirs, localSHA: ours, UpstreamSHA: theirs, Diverged: true})
	g.Git("reset", "-q", "--hard", base)
	check(Target{Ref: "up/main", SHA: theirs, localSHA: base, UpstreamSHA: theirs})
}

func TestFetchKeepsToItsTTL(t *testing.T) {
	t.Parallel()
	origin := seededRepo(t)
	origin.Git("branch", "-m", "stable")
	g := origin.Clone()
	g.Git("branch", "-m", "main")
	r := openWorktree(t, g)
	start := time.Date(2026, 10, 19, 9, 0, 0, 0, time.UTC)
	for _, step := range []struct {
		at      time.Duration
		fetches bool
	}{{0, true}, {4 * time.Minute, false}, {5 * time.Minute, true}, {time.Minute, true}} {
		tip := origin.Commit("more")
		origin.Git("tag", "-f", "latest")
		succeeds(t, r.Fetch(t.Context(), targetOf(t, g, "main"), start.Add(step.at), 5*time.Minute))
		if got := targetOf(t, g, "main").SHA == tip; got != step.fetches {
			t.Errorf("at %v: fetched = %v", step.at, got)
		}
	}
	if disk.Exists(g.Path(".git/FETCH_HEAD")) || g.Git("tag") != "" {
		t.Error("the fetch wrote FETCH_HEAD or a tag")
	}
	succeeds(t, os.RemoveAll(origin.Dir))
	for range 2 {
		if r.Fetch(t.Context(), targetOf(t, g, "main"), start.Add(time.Hour), 5*time.Minute) == nil {
			t.Error("an unreachable remote counted as fetched")
		}
	}
}

func TestFetchOfABranchNotYetPushed(t *testing.T) {
	t.Parallel()
	g := gittest.New(t, "--bare").Clone("-c", "branch.main.remote=origin")
	g.Git("symbolic-ref", "HEAD", "refs/heads/main")
	g.Commit("first")
	target := targetOf(t, g, "")
	if err := openWorktree(t, g).Fetch(t.Context(), target, time.Unix(1e9, 0), 0); err != nil || target.Remote != "origin" {
		t.Errorf("got %+v, %v", target, err)
	}
}

func TestSixteenFetchesAndWorktreesAtOnce(t *testing.T) {
	t.Parallel()
	origin := seededRepo(t)
	g := origin.Clone()
	tip := origin.Commit("more")
	r := openWorktree(t, g)
	target := targetOf(t, g, "")
	dir := gittest.At(t, gittest.TempDir(t))
	var all errgroup.Group
	for _, name := range "abcdefghijklmnop" {
		all.Go(func() error { return r.Fetch(t.Context(), target, time.Unix(1e9, 0), 0) })
		all.Go(func() error {
			if err := r.AddWorktree(t.Context(), dir.Path("new/"+string(name)), "agent/"+string(name), "origin/main"); err != nil {
				return err
			}
			_, err := r.Worktrees(t.Context())
			return err
		})
	}
	succeeds(t, all.Wait())
	list, err := r.Worktrees(t.Context())
	if err != nil || len(list) != 17 || targetOf(t, g, "").SHA != tip {
		t.Errorf("%d worktrees, %v, target %+v", len(list), err, targetOf(t, g, ""))
	}
}
