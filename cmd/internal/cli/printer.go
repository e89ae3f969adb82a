package cli

import (
	"bytes"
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
	"pullwork/cmd/internal/work/workspace"
)

// A style is the parameter of a terminal's colour sequence.
type style string

const (
	normal style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// A span is text in one style. The text may be anybody's.
type span struct {
	style style
	text  string
}

// A printer collects text for people, and fits it to the terminal.
type printer struct {
	out, err stream
	// width is zero when the output is not a terminal and COLUMNS is unset.
	width int
	root  string
	now   time.Time
}

type stream struct {
	bytes.Buffer
	to     io.Writer
	colour bool
}

// printer starts the output about an answer. ws may be nil.
func (a *app) printer(ws *workspace.Workspace) *printer {
	p := &printer{out: stream{to: a.stdout}, err: stream{to: a.stderr}}
	colours := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	width, outIsTerminal := terminalWidth(a.stdout)
	_, errIsTerminal := terminalWidth(a.stderr)
	p.width = width
	p.out.colour = colours && outIsTerminal
	p.err.colour = colours && errIsTerminal
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		p.width = columns
	}
	if ws != nil {
		p.root = ws.Root()
		p.now = ws.Now()
	}
	return p
}

func terminalWidth(w io.Writer) (int, bool) {
	file, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

func (p *printer) flush() error {
	_, outErr := p.out.WriteTo(p.out.to)
	_, errErr := p.err.WriteTo(p.err.to)
	return errors.Join(outErr, errErr)
}

func (s *stream) line(spans ...span) {
	for _, part := range spans {
		if text := plain.Line(part.text); s.colour && part.style != normal && text != "" {
			s.WriteString("\x1b[" + string(part.style) + "m" + text + "\x1b[0m")
		} else {
			s.WriteString(text)
		}
	}
	s.WriteByte('\n')
}

// say prints a sentence, wrapped to the terminal.
func (p *printer) say(text string) { p.hanging(&p.out, span{}, text) }

// field prints an indented, labelled value. An empty value prints nothing.
func (p *printer) field(label, value string) {
	if value != "" {
		p.hanging(&p.out, span{dim, "  " + pad(label, fieldIndent-3) + " "}, value)
	}
}

// fieldIndent is the column of a field's value.
const fieldIndent = 12

// paragraph is field for a text whose lines are kept.
func (p *printer) paragraph(label, text string) {
	for line := range strings.Lines(text) {
		p.field(label, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		label = ""
	}
}

// next prints the command to run next. It is never wrapped, so it can be copied.
func (p *printer) next(command string) { p.out.line(span{bold, "Next: "}, span{text: command}) }

// remark prints an error, a warning or a hint.
func (p *printer) remark(s style, kind, text string) {
	p.err.line(span{s, kind + ": "}, span{text: text})
}

func (p *printer) warn(warnings api.Warnings) {
	for _, warning := range warnings {
		p.remark(yellow, "warning", warning.Message)
	}
}

// hanging prints text after lead, and its further lines indented as far.
func (p *printer) hanging(to *stream, lead span, text string) {
	indent := uniseg.StringWidth(lead.text)
	line := ""
	for word := range strings.SplitSeq(plain.Line(text), " ") {
		if line != "" && p.width > 0 && indent+uniseg.StringWidth(line+" "+word) > p.width {
			to.line(lead, span{text: line})
			lead = span{text: strings.Repeat(" ", indent)}
			line = ""
		}
		if line != "" {
			line += " "
		}
		line += word
	}
	to.line(lead, span{text: line})
}

// table prints rows in aligned columns. If they are too wide for the terminal,
// the widest columns give way.
func (p *printer) table(rows [][]span) {
	const gap, narrowest = 2, 4
	var widths []int
	for _, row := range rows {
		for column := range row {
			row[column].text = plain.Line(row[column].text)
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], uniseg.StringWidth(row[column].text))
		}
	}
	for p.width > 0 {
		total := -gap
		widest := 0
		for column, width := range widths {
			total += width + gap
			if width >= widths[widest] {
				widest = column
			}
		}
		if total <= p.width || widths[widest] <= narrowest {
			break
		}
		widths[widest] -= max(1, min(total-p.width, widths[widest]-p.width))
	}
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].text == "" {
			row = row[:len(row)-1]
		}
		for column := range row {
			row[column].text = fit(row[column].text, widths[column])
			if column < len(row)-1 {
				row[column].text = pad(row[column].text, widths[column]+gap)
			}
		}
		p.out.line(row...)
	}
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}

// fit shortens text to width cells, between characters as people see them.
func fit(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	kept := 0
	used := 1
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		used += characters.Width()
		if used > width {
			break
		}
		_, kept = characters.Positions()
	}
	return text[:kept] + "…"
}

// path shortens an absolute path to one from the current folder, if that is shorter.
func (p *printer) path(absolute string) string {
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
