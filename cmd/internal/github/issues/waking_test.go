package issues_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/githubtest"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/lease"
)

func TestAKeeperThatSleptAsksGitHubOnceTheNetworkIsBack(t *testing.T) {
	for name, taken := range map[string]bool{"still free": false, "taken meanwhile": true} {
		t.Run(name, func(t *testing.T) {
			hub := githubtest.Start(t)
			r := testkit.NewRepo(t).With(hub.Env()...)
			r.Config(testkit.AcceptGaps, "github:", "  repo: acme/widgets")
			r.Commit("Use issues")
			hub.NewIssue("Parser", "", "ready")
			other := r.Clone("other").Actor("agent:b")
			ws := worktest.Open(t, r, "agent:a")
			claimed, err := lease.Claim(t.Context(), ws, "1", "")
			testkit.Must(t, err)
			keeper := lease.Keep(ws, &claimed.Claim)
			defer keeper.Close()
			if taken {
				other.At("2026-10-19T16:55:00Z").OK("next", "1", "--reclaim")
			}

			hub.Inject(githubtest.Fault{On: ".", Status: 503})
			loss, _ := keeper.Check(t.Context(), worktest.Open(t, r.At("2026-10-19T17:00:00Z"), "agent:a"))
			testkit.Same(t, "lost while GitHub is away", loss != nil, false)
			hub.Heal()
			loss, err = keeper.Check(t.Context(), worktest.Open(t, r.At("2026-10-19T17:01:00Z"), "agent:a"))
			testkit.Must(t, err)
			testkit.Same(t, "lost once it is back", loss != nil, taken)
			if !taken {
				other.At("2026-10-19T17:02:00Z").Run("next", "1", "--reclaim").Want(t, 3)
			}
		})
	}
}
