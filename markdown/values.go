package markdown

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pullwork/markdown/internal/wording"
)

func parkedReason(value string) string {
	word, _, _ := strings.Cut(value, " #")
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "false", "no", "n", "off", "0", "none":
		return ""
	case "true", "yes", "y", "on", "1":
		return "blocked"
	}
	return wording.OneLine(value)
}

// orderKey encodes a number so that it sorts bytewise, and before any text.
func (d *Dialect) orderKey(value string) string {
	if d.spec.TextOrder {
		return value
	}
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(n) {
		return "~" + value
	}
	bits := math.Float64bits(n) | 1<<63
	if n < 0 {
		bits = ^bits
	}
	digits := strconv.FormatUint(bits, 16)
	return "0000000000000000"[len(digits):] + digits
}

func unknownPriority(word string) error {
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		return fmt.Errorf("unknown priority %q: use 1 (highest) to 5", wording.Shorten(word))
	}
	return wording.Unknown("priority", word, []string{"1", "2", "3", "4", "5", "critical", "high", "medium", "low"})
}
