package issues_test

import "testing"

func TestAPlannedIssueThatNamesAProtectedFileWaitsToBeRead(t *testing.T) {
	g := newRig(t)
	g.r.OK(planWith("Let people log in", `{"items": [
		{"id": "ci", "title": "Pipeline", "criteria": ["It runs"], "scope": [".github/workflows/ci.yml"]},
		{"id": "login", "title": "Login", "criteria": ["It works"], "verify": ["true"]}
	]}`)...)
	g.want("board", g.outline(), "Pipeline backlog[status] []; Login todo[] []")
}
