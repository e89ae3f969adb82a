package tty

import (
	"strings"
	"testing"
)

func TestFieldsWrapUnderTheirValue(t *testing.T) {
	p := &Printer{Width: 24}
	p.Field("why", "it is the oldest ready item")
	p.Field("plan", "")
	p.Paragraph("note", "one\r\ntwo\n")
	p.Next("git pull-work done a-rather-long-id")
	const want = `  why       it is the
            oldest ready
            item
  note      one
            two
Next: git pull-work done a-rather-long-id
`
	if got := p.Out.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheWidestColumnGivesWay(t *testing.T) {
	for width, want := range map[int]string{
		0:  "a     a long title  ready\n日本  short\n",
		20: "a     a long…  ready\n日本  short\n",
	} {
		p := &Printer{Width: width}
		p.Table([][]Span{{Bold("a"), Plain("a long title"), Green("ready")}, {Bold("日本"), Plain("short"), {}}})
		if got := p.Out.String(); got != want {
			t.Errorf("width %d: got\n%swant\n%s", width, got, want)
		}
	}
}

func TestFitKeepsCharactersWhole(t *testing.T) {
	for text, want := range map[string]string{"abcd": "abcd", "日本語": "日…", "abe\u0301cd": "abe\u0301…"} {
		if got := Fit(text, 4); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOnlyStylesReachTheTerminal(t *testing.T) {
	s := Stream{Colour: true}
	s.Line(Red("a"), Dim(""), Plain("\x1b[2Jb\nc"))
	rest, coloured := strings.CutPrefix(s.String(), "\x1b[31ma\x1b[0m")
	if !coloured || strings.ContainsAny(strings.TrimSuffix(rest, "\n"), "\x1b\n") {
		t.Errorf("got %q", s.String())
	}
}

func TestAPipeGetsNoColourAndTheWidthOfCOLUMNS(t *testing.T) {
	t.Setenv("COLUMNS", "7")
	var stdout, stderr strings.Builder
	p := NewPrinter(&stdout, &stderr)
	p.Say("one two three")
	p.Remark(Red, "error", "never wrapped")
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	if stdout.String() != "one two\nthree\n" || stderr.String() != "error: never wrapped\n" {
		t.Errorf("got %q and %q", stdout.String(), stderr.String())
	}
}

func TestJSONEscapesWhatATerminalObeys(t *testing.T) {
	var out strings.Builder
	if err := WriteJSON(&out, "<é>\x1b\x7f\u009b£"); err != nil {
		t.Fatal(err)
	}
	if want := `"<é>\u001b\u007f\u009b£"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
