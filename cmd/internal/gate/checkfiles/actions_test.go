package checkfiles

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestBumpedActions(t *testing.T) {
	const workflow = "steps:\n  - uses: a/fetch@v1\n  - uses: 'b/scan/init@v2' # old\n  - uses: a/fetch@v1\n  - run: make\n"
	for _, c := range []struct{ from, to, want string }{
		{"@v1", "@0123abc # v2", "a/fetch"},
		{"@v", "@w", "a/fetch b/scan/init"},
		{"make", "make", ""},
		{"make", "true", ""},
		{"a/fetch@v1", "c/fetch@v2", ""},
		{"@v1", "", ""},
	} {
		bumped := BumpedActions(workflow, strings.ReplaceAll(workflow, c.from, c.to))
		testkit.Same(t, c.from+" as "+c.to, strings.Join(bumped, " "), c.want)
	}
}

func TestNamesAction(t *testing.T) {
	for text, want := range map[string]bool{
		"Bump b/scan/init.":           true,
		"Bumps [b/scan](url) to 3":    true,
		"Move to `b/scan@v3`":         true,
		"Bump b/scanner, b/sc and b":  false,
		"Bump b/scan/upload and init": false,
	} {
		testkit.Same(t, text, NamesAction(text, "b/scan/init"), want)
	}
}
