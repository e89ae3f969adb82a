package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// UsualFollowUps is the default of follow_ups.
const UsualFollowUps = 5

// Fleet is what bounds and steers a run. Each field but Allow and SandboxWritable has a flag of the same name.
type Fleet struct {
	// MaxCost, in dollars, and MaxTokens are off at zero.
	MaxCost   float64
	MaxTokens int64
	Until     Deadline
	// FollowUps is how many of the items that its own agents filed a run may start.
	FollowUps int
	// Models are the ladder, the lowest first. They are nil unless the user has chosen, even if that is none.
	Models []string
	// Notify is a shell line.
	Notify  string
	Sandbox bool
	// SandboxWritable are more paths that the sandbox lets commands write to. A relative one starts at the main worktree.
	SandboxWritable []string
	// Allow are more commands that a client may run, each with any further arguments.
	Allow []string
}

// Within returns the settings with each bound that other has and that is tighter.
func (f Fleet) Within(other Fleet) Fleet {
	f.MaxCost = min(cmp.Or(f.MaxCost, other.MaxCost), cmp.Or(other.MaxCost, f.MaxCost))
	f.MaxTokens = min(cmp.Or(f.MaxTokens, other.MaxTokens), cmp.Or(other.MaxTokens, f.MaxTokens))
	f.Until = cmp.Or(f.Until, other.Until)
	f.FollowUps = min(f.FollowUps, other.FollowUps)
	f.Sandbox = f.Sandbox || other.Sandbox
	return f
}

// parsed makes a setter from a reader whose error says how to write the value.
func parsed[T any](to *T, parse func(string) (T, error)) setter {
	return scalar(func(e entry, text string) *Error {
		value, err := parse(text)
		if err != nil {
			return e.fault(fmt.Sprintf("cannot be %q", text), err.Error())
		}
		*to = value
		return nil
	})
}

// IsOff reports whether a limit's text says that there is none. Zero does not, since it may as well mean "spend nothing".
func IsOff(text string) bool {
	return strings.EqualFold(text, "off") || strings.EqualFold(text, "none")
}

// ParseCost reads an amount of dollars, such as 20 or $7.50. It is zero for "off".
func ParseCost(text string) (float64, error) {
	text = strings.TrimSpace(text)
	if IsOff(text) {
		return 0, nil
	}
	cost, ok := positiveDecimal(strings.TrimPrefix(text, "$"))
	if !ok {
		return 0, errors.New("write an amount of dollars above zero, such as 20 or 7.50, or off")
	}
	return cost, nil
}

// ParseTokens reads a number of tokens, such as 250000, 500k or 1.5M. It is zero for "off".
func ParseTokens(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if IsOff(text) {
		return 0, nil
	}
	unit := 1.0
	for at, suffix := range []string{"k", "m", "b"} {
		if number, found := strings.CutSuffix(text, suffix); found {
			text = number
			unit = math.Pow(1000, float64(at+1))
			break
		}
	}
	count, ok := positiveDecimal(text)
	count = math.Round(count * unit)
	isFraction := unit == 1 && strings.Contains(text, ".")
	if !ok || isFraction || count < 1 || count > largestLimit {
		return 0, errors.New("write a number of tokens above zero, such as 250000, 500k or 20M, or off")
	}
	return int64(count), nil
}

// largestLimit keeps a limit exact as a number in JSON.
const largestLimit = 1e15

// positiveDecimal reads digits with at most one point.
func positiveDecimal(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	isPlain := err == nil && strings.Trim(text, "0123456789.") == ""
	return number, isPlain && number > 0 && number <= largestLimit
}
