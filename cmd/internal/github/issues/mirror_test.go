package issues_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

func TestAClaimIsMirroredUntilTheWorkIsMerged(t *testing.T) {
	g := newRig(t, always)
	g.hub.NewIssue("Parser", "", "ready")
	g.hub.NewIssue("SSO", "Blocked by #1", "ready")
	other := g.r.Clone("other").Actor("agent:a")
	r := g.r.Worktree("parser").Actor("agent:a")
	r.OK("next")
	g.want("claimed", g.marks(1), "open agent:claimed ready @robot agenta=claimed")
	g.want("here", g.list(r)[1].Class+fmt.Sprint(g.list(r)[1].Assignees), "mine[]")
	g.want("under the same name in another clone", g.list(other)[1].Class, "held")

	g.writes()
	r.At("2026-10-19T09:14:00Z").OK("renew")
	g.want("an early renewal", g.writes(), "")
	r = r.At("2026-10-19T09:20:00Z")
	r.OK("renew")
	g.want("a later one", g.writes(), "PATCH issues/comments/1")
	g.want("renewed", g.list(other.At("2026-10-19T09:49:00Z"))[1].Class, "held")

	r.OK("release", "1")
	g.want("released", g.marks(1), "open ready agenta=released")
	r.OK("claim", "#1")
	r.Write("parser.go", "package parser")
	r.Commit("Parse")
	r.OK("done")
	g.want("finished", g.marks(1), "open agent:claimed ready @robot agenta=released agenta=claimed")
	g.wantIn(g.list(other.At("2026-10-20T09:00:00Z"))[1].ClassReason, "awaiting merge")
	g.want("what it blocks", fmt.Sprint(g.list(r)[2].WhyNot), "[blocked]")

	g.r.Git("merge", "-q", "parser")
	g.hub.Inject(githubtest.Fault{On: "PATCH .*issues/1$", Status: 403})
	g.want("while it cannot be closed", g.run(g.r.Actor("agent:b"), 0, "next").Items[0].ID, "2")
	g.want("it is not offered again", g.run(g.r.Actor("agent:c"), 3, "next").Reason, "no_eligible_item")
	g.hub.Heal()
	g.r.OK("sweep")
	g.want("merged", g.marks(1), "closed ready agenta=released agenta=released")
}

func TestAClaimFromElsewhereIsRespected(t *testing.T) {
	g := newRig(t)
	for range 3 {
		g.hub.NewIssue("Work", "", "ready")
	}
	r := g.r.Actor("agent:a")
	r.OK("list")
	// The copy of the board does not show these.
	g.claimElsewhere(1)
	g.hub.Call(githubtest.Owner, "POST", "issues/2/assignees", `{"assignees":["owner"]}`)
	g.hub.Call(githubtest.Owner, "PATCH", "issues/3", `{"state":"closed"}`)
	g.run(r, 3, "next")
	g.want("writes", g.writes(), "")
	items := g.list(r)
	g.want("classes", items[1].Class+" "+items[2].Class, "held human-held")
	g.want("claim", g.run(r, 3, "claim", "1").Reason, "already_claimed")
	g.want("done", g.run(r, 6, "done", "1").Reason, "not_holder")

	r = r.At("2026-10-19T09:30:00Z")
	g.want("lapsed", g.list(r)[1].Class, "reclaimable")
	g.run(r, 3, "next", "--reclaim")
	r.OK("next", "1", "--reclaim")
	g.want("taken over", g.marks(1), "open agent:claimed ready @robot codex:s1:laptop=superseded agenta=claimed")
}

func TestAClaimThatCannotBeReadHoldsItsIssue(t *testing.T) {
	g := newRig(t)
	number := g.hub.NewIssue("Work", "", "ready", "agent:claimed")
	g.hub.Comment(githubtest.Owner, number, strings.Replace(foreignClaim(number), `"1.0"`, `"2.0"`, 1))
	r := g.r.Actor("agent:a").At(g.hub.Comments(number)[0].GetUpdatedAt().Format(time.RFC3339))
	g.wantIn(g.list(r)[1].ClassReason, "cannot be read")
	r.OK("next", "1", "--force", "--reason", "a test")
	r.OK("renew")
	g.want("comments", fmt.Sprint(len(g.hub.Comments(number))), "2")
}

func TestAPersonsAssignmentOutlastsAClaim(t *testing.T) {
	g := newRig(t, "aliases: {robot: [agent:a]}")
	g.hub.Call(githubtest.Owner, "POST", "issues", `{"title":"Work","labels":["ready"],"assignees":["robot"]}`)
	g.r.Actor("agent:a").OK("next")
	g.r.Actor("agent:a").OK("release", "1")
	g.want("marks", g.marks(1), "open ready @robot agenta=released")
}

func TestADoubleHoldIsSettledInThePass(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("First", "", "ready", "p0")
	g.hub.NewIssue("Second", "", "ready")
	other := g.r.Clone("other").Actor("agent:z").At("2026-10-19T09:01:00Z")
	// The other clone has the later clock and the higher name, and gets in just before the comment.
	g.hub.Inject(githubtest.Fault{On: "POST .*comments", Times: 1, Before: func() { other.Run("next") }})
	got := g.run(g.r.Actor("agent:a"), 0, "next")
	g.want("the loser's pass", fmt.Sprint(got.Items[0].ID, " ", got.Skipped[0].Reason), "2 held")
	g.want("first", g.marks(1), "open agent:claimed p0 ready @robot agentz=claimed")
	other.OK("renew")
}

func TestALaterClaimOfFlowAgentsWinsOnBothSides(t *testing.T) {
	const theirs = "open agent:claimed ready @owner codex:s1:laptop=claimed"
	g := newRig(t)
	g.hub.NewIssue("First", "", "ready")
	g.hub.NewIssue("Second", "", "ready")
	r := g.r.Actor("agent:a")
	g.hub.Inject(githubtest.Fault{On: "GET .*issues/1/comments", Times: 1, Before: func() { g.claimElsewhere(1) }})
	g.want("before the read-back", g.run(r, 0, "next").Items[0].ID, "2")
	g.want("first", g.marks(1), theirs)

	g.claimElsewhere(2)
	g.want("done", g.run(r, 6, "done").Reason, "not_holder")
	g.want("renew", g.run(r, 6, "renew").Reason, "lease_lost")
	g.want("second", g.marks(2), theirs)

	r.OK("next", "2", "--force", "--reason", "a test")
	r.OK("done")
}

func TestATakeoverFromAnotherCloneIsALoss(t *testing.T) {
	g := newRig(t, always)
	g.hub.NewIssue("Work", "", "ready")
	r := g.r.Actor("agent:a")
	r.OK("next")
	g.r.Clone("other").Actor("agent:b").With("GH_TOKEN="+githubtest.Token(githubtest.Owner)).OK("next", "1", "--force", "--reason", "a test")
	g.want("marks", g.marks(1), "open agent:claimed ready @owner agenta=superseded agentb=claimed")
	g.run(r, 6, "done")
	g.want("renew", g.run(r, 6, "renew").Reason, "lease_lost")
	g.want("marks afterwards", g.marks(1), "open agent:claimed ready @owner agenta=superseded agentb=claimed")
}

func TestAnOfflineClaimIsPostedByItsRenewal(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("Work", "", "ready")
	r := g.r.Actor("agent:a")
	r.OK("list")
	g.hub.Requests()
	g.want("verdict", testkit.Decode[answer](t, r.Run("next", "--offline", "--json")).Reason, "offline")
	g.want("requests", fmt.Sprint(g.hub.Requests()), "[]")
	r.OK("renew")
	g.want("marks", g.marks(1), "open agent:claimed ready @robot agenta=claimed")
}

func TestAClaimThatMeetsAFault(t *testing.T) {
	const held, free = "open agent:claimed ready @robot agenta=claimed", "open ready"
	g := newRig(t, always, "wip_limit: 9")
	for _, c := range []struct {
		name, login string
		fault       githubtest.Fault
		code        int
		marks       string
	}{
		{"a lost answer", githubtest.Robot, githubtest.Fault{On: "POST .*comments", Times: 1, Lost: true}, 0, held},
		{"a short limit", githubtest.Robot, githubtest.Fault{On: "POST .*comments", Times: 1, Status: 403, Header: map[string][]string{"Retry-After": {"1"}}}, 0, held},
		{"a dropped assignee", githubtest.Robot, githubtest.Fault{On: "POST .*assignees", Status: 201, Body: `{"state":"open"}`}, 0, "open agent:claimed ready agenta=claimed"},
		{"a refused label", githubtest.Robot, githubtest.Fault{On: "POST .*labels", Status: 403}, 4, free},
		{"no write access", githubtest.Stranger, githubtest.Fault{On: "^$"}, 4, free},
	} {
		number := g.hub.NewIssue(c.name, "", "ready")
		g.hub.Heal()
		g.hub.Inject(c.fault)
		r := g.r.Actor("agent:a").With("GH_TOKEN=" + githubtest.Token(c.login))
		got := g.run(r, c.code, "next", fmt.Sprint(number))
		g.want(c.name, g.marks(number), c.marks)
		g.want(c.name+": the lease", fmt.Sprint(g.list(r)[number].Class == "mine"), fmt.Sprint(c.code == 0))
		if c.fault.Status == 201 {
			g.want(c.name+": the warning", got.Warnings[0].Reason, "not_mirrored")
		}
	}
}

func TestAReleaseThatGitHubMissedIsMadeGood(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("Work", "", "ready")
	r := g.r.Actor("agent:a")
	r.OK("next")
	g.hub.Inject(githubtest.Fault{Status: 403})
	g.wantIn(r.OK("release", "1").Stderr, "still shows")
	g.hub.Heal()
	g.want("here", g.list(r)[1].Class, "free")
	r.At("2026-10-19T09:31:00Z").OK("sweep")
	g.want("marks", g.marks(1), "open ready agenta=released")
}

func TestSixteenAgentsInFourClonesGetEachIssueOnce(t *testing.T) {
	for name, config := range map[string]string{"with a claims remote": "claims_remote: origin", "without": ""} {
		t.Run(name, func(t *testing.T) {
			g := newRig(t, config)
			origin := g.hub.Host(g.r)
			var want []string
			for range 100 {
				want = append(want, fmt.Sprint(g.hub.NewIssue("Work", "", "ready")))
			}
			taken := make([][]string, 16)
			var agents sync.WaitGroup
			var clone *testkit.Repo
			for at := range taken {
				if at%4 == 0 {
					clone = origin.Clone(fmt.Sprint("clone-", at))
				}
				r := clone.Actor(fmt.Sprint("agent:", at))
				agents.Go(func() { taken[at] = drain(t, r) })
			}
			agents.Wait()
			g.want("handed out", fmt.Sprint(slices.Sorted(slices.Values(slices.Concat(taken...)))), fmt.Sprint(slices.Sorted(slices.Values(want))))
			g.want("left open", string(g.hub.Call(githubtest.Owner, "GET", "issues", "")), "[]")
		})
	}
}

// drain takes and finishes items until there are none, and returns their ids.
func drain(t *testing.T, r *testkit.Repo) (ids []string) {
	for {
		result := r.Run("next", "--json")
		var got answer
		if err := json.Unmarshal([]byte(result.Stdout), &got); err != nil || result.Code != 0 {
			if got.Reason != "zero_ready_items" && got.Reason != "no_eligible_item" {
				t.Error(result)
			}
			return ids
		}
		ids = append(ids, got.Items[0].ID)
		if result := r.Run("done"); result.Code != 0 {
			t.Error(result)
			return ids
		}
	}
}

func TestRejectReopensACompletedIssueButNotOneThatIsNotPlanned(t *testing.T) {
	g := newRig(t)
	g.hub.NewIssue("Parser", "", "ready")
	agent := g.r.Worktree("parser").Actor("agent:a")
	agent.OK("next")
	agent.Write("parser.go", "package parser")
	agent.Commit("Parse")
	agent.OK("done")

	g.hub.Call(githubtest.Owner, "PATCH", "issues/1", `{"state":"closed","state_reason":"not_planned"}`)
	refusal := g.run(g.r, 3, "reject", "1", "--feedback", "It has no test")
	g.want("reason", refusal.Reason, "item_closed")
	g.want("state", g.hub.Issue(1).GetState(), "closed")
	g.wantIn(refusal.Hint, "set 1 status=todo")
	g.r.OK("set", "1", "status=todo")

	g.hub.Call(githubtest.Owner, "PATCH", "issues/1", `{"state":"closed","state_reason":"completed"}`)
	g.wantIn(g.r.OK("reject", "1", "--feedback", "It has no test").Stderr, "has been reopened")
	g.want("state", g.hub.Issue(1).GetState(), "open")
	g.wantIn(g.r.Read(g.run(agent, 0, "next").Artifact), "It has no test")
}
