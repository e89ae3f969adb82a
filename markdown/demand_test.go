package markdown

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const demanding = `# Sign in

**Status:** Todo

Follow [the spec](../spec.md) and [[tokens]].

## Acceptance criteria
- [ ] #1 does A
  - with care
- [x] does  B
`

func TestDemandOf(t *testing.T) {
	want := Demand{
		Words:    strings.Fields("Sign in Follow [the spec](…) and [[…]]. Acceptance criteria does A with care does B Merged from two"),
		Criteria: []string{"does A", "with care", "does B"}, Ticked: []string{"does B"}, Open: []string{"does A"}, Merged: []string{"two"},
	}
	if diff := cmp.Diff(want, DemandOf([]byte(demanding+"\n## Merged from two\n"))); diff != "" {
		t.Error(diff)
	}
}

func TestUpkeepLeavesADemandAsItWas(t *testing.T) {
	words := func(text string) string { return strings.Join(DemandOf([]byte(text)).Words, " ") }
	swap := func(old, now string) string { return strings.ReplaceAll(demanding, old, now) }
	for name, text := range map[string]string{
		"front matter":       "\uFEFF---\npriority: 1\n---\n" + demanding,
		"a status":           swap("Todo", "Done"),
		"a tick":             swap("[ ] #1", "[X] #2"),
		"other bullets":      swap("- ", "* "),
		"line ends":          swap("\n", "\r\n"),
		"a moved link":       swap("tokens", "keys"),
		"a plan":             demanding + "\n<!-- pull-work v1\nplanned_base_sha: abc1234\n-->\n",
		"notes":              swap("## Acc", "## Notes\nTried it.\n### Later\nAgain.\n## Acc"),
		"notes by any title": demanding + "\n## Diary\n\n- 2026-10-19T09:00:00Z agent:a: Tried it.\n",
		"markers":            swap("- [ ]", "<!-- AC:BEGIN -->\n- [ ]") + "<!-- SECTION:NOTES:BEGIN -->\n## Mine\n<!-- SECTION:NOTES:END -->\n",
	} {
		if words(text) != words(demanding) {
			t.Errorf("%s gives %q", name, words(text))
		}
	}
	if words(demanding+"## Notes\nTried it.\n## Also\nDo C.\n") == words(demanding) {
		t.Error("a section after the notes does not count")
	}
}
