package tty

import (
	"bytes"
	"io"

	"pullwork/cmd/internal/plain"
)

// A Span is text in one style. The text may be anybody's.
type Span struct {
	Text string
	// code is the parameter of the terminal's colour sequence, or "" for plain text.
	code string
}

// A Style is one of the functions that make a Span.
type Style func(text string) Span

// Plain is for most text.
func Plain(text string) Span { return Span{Text: text} }

// Bold is for the answer.
func Bold(text string) Span { return Span{text, "1"} }

// Dim is for labels and details.
func Dim(text string) Span { return Span{text, "2"} }

// Red is for errors.
func Red(text string) Span { return Span{text, "31"} }

// Green is for what is ready or went well.
func Green(text string) Span { return Span{text, "32"} }

// Yellow is for what may need a look.
func Yellow(text string) Span { return Span{text, "33"} }

// A Stream collects what goes to standard output or to standard error. What is
// written straight to its buffer is not made safe.
type Stream struct {
	bytes.Buffer
	Colour bool
	to     io.Writer
}

// Line prints spans as one line, without any control character that they hold.
func (s *Stream) Line(spans ...Span) {
	for _, part := range spans {
		text := plain.Line(part.Text)
		if s.Colour && part.code != "" && text != "" {
			text = "\x1b[" + part.code + "m" + text + "\x1b[0m"
		}
		s.WriteString(text)
	}
	s.WriteByte('\n')
}
