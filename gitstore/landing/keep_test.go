package landing_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

var noon = time.Date(2026, 10, 19, 12, 0, 0, 0, time.UTC)

func open(t *testing.T, g *gittest.Repo) *gitstore.Repo {
	t.Helper()
	repo, err := gitstore.Open(g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

// makeLoose makes a tree and a commit of another, neither of which a ref has.
func makeLoose(ctx context.Context, t *testing.T, g *gittest.Repo, head string) (tree, commit string) {
	t.Helper()
	w := landing.Worktree(g.Dir)
	var trees [2]string
	var err error
	for i, text := range []string{"one", "two"} {
		trees[i], err = w.Replace(ctx, head, map[string][]byte{"new": []byte(text)})
		if err != nil {
			t.Fatal(err)
		}
	}
	commit, err = w.CommitTree(ctx, landing.Draft{Tree: trees[1], Parents: []string{head}, Message: "Loose\n", At: noon})
	if err != nil {
		t.Fatal(err)
	}
	return trees[0], commit
}

func TestKeptObjectsOutliveAPruneAndShowInNoRef(t *testing.T) {
	for _, format := range []string{"files", "reftable"} {
		t.Run(format, func(t *testing.T) {
			g := gittest.New(t)
			if format != "files" {
				g = gittest.At(t, gittest.TempDir(t))
				if _, err := g.Try("init", "-q", "-b", "main", "--ref-format="+format); err != nil {
					t.Skip("this git has no reftable")
				}
			}
			head := g.Commit("Start", "a", "a")
			linked := g.Worktree("side")
			refs := g.Git("for-each-ref")
			ctx, keeper := landing.Keep(t.Context(), open(t, linked), "REVIEW_1", head)
			tree, commit := makeLoose(ctx, t, linked, head)

			for _, in := range []*gittest.Repo{g, linked} {
				in.Git("gc", "-q", "--prune=now")
				in.Git("fsck")
			}
			if keeper.Lost(ctx) || g.Git("show", tree+":new", commit+":new") != "onetwo" {
				t.Error("something was pruned")
			}
			mirror := gittest.New(t, "--bare")
			linked.Git("push", "-q", "--mirror", mirror.Dir)
			if mirror.Git("for-each-ref") != refs || linked.Git("rev-list", "--all") != head {
				t.Errorf("the mirror has %s", mirror.Git("for-each-ref"))
			}

			// As after a kill, it is the next one that lets go.
			_, next := landing.Keep(t.Context(), open(t, linked), "REVIEW_1", head)
			next.Release(ctx)
			g.Git("gc", "-q", "--prune=now")
			if !keeper.Lost(ctx) || !landing.Incomplete(ctx, open(t, g), commit, head) {
				t.Error("the objects are still there")
			}
		})
	}
}

func TestACommitThatLacksAFileIsIncomplete(t *testing.T) {
	g := gittest.New(t)
	head := g.Commit("Start", "a", "a")
	ctx, keeper := landing.Keep(t.Context(), open(t, g), "", head)
	_, commit := makeLoose(ctx, t, g, head)
	if keeper.Lost(ctx) || strings.Contains(g.Git("rev-list", "--reflog"), commit) {
		t.Error("with no name, something is lost already or was written")
	}
	blob := g.Git("rev-parse", commit+":new")
	if err := os.Remove(g.Path(".git/objects/" + blob[:2] + "/" + blob[2:])); err != nil {
		t.Fatal(err)
	}
	if !keeper.Lost(ctx) || !landing.Incomplete(ctx, open(t, g), commit, head) {
		t.Error("the loss is not seen")
	}
}

func TestWhatAPartialCloneLeftOutIsNotLost(t *testing.T) {
	origin := gittest.New(t)
	start := origin.Commit("Start", "a", "a")
	tip := origin.Commit("More", "b", "b")
	g := origin.Clone("--filter=blob:none", "--no-checkout")
	if landing.Incomplete(t.Context(), open(t, g), tip, start) {
		t.Error("it counts as incomplete")
	}
}

func TestACommitIsMadeWithNoIdentityAndSignedOnlyIfAsked(t *testing.T) {
	g := gittest.New(t)
	head := g.Commit("Start", "a", "a")
	for _, name := range []string{"GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "EMAIL"} {
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	g.Git("config", "user.useConfigOnly", "true")
	g.Git("config", "gpg.program", "no-such-program")
	draft := landing.Draft{Tree: g.Git("rev-parse", "HEAD^{tree}"), Message: "Land\n", At: noon, AuthorOf: head}
	commit, err := landing.Worktree(g.Dir).CommitTree(t.Context(), draft)
	if err != nil || g.Git("log", "-1", "--format=%an, %cn", commit) != "Owner, git pull-work" {
		t.Fatal(commit, err)
	}
	for value, signs := range map[string]bool{"true": true, "2": true, "false": false, "off": false} {
		g.Git("config", "commit.gpgSign", value)
		if _, err := landing.Worktree(g.Dir).CommitTree(t.Context(), draft); (err != nil) != signs {
			t.Errorf("with commit.gpgSign=%s the error is %v", value, err)
		}
	}
}
