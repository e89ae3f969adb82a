package notes

import (
	"testing"
	"time"
)

func TestFormatEscapesWhatWouldStartABlock(t *testing.T) {
	s := Section{Lead: "- {at} {actor}: "}
	noon := time.Date(2026, time.October, 19, 12, 0, 0, 0, time.UTC)
	got := s.Format(noon, "a\nb", "# one\n\n# two\n1. <!-- three")
	if want := "- 2026-10-19T12:00:00Z a b: # one\n  \\# two\n  1\\. <\\!-- three\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := s.Format(noon, "a", " \n"); got != "" {
		t.Errorf("a blank note is %q", got)
	}
}

func TestNotesReadBackInOrder(t *testing.T) {
	for _, s := range []Section{{Heading: "Log"}, {Heading: "Log", Marked: true}} {
		for _, body := range []string{"", "# Log\n", "```\nopen\n", "# T\n## Log\n\n## Next\ntext\n"} {
			for _, note := range []string{"- a\n", "- b\n"} {
				offset, addition := s.Place(body, note)
				body = body[:offset] + addition + body[offset:]
			}
			if got := s.Read(body); got != "- a\n- b" {
				t.Errorf("%+v reads %q in %q", s, got, body)
			}
		}
	}
}
