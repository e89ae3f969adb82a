package neutral

import (
	"math"
	"strconv"
	"strings"

	"pullwork/markdown/internal/wording"
)

// The statuses.
const (
	Backlog      = "backlog"
	Todo         = "todo"
	Ready        = "ready"
	InProgress   = "in_progress"
	Blocked      = "blocked"
	Review       = "review"
	Verification = "verification"
	Done         = "done"
	Cancelled    = "cancelled"
)

// Statuses has each neutral status, the words that mean it on any board,
// and the status to write in its place on a board that has no word for it.
var Statuses = [...]struct{ Name, Also, Instead string }{
	{Backlog, "draft icebox someday later deferred triage idea", ""},
	{Todo, "open notstarted", Ready},
	{Ready, "", Todo},
	{InProgress, "doing wip started", ""},
	{Blocked, "onhold waiting", ""},
	{Review, "inreview codereview needsreview", ""},
	{Verification, "qa testing verify", Review},
	{Done, "completed complete closed finished resolved", ""},
	{Cancelled, "canceled wontdo wontfix scrapped superseded abandoned dropped rejected duplicate obsolete archived", Done},
}

// IsStartable reports whether work with this status waits to be begun.
func IsStartable(status string) bool { return status == Todo || status == Ready }

// IsInReview reports whether the work is written, and someone has yet to accept it.
func IsInReview(status string) bool { return status == Review || status == Verification }

// IsFinished reports whether the work is done or cancelled.
func IsFinished(status string) bool { return status == Done || status == Cancelled }

// StatusNames returns the statuses in the order in which work passes them.
func StatusNames() []string {
	names := make([]string, len(Statuses))
	for i, s := range Statuses {
		names[i] = s.Name
	}
	return names
}

// DefaultPriority is that of a page which states none.
const DefaultPriority = 3

// Priorities has the words for priorities 1 to 5 on any board.
var Priorities = [...]string{
	"1 p0 critical urgent highest", "2 p1 high", "3 p2 medium normal med", "4 p3 low", "5 p4 lowest deferred",
}

// Risks are the values of the key risk.
var Risks = [...]string{"low", "medium", "high"}

// ParkedReason returns why the value of the key blocked parks an item: "blocked" if it
// only says yes, and "" if it says no.
func ParkedReason(value string) string {
	word, _, _ := strings.Cut(value, " #")
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "false", "no", "n", "off", "0", "none":
		return ""
	case "true", "yes", "y", "on", "1":
		return "blocked"
	}
	return wording.OneLine(value)
}

// OrderKey encodes a number so that it sorts bytewise, and before any text.
func OrderKey(value string) string {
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
