package prose

import (
	"strings"

	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/wording"
)

const (
	blanks   = " \t\u00a0"
	emphasis = blanks + "*_`"
)

func isRule(line string) bool {
	return len(line) >= 3 && (strings.Trim(line, "-") == "" || strings.Trim(line, "=") == "")
}

func isBold(s string) bool { return strings.HasPrefix(s, "**") || strings.HasPrefix(s, "__") }

func cells(row source.Excerpt) []source.Excerpt {
	var found []source.Excerpt
	row = row.Trim(blanks + "|")
	for {
		i := strings.IndexByte(row.Text, '|')
		if i < 0 {
			return append(found, row.Trim(blanks))
		}
		found = append(found, row.Cut(0, i).Trim(blanks))
		row = row.Cut(i+1, len(row.Text))
	}
}

func withoutBox(line source.Excerpt) source.Excerpt {
	for _, box := range [...]string{"[ ] ", "[x] ", "[X] "} {
		if strings.HasPrefix(line.Text, box) {
			return line.Cut(len(box), len(line.Text))
		}
	}
	return line
}

func withoutBullet(line source.Excerpt) source.Excerpt {
	marker := line.Text[:max(strings.IndexAny(line.Text, blanks), 0)]
	if isBullet(marker) {
		return line.Cut(len(marker), len(line.Text)).Trim(blanks)
	}
	return line
}

// isBullet also accepts the number of an item, as in "1." and "2)".
func isBullet(marker string) bool {
	switch marker {
	case "-", "*", "+", "•":
		return true
	}
	return wording.IsDigits(strings.TrimRight(marker, ".)")) && !wording.IsDigits(marker)
}
