package surface

import (
	"testing"

	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/testkit"
	"pullwork/gitstore"
	"pullwork/selection"
)

func TestStoredSubmissionStillCounts(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "leases-v3")
	prompt := r.Read(testkit.Decode[struct{ Artifact string }](t, r.OK("next", "left", "--json")).Artifact)
	says(t, prompt, "The reviewer (", "It is a stub.", "summary: Adds left.", "reason: It needs a file.")
}

func TestStoredWarningIsReported(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "warnings-v1")
	answers(t, r, "report", 0, `{"warnings": [{"reason": "flaky", "at": "2026-10-19T09:00:00Z"}]}`)
}

func TestStoredTestimonyStandsForItsCommit(t *testing.T) {
	r := boardRepo(t)
	restore(t, r, "testimony-v1")
	repo, err := gitstore.Open(r.Dir)
	check(t, err)
	said := testimony.OfCommit(repo, "d447b501ce20403016ab2c5b29e544ca163dfd49", "Land lost\n")
	if len(said.Findings) != 1 || said.Findings[0].Kind != selection.Flaky {
		t.Errorf("the testimony is %+v", said)
	}
}
