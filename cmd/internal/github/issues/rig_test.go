package issues_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
)

// A rig is a repository whose board is the issues of acme/widgets.
type rig struct {
	t   *testing.T
	hub *githubtest.Server
	r   *testkit.Repo
}

// always makes every command ask GitHub what has changed.
const always = "fetch_ttl: 0s"

func newRig(t *testing.T, config ...string) rig {
	t.Parallel()
	hub := githubtest.Start(t)
	r := testkit.NewRepo(t).With(hub.Env()...)
	r.Config(append([]string{testkit.AcceptGaps, "github:", "  repo: acme/widgets"}, config...)...)
	r.Commit("Use issues")
	return rig{t, hub, r}
}

type item struct {
	ID, Ref, Title, Status, Class, Parent, Milestone, Body string
	ClassReason                                            string `json:"class_reason"`
	Priority                                               int
	Ready                                                  bool
	WhyNot                                                 []string `json:"why_not"`
	BlockedBy                                              []string `json:"blocked_by"`
	Labels, Assignees, Scope                               []string
	Freshness                                              struct{ Classification string }
}

// An answer is what any command says in JSON.
type answer struct {
	item
	Verdict, Reason, Error, Hint, Artifact string
	Items                                  []item
	Skipped, Warnings                      []struct{ ID, Reason, Message string }
}

func (g rig) run(r *testkit.Repo, code int, args ...string) answer {
	g.t.Helper()
	return testkit.Decode[answer](g.t, r.Run(append(args, "--json")...).Want(g.t, code))
}

// list returns the items by number.
func (g rig) list(r *testkit.Repo) map[int]item {
	g.t.Helper()
	items := map[int]item{}
	for _, listed := range g.run(r, 0, "list", "--all").Items {
		number, _ := strconv.Atoi(listed.ID)
		items[number] = listed
	}
	return items
}

func (g rig) want(what, got, want string) {
	g.t.Helper()
	if got != want {
		g.t.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func (g rig) wantIn(text string, parts ...string) {
	g.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			g.t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

// marks sums up an issue on GitHub: its state, labels, assignees and claims.
func (g rig) marks(number int) string {
	issue := g.hub.Issue(number)
	var labels, others []string
	for _, label := range issue.Labels {
		labels = append(labels, label.GetName())
	}
	for _, user := range issue.Assignees {
		others = append(others, "@"+user.GetLogin())
	}
	for _, comment := range g.hub.Comments(number) {
		if claim, err := flowagents.ParseClaim(comment.GetBody()); err == nil {
			others = append(others, claim.ActorKey+"="+claim.Status)
		}
	}
	slices.Sort(labels)
	return strings.Join(slices.Concat([]string{issue.GetState()}, labels, others), " ")
}

// writes returns the requests since the last call that were not reads.
func (g rig) writes() string {
	var writes []string
	for _, request := range g.hub.Requests() {
		if !strings.HasPrefix(request.Line, "GET") {
			writes = append(writes, strings.Replace(request.Line, "/repos/acme/widgets/", "", 1))
		}
	}
	return strings.Join(writes, ", ")
}

// foreignClaim is a comment as flow-agents posts it, claimed at the start of the test's clock.
func foreignClaim(number int) string {
	return fmt.Sprintf("<!-- flow-agents:assignment-claim -->\nSome prose.\n\n```json\n"+`{
  "schema_version": "1.0", "role": "AssignmentClaimRecord", "subject_id": "acme-widgets-%[1]d",
  "actor": {"runtime": "codex", "session_id": "s1", "host": "laptop", "human": null}, "actor_key": "codex:s1:laptop",
  "work_item_ref": "acme/widgets#%[1]d", "claimed_at": "2026-10-19T09:00:00.000Z", "ttl_seconds": 1800,
  "branch": "agent/s1", "artifact_dir": ".kontourai/flow-agents/acme-widgets-%[1]d", "status": "claimed"
}`+"\n```", number)
}

// claimElsewhere leaves flow-agents' three marks on an issue.
func (g rig) claimElsewhere(number int) {
	g.hub.Call(githubtest.Owner, "POST", fmt.Sprintf("issues/%d/assignees", number), `{"assignees":["owner"]}`)
	g.hub.Call(githubtest.Owner, "POST", fmt.Sprintf("issues/%d/labels", number), `["agent:claimed"]`)
	g.hub.Comment(githubtest.Owner, number, foreignClaim(number))
}
