package outline

import (
	"slices"
	"testing"
)

func TestOnlyAMatchingMarkerClosesAFence(t *testing.T) {
	const text = "a\n````md\n```\n~~~~\n````\nb\n``` `c`\n    ```\n~~~\nopen\n"
	var lines []string
	for _, line := range OutsideFences(text, 0) {
		lines = append(lines, line)
	}
	if want := []string{"a", "b", "``` `c`", "    ```"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
	if got := CloseFence(text); got != "~~~\n" {
		t.Errorf("the open fence is closed with %q", got)
	}
}

func TestFirstHeadingSpansItsText(t *testing.T) {
	for body, want := range map[string]string{
		"\n#  One \r\n":       "One",
		"text\n\n## Two ##\n": "Two",
		"Three\n===\n":        "Three",
		"# Notes\n":           "Notes",
		"## Notes\n# Later\n": "",
		"## Status: done\n":   "",
		"> # Quoted\n":        "",
	} {
		h := FirstHeading(body)
		if h.Text != want || body[h.Start:h.End] != want {
			t.Errorf("%q: got %+v, want %q", body, h, want)
		}
	}
}
