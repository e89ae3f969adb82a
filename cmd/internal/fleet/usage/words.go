package usage

import (
	"fmt"
	"strconv"
)

// Dollars words a cost, and never shows it as nothing.
func Dollars(cost float64) string { return fmt.Sprintf("$%.2f", max(cost, 0.01)) }

// TokenCount words a number of tokens.
func TokenCount(n int64) string {
	switch {
	case n < 10_000:
		return strconv.FormatInt(n, 10)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}
