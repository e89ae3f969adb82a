// Package tty prints for people: it colours, wraps and aligns text to fit the
// terminal, and keeps the control characters in anybody's text from reaching it.
package tty

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// A Printer collects the text of one answer, until Flush.
type Printer struct {
	Out, Err Stream
	// Width is zero when the output is not a terminal and COLUMNS is unset.
	Width int
	// Root is the worktree and Now the moment that the answer is about, if it has them.
	Root string
	Now  time.Time
}

// NewPrinter returns a Printer that suits the two streams and the environment.
func NewPrinter(stdout, stderr io.Writer) *Printer {
	colours := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	width, outIsTerminal := widthOf(stdout)
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		width = columns
	}
	return &Printer{
		Out:   Stream{to: stdout, Colour: colours && outIsTerminal},
		Err:   Stream{to: stderr, Colour: colours && IsTerminal(stderr)},
		Width: width,
	}
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	_, ok := widthOf(w)
	return ok
}

func widthOf(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

// Flush writes what has been collected.
func (p *Printer) Flush() error {
	_, outErr := p.Out.WriteTo(p.Out.to)
	_, errErr := p.Err.WriteTo(p.Err.to)
	return errors.Join(outErr, errErr)
}

// Say prints a sentence, wrapped to the terminal.
func (p *Printer) Say(text string) { p.Hanging(Span{}, text) }

// Field prints an indented, labelled value. An empty value prints nothing.
func (p *Printer) Field(label, value string) {
	if value != "" {
		p.Hanging(Dim("  "+Pad(label, FieldIndent-3)+" "), value)
	}
}

// FieldIndent is the column of a field's value.
const FieldIndent = 12

// Paragraph is Field for a text whose lines are kept.
func (p *Printer) Paragraph(label, text string) {
	for line := range strings.Lines(text) {
		p.Field(label, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		label = ""
	}
}

// Next prints the command to run next. It is never wrapped, so it can be copied.
func (p *Printer) Next(command string) { p.Out.Line(Bold("Next: "), Plain(command)) }

// Remark prints an error, a warning or a hint.
func (p *Printer) Remark(style Style, kind, text string) {
	p.Err.Line(style(kind+": "), Plain(text))
}

// Warn prints each warning as a remark.
func (p *Printer) Warn(warnings api.Warnings) {
	for _, warning := range warnings {
		p.Remark(Yellow, "warning", warning.Message)
	}
}

// Hanging prints text after lead, and its further lines indented as far.
func (p *Printer) Hanging(lead Span, text string) {
	indent := uniseg.StringWidth(lead.Text)
	line := ""
	for word := range strings.SplitSeq(plain.Line(text), " ") {
		if line != "" && p.Width > 0 && indent+uniseg.StringWidth(line+" "+word) > p.Width {
			p.Out.Line(lead, Plain(line))
			lead = Plain(strings.Repeat(" ", indent))
			line = ""
		}
		if line != "" {
			line += " "
		}
		line += word
	}
	p.Out.Line(lead, Plain(line))
}

// ShortPath shortens an absolute path to one from the current folder, if that is shorter.
func ShortPath(absolute string) string {
	if here, err := os.Getwd(); err == nil {
		if resolved, err := filepath.EvalSymlinks(here); err == nil {
			here = resolved
		}
		if relative, err := filepath.Rel(here, absolute); err == nil && len(relative) < len(absolute) {
			return relative
		}
	}
	return absolute
}
