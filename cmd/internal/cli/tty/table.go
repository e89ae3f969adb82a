package tty

import (
	"strings"

	"github.com/rivo/uniseg"

	"pullwork/cmd/internal/plain"
)

// Table prints rows in aligned columns. If they are too wide for the terminal,
// the widest columns give way.
func (p *Printer) Table(rows [][]Span) {
	const gap, narrowest = 2, 4
	var widths []int
	for _, row := range rows {
		for column := range row {
			row[column].Text = plain.Line(row[column].Text)
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], uniseg.StringWidth(row[column].Text))
		}
	}
	for p.Width > 0 {
		total := -gap
		widest := 0
		for column, width := range widths {
			total += width + gap
			if width >= widths[widest] {
				widest = column
			}
		}
		if total <= p.Width || widths[widest] <= narrowest {
			break
		}
		widths[widest] -= max(1, min(total-p.Width, widths[widest]-p.Width))
	}
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].Text == "" {
			row = row[:len(row)-1]
		}
		for column := range row {
			row[column].Text = Fit(row[column].Text, widths[column])
			if column < len(row)-1 {
				row[column].Text = Pad(row[column].Text, widths[column]+gap)
			}
		}
		p.Out.Line(row...)
	}
}

// Pad adds spaces until text is width cells wide.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}

// Fit shortens text to width cells, between characters as people see them.
func Fit(text string, width int) string {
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
