package lease_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/lease"
)

func TestARecordsTextHasNoSuppliedSecret(t *testing.T) {
	r := worktest.Planned(t, "a")
	r.Write(".env", "API_KEY=made-up-0123456789\n")
	got, _ := lease.Fit(worktest.Open(t, r, "agent:x"), "a", "summary", "It logs in with made-up-0123456789.")
	testkit.Same(t, "the text", got, "It logs in with [token].")
}
