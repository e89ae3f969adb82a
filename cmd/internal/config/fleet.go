package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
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

// A Deadline is when a run starts its last attempt: a time of day, or a while after its start. The zero value is none.
type Deadline struct {
	After time.Duration
	// Hour and Minute count if AtClock is set.
	AtClock      bool
	Hour, Minute int
}

// ParseDeadline reads a time of day, such as 07:00 or 7am, or a duration. It is zero for "off".
func ParseDeadline(text string) (Deadline, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if IsOff(text) {
		return Deadline{}, nil
	}
	for _, layout := range []string{"15:04", "3:04pm", "3pm"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return Deadline{AtClock: true, Hour: clock.Hour(), Minute: clock.Minute()}, nil
		}
	}
	after, err := ParseDuration(text)
	if err != nil || after <= 0 {
		return Deadline{}, errors.New("write a time of day such as 07:00, a duration such as 8h, or off")
	}
	return Deadline{After: after}, nil
}

// From returns the deadline of a run that begins at a time, or zero. A time of day is the next one, in that time's zone.
func (d Deadline) From(start time.Time) time.Time {
	if d == (Deadline{}) {
		return time.Time{}
	}
	if !d.AtClock {
		return start.Add(d.After)
	}
	year, month, day := start.Date()
	at := time.Date(year, month, day, d.Hour, d.Minute, 0, 0, start.Location())
	if at.After(start) {
		return at
	}
	return time.Date(year, month, day+1, d.Hour, d.Minute, 0, 0, start.Location())
}

// longestModel is far beyond the name of any model.
const longestModel = 200

// CheckModel refuses what cannot be a model's name, such as a text that a client would take for a flag.
func CheckModel(name string) error {
	isOdd := func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }
	if name == "" || name[0] == '-' || len(name) > longestModel || strings.ContainsFunc(name, isOdd) {
		return errors.New("write a model's name as its client does: one word that does not start with -")
	}
	return nil
}

// ParseModels reads a ladder. For "off" it is empty, and not nil.
func ParseModels(names []string) ([]string, error) {
	if len(names) == 1 && IsOff(names[0]) {
		return []string{}, nil
	}
	return names, CheckModels(names)
}

// CheckModels refuses a ladder with a name that cannot be a model's, or with one name twice.
func CheckModels(names []string) error {
	for at, name := range names {
		if err := CheckModel(name); err != nil {
			return err
		}
		if slices.Contains(names[:at], name) {
			return errors.New("name each model once, the lowest first")
		}
	}
	return nil
}

func models(to *[]string) setter {
	return func(e entry) *Error {
		if fault := list(to)(e); fault != nil {
			return fault
		}
		ladder, err := ParseModels(*to)
		if err != nil {
			return e.fault(fmt.Sprintf("cannot be %q", strings.Join(*to, ", ")), err.Error())
		}
		*to = ladder
		return nil
	}
}
