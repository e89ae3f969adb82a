package pick_test

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A site is a repository whose items are, best first: urgent, later, and blocked, which waits for urgent.
type site struct {
	t *testing.T
	r *testkit.Repo
}

func newSite(t *testing.T, config ...string) site {
	r := testkit.NewRepo(t)
	r.Config(append(config, testkit.AcceptGaps)...)
	r.Page("urgent", "status: todo", "priority: 1")
	r.Page("later", "status: todo", "priority: 3")
	r.Page("blocked", "status: todo", "priority: 1", "blocked-by: [urgent]")
	r.Commit("Plan")
	r.Isolate()
	return site{t, r}
}

func (s site) open(actor string) *workspace.Workspace {
	s.t.Helper()
	ws, err := workspace.Open(workspace.Options{Dir: s.r.Dir, Actor: actor})
	testkit.Must(s.t, err)
	s.t.Cleanup(ws.Close)
	return ws
}

// next makes a pass, which has to take the ids in want or, if it takes none, give that reason.
func (s site) next(actor string, req api.NextRequest, want string) *api.Selection {
	s.t.Helper()
	result, err := pick.Next(s.t.Context(), s.open(actor), req)
	testkit.Must(s.t, err)
	var got []string
	for _, item := range result.Items {
		got = append(got, item.ID)
	}
	if got == nil {
		got = []string{string(result.Reason)}
	}
	if strings.Join(got, " ") != want {
		s.t.Fatalf("the pass of %s gave %q (%s), want %q", actor, got, result.Message, want)
	}
	return result
}

func (s site) wantHeld(want string) {
	s.t.Helper()
	list, err := lease.List(s.t.Context(), s.open(""))
	testkit.Must(s.t, err)
	var got []string
	for _, claim := range list.Claims {
		got = append(got, claim.ID+" by "+claim.ClaimedBy)
	}
	if strings.Join(got, ", ") != want {
		s.t.Errorf("the leases are %q, want %q", got, want)
	}
}

// beforeClaim is a request during which something happens once, after the board was read and before the claim.
func beforeClaim(happen func()) api.NextRequest {
	once := sync.OnceFunc(happen)
	return api.NextRequest{Job: api.Job{Claiming: func(selection.Holder, []string, time.Time) error {
		once()
		return nil
	}}}
}

func TestEachPassTakesTheBestItemThatIsReadyAndFree(t *testing.T) {
	s := newSite(t)
	s.next("agent:a", api.NextRequest{}, "urgent")
	s.next("agent:b", api.NextRequest{}, "later")
	result := s.next("agent:c", api.NextRequest{}, string(api.ReasonNoEligibleItem))
	if want := "no ready item can be taken (2 held)"; result.Message != want {
		t.Errorf("the message is %q, want %q", result.Message, want)
	}
}

func TestADryRunChangesNothing(t *testing.T) {
	s := newSite(t)
	result := s.next("agent:a", api.NextRequest{DryRun: true, Worktree: true}, "urgent")
	s.wantHeld("")
	if _, err := os.Stat(result.Worktree); err == nil || result.Artifact != "" {
		t.Errorf("it made the worktree %q or the handoff %q", result.Worktree, result.Artifact)
	}
}

func TestAGroupIsTakenWholeOrNotAtAll(t *testing.T) {
	s := newSite(t)
	s.next("agent:a", api.NextRequest{}, "urgent")
	s.next("agent:b", api.NextRequest{Items: []string{"later", "urgent"}, Rationale: "one change"}, string(selection.Held))
	s.wantHeld("urgent by agent:a")
}

func TestAGroupCountsOnceAgainstTheLimit(t *testing.T) {
	s := newSite(t)
	s.r.Page("third")
	s.next("agent:a", api.NextRequest{Items: []string{"later", "urgent"}, Rationale: "one change"}, "later urgent")
	s.next("agent:a", api.NextRequest{WIP: 1}, string(api.ReasonWIPLimit))
	s.next("agent:a", api.NextRequest{WIP: 2}, "third")
}

func TestTheLimitCountsWhatTheCallerTookDuringThePass(t *testing.T) {
	s := newSite(t, "wip_limit: 1")
	req := beforeClaim(func() { s.next("agent:a", api.NextRequest{Items: []string{"later"}}, "later") })
	s.next("agent:a", req, string(api.ReasonWIPLimit))
	s.wantHeld("later by agent:a")
}

func TestAPassThatLosesARaceTakesTheNextItem(t *testing.T) {
	s := newSite(t)
	req := beforeClaim(func() { s.next("agent:b", api.NextRequest{}, "urgent") })
	result := s.next("agent:a", req, "later")
	if len(result.Skipped) != 1 || result.Skipped[0].Message != "agent:b got to it first" {
		t.Errorf("it skipped %+v", result.Skipped)
	}
	s.wantHeld("later by agent:a, urgent by agent:b")
}

func TestAClaimOnAnItemThatWasFinishedMeanwhileIsTakenBack(t *testing.T) {
	s := newSite(t)
	req := beforeClaim(func() {
		s.r.Page("urgent", "status: done")
		s.r.Commit("Finish")
	})
	s.next("agent:a", req, "later")
	s.wantHeld("later by agent:a")
}

func TestAFailedSetUpLeavesNoClaimAndNoBranch(t *testing.T) {
	s := newSite(t, "setup: exit 3")
	s.next("agent:a", api.NextRequest{Worktree: true}, string(api.ReasonSetupFailed))
	s.wantHeld("")
	if got := s.r.Git("branch", "--format=%(refname:short)"); got != "main" {
		t.Errorf("the branches are %q", got)
	}
}

func TestResumingAnothersLeaseInTheMainWorktreeNeedsANameAndAReason(t *testing.T) {
	s := newSite(t)
	s.next("agent:a", api.NextRequest{Resume: true}, string(api.ReasonNothingToResume))
	s.next("agent:a", api.NextRequest{}, "urgent")
	s.next("agent:a", api.NextRequest{Resume: true}, "urgent")
	s.next("agent:b", api.NextRequest{Resume: true}, string(selection.Held))
	s.next("agent:b", api.NextRequest{Resume: true, Items: []string{"urgent"}, Reason: "it was me"}, "urgent")
	s.wantHeld("urgent by agent:b")
}
