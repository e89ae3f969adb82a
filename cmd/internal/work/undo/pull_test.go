package undo_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

func TestAPullRequestThatNoLandingHasSeenMergedIsUndone(t *testing.T) {
	t.Parallel()
	hub := githubtest.Start(t)
	r := testkit.NewRepo(t).With(hub.Env()...)
	r.Config("github: {repo: acme/widgets}", testkit.AcceptGaps)
	r.Commit("Set up")
	origin := hub.Host(r)
	r.OK("new", "Parser")
	r.Actor("agent:a").OK("run", "1", "--worktree", "--", "sh", "-ec", "echo code > parser.txt; git add -A; git commit -qm Work; git pull-work done")
	r.OK("land", "--pr")
	hub.Squash(hub.Pulls("open")[0])

	r.OK("undo", "1", "--no-check", "--push")
	testkit.Same(t, "files", origin.Git("ls-tree", "--name-only", "main"), ".kiwi")
	r.OK("land", "--pr")
	testkit.Same(t, "issue", hub.Issue(1).GetState(), "open")
}
