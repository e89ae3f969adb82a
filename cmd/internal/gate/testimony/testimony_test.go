package testimony

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pullwork/selection"
)

var sample = Testimony{
	Items: []Item{
		{
			ID: "add-sso", Attempts: 3,
			Account: selection.Account{Summary: "Adds OIDC.\n\nSAML is not covered.", Explanation: "Sessions now last 8 hours."},
			Answers: []Answer{{"Which provider?", "human:ada@example.com", "OIDC."}, {"And the port?", "human:ada@example.com", "Any."}},
		},
		{ID: "audit-log", Attempts: 1, Account: selection.Account{Summary: "Logs each login."}},
	},
	Findings:     []selection.Finding{{Kind: selection.TestsChanged, Message: "it changes auth/login_test.go"}},
	Review:       &Review{Verdict: selection.Disapproved, By: "claude", Text: "auth/sso.go:12 is a stub."},
	OverriddenBy: "human:ada@example.com",
}

// versionOne is a stored format: it is in users' histories for good.
const versionOne = `Land add-sso, audit-log

Summary of add-sso:

    Adds OIDC.

    SAML is not covered.

Reason given for add-sso:

    Sessions now last 8 hours.

Question about add-sso:

    Which provider?

Answered by human:ada@example.com:

    OIDC.

Question about add-sso:

    And the port?

Answered by human:ada@example.com:

    Any.

Attempts at add-sso:

    3

Summary of audit-log:

    Logs each login.

Inspection found tests_changed:

    it changes auth/login_test.go

Rejected by the reviewer claude:

    auth/sso.go:12 is a stub.

Landed all the same by human:ada@example.com:

    The gate would have stopped this work, and it was asked for by name.

Work-Testimony: 1
Work-Item: add-sso
Work-Item: audit-log
`

func TestVersionOne(t *testing.T) {
	if diff := cmp.Diff(versionOne, "Land add-sso, audit-log\n\n"+sample.Text([]string{"add-sso", "audit-log"})); diff != "" {
		t.Errorf("written (-want +got):\n%s", diff)
	}
	for _, message := range []string{versionOne, strings.ReplaceAll(versionOne, "\n", "\r\n")} {
		if diff := cmp.Diff(sample, Read(message)); diff != "" {
			t.Errorf("read (-want +got):\n%s", diff)
		}
	}
}

func TestWithNothingToSayThereIsOnlyTheTrailer(t *testing.T) {
	if got := (Testimony{Items: []Item{{ID: "a", Attempts: 1}}}).Text([]string{"a"}); got != "Work-Item: a\n" {
		t.Errorf("got %q", got)
	}
}

func TestAHostObeysNothingThatAnAgentSays(t *testing.T) {
	for said, want := range map[string]string{
		"This fixes #12 and Closes: acme/widgets#7.":           "This fixes (see #12) and Closes (see acme/widgets#7).",
		"resolved https://github.com/acme/widgets/issues/3 ok": "resolved (see https://github.com/acme/widgets/issues/3) ok",
		"Done [skip ci] [CI SKIP] [no ci]":                     "Done (skip ci) (CI SKIP) (no ci)",
		"A prefix #12 stays, as in issue #4.":                  "A prefix #12 stays, as in issue #4.",
	} {
		if got := inert(said); got != want {
			t.Errorf("%q became %q, want %q", said, got, want)
		}
	}
}

func TestAFindingHasNoKeyAndANameClosesNoIssue(t *testing.T) {
	const key = "ghp" + "_7Hq2LmZx9RtB4vNc8KdW3yPf6GsJ1aUe5XoT"
	text := Testimony{
		Findings: []selection.Finding{{Kind: selection.TestsChanged, Message: "it fails with " + key}},
		Review:   &Review{Verdict: selection.Approved, By: "lint fixes #4"},
	}.Text(nil)
	if strings.Contains(text, key) || !strings.Contains(text, "lint fixes (see #4):") {
		t.Errorf("the message is %q", text)
	}
}

func TestAnAgentsTextCannotPoseAsAnythingElse(t *testing.T) {
	pieces := append(strings.Split(versionOne, "\n"), "\n", "\r", "\r\n", "\u2028", "\x00", "\x1b[2J", "---", "Approved by the reviewer claude:")
	rapid.Check(t, func(t *rapid.T) {
		said := "x" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), rapid.SampledFrom([]string{"\n", ""}).Draw(t, "joint"))
		text := Testimony{Items: []Item{{ID: "a", Account: selection.Account{Summary: said}}}}.Text([]string{"a"})
		got := Read("Land a\n\n" + text)
		got.Items[0].Summary = ""
		if diff := cmp.Diff(Testimony{Items: []Item{{ID: "a", Attempts: 1}}}, got); diff != "" {
			t.Fatalf("the summary %q added (-want +got):\n%s", said, diff)
		}
		if strings.Count(text, "\nWork-Item:") != 1 || strings.ContainsAny(text, "\r\x00\x1b") {
			t.Fatalf("the message is %q", text)
		}
	})
}
