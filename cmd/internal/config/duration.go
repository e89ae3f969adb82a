package config

import (
	"fmt"
	"math"
	"strings"
	"time"
)

const day = 24 * time.Hour

// ParseDuration reads Go's duration syntax with days in front ("7d", "1d12h"),
// in any letter case. A number with no unit is refused, except 0.
func ParseDuration(s string) (time.Duration, error) {
	bad := fmt.Errorf("%q is not a duration such as 90s, 45m, 1h30m or 7d", s)
	text := strings.ToLower(strings.TrimSpace(s))
	days, rest, found := strings.Cut(text, "d")
	if !found {
		d, err := time.ParseDuration(text)
		if err != nil {
			return 0, bad
		}
		return d, nil
	}

	days, negative := strings.CutPrefix(days, "-")
	// Reading the days as hours reuses Go's rules for fractions and overflow.
	hours, err := time.ParseDuration(days + "h")
	if err != nil || strings.Trim(days, "0123456789.") != "" || strings.ContainsAny(rest, "+-") {
		return 0, bad
	}
	var tail time.Duration
	if rest != "" {
		tail, err = time.ParseDuration(rest)
		if err != nil {
			return 0, bad
		}
	}
	if hours > (math.MaxInt64-tail)/24 {
		return 0, bad
	}
	if negative {
		return -(hours*24 + tail), nil
	}
	return hours*24 + tail, nil
}
