package land

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestWhatAHookTookFromAMessageIsPutBack(t *testing.T) {
	const text = "Summary of a:\n\n    It works.\n\n"
	const trailers = "Work-Testimony: 1\nWork-Item: a\n"
	const whole = "Land a\n\n" + text + trailers
	for name, c := range map[string]struct{ left, want string }{
		"untouched":       {whole, whole},
		"a trailer added": {whole + "Change-Id: I1\n", whole + "Change-Id: I1\n"},
		"set apart":       {whole + "\nChange-Id: I1\n", whole + "Change-Id: I1\n"},
		"text added":      {whole + "\nSee the wiki.\n", "Land a\n\n" + text + "See the wiki.\n\n" + trailers},
		"trailers cut":    {"Land a\n\n" + text, whole},
		"only a subject":  {"Land a", whole},
		"CRLF":            {strings.ReplaceAll(whole, "\n", "\r\n"), whole},
		"another subject": {"feat: a\n", "feat: a\n\n" + text + trailers + "Work-Landing: squash\n"},
	} {
		testkit.Same(t, name, asLanding(c.left, text+trailers, "a", "squash"), c.want)
	}
	testkit.Same(t, "only trailers", restore("Land a\n\nWork-Item: a\n", "Work-Item: a\n"), "Land a\n\nWork-Item: a\n")
}

func TestOnlyQuotedLinesAreFolded(t *testing.T) {
	long := strings.Repeat("word ", 14) + "end"
	unbroken := "    " + strings.Repeat("x", 90) + "\n"
	for body, want := range map[string]string{
		"    " + long + "\n":        "    " + strings.Repeat("word ", 12) + "word\n    word end\n",
		"* " + long + "\n":          "* " + strings.Repeat("word ", 13) + "word\n  end\n",
		"Work-Item: " + long + "\n": "Work-Item: " + long + "\n",
		unbroken:                    unbroken,
	} {
		testkit.Same(t, body, fold(body), want)
	}
}

func TestOnlySignOffsAreTakenFromAnAgentsMessages(t *testing.T) {
	const line = "Signed-off-by: A <a@example.com>\n"
	got := signOffs([]string{"One\n\n" + line + "Work-Item: b\n", "Two\n\nSigned-off-by: closes #1 <a@b>\n" + line})
	testkit.Same(t, "lines", got, line)
}
