package markdown

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// key is a neutral front-matter key.
type key uint8

const (
	keyOther key = iota
	keyID
	keyRef
	keyTitle
	keyStatus
	keyPriority
	keyBlockedBy
	keyBlocks
	keyParent
	keyAssignee
	keyLabels
	keyMilestone
	keyRisk
	keyOrder
	keyBlocked
	keyBaseRef
	keyBaseSHA
	keyPlannedAt
	keyScope
	keyExpected
	// The rest belong to other tools, and are only read where a dialect names them.
	keyBlockReason
	keyClaimedBy
	keyClaimedAt
	keyCount
)

var keyTable = [keyCount]struct {
	name  string
	also  string // other spellings, on every board
	list  bool
	prose bool // "#7" in the value is text, not a comment
}{
	keyID:          {name: "id"},
	keyRef:         {name: "ref"},
	keyTitle:       {name: "title", prose: true},
	keyStatus:      {name: "status", also: "state"},
	keyPriority:    {name: "priority"},
	keyBlockedBy:   {name: "blocked_by", also: "depends_on depends dependencies deps blockers", list: true, prose: true},
	keyBlocks:      {name: "blocks", also: "blocking", list: true, prose: true},
	keyParent:      {name: "parent", also: "parent_id parent_task_id", prose: true},
	keyAssignee:    {name: "assignee", also: "assignees assigned_to", list: true},
	keyLabels:      {name: "labels", also: "label tags tag", list: true},
	keyMilestone:   {name: "milestone"},
	keyRisk:        {name: "risk"},
	keyOrder:       {name: "order", also: "ordinal"},
	keyBlocked:     {name: "blocked", prose: true},
	keyBaseRef:     {name: "planned_base_ref"},
	keyBaseSHA:     {name: "planned_base_sha"},
	keyPlannedAt:   {name: "planned_at"},
	keyScope:       {name: "planning_scope_refs", list: true},
	keyExpected:    {name: "expected_files", list: true},
	keyBlockReason: {name: "block_reason", prose: true},
	keyClaimedBy:   {name: "claimed_by"},
	keyClaimedAt:   {name: "claimed_at"},
}

// Keys returns the neutral front-matter keys.
func Keys() []string { return keyNames(keyBlockReason) }

func keyNames(end key) []string {
	var names []string
	for _, k := range keyTable[keyID:end] {
		names = append(names, k.name)
	}
	return names
}

const (
	statusBacklog      = "backlog"
	statusTodo         = "todo"
	statusReady        = "ready"
	statusInProgress   = "in_progress"
	statusBlocked      = "blocked"
	statusReview       = "review"
	statusVerification = "verification"
	statusDone         = "done"
	statusCancelled    = "cancelled"
	defaultPriority    = 3
)

// statusTable has each neutral status, the words that mean it on any board,
// and the status to write in its place on a board that has no word for it.
var statusTable = [...]struct{ name, also, instead string }{
	{statusBacklog, "draft icebox someday later deferred triage idea", ""},
	{statusTodo, "open notstarted", statusReady},
	{statusReady, "", statusTodo},
	{statusInProgress, "doing wip started", ""},
	{statusBlocked, "onhold waiting", ""},
	{statusReview, "inreview codereview needsreview", ""},
	{statusVerification, "qa testing verify", statusReview},
	{statusDone, "completed complete closed finished resolved", ""},
	{statusCancelled, "canceled wontdo wontfix scrapped superseded abandoned dropped rejected duplicate obsolete archived", statusDone},
}

func isStartable(status string) bool { return status == statusTodo || status == statusReady }
func isInReview(status string) bool  { return status == statusReview || status == statusVerification }
func isFinished(status string) bool  { return status == statusDone || status == statusCancelled }

func statusNames() []string {
	names := make([]string, len(statusTable))
	for i, s := range statusTable {
		names[i] = s.name
	}
	return names
}

// priorityTable has the words for priorities 1 to 5 on any board.
var priorityTable = [...]string{
	"1 p0 critical urgent highest", "2 p1 high", "3 p2 medium normal med", "4 p3 low", "5 p4 lowest deferred",
}

var risks = [...]string{"low", "medium", "high"}

// fold keeps only a word's letters and digits, in lower case, so that
// "To Do", "to-do" and "todo" agree.
func fold(word string) string { return string(appendFolded(nil, word)) }

func appendFolded(buf []byte, word string) []byte {
	for _, r := range word {
		if 'Ａ' <= r && r <= 'ｚ' || '０' <= r && r <= '９' { // as an East Asian keyboard types them
			r += 'A' - 'Ａ'
		}
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			buf = append(buf, byte(r))
		case r == '_' || r == ' ':
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			buf = append(buf, string(unicode.ToLower(r))...)
		}
	}
	if len(buf) == 0 {
		return append(buf, word...) // a status may be just an emoji
	}
	return buf
}

// lookup finds a word in a table of folded words without allocating.
func lookup[T any](table map[string]T, word string) (T, bool) {
	var buf [32]byte
	v, ok := table[string(appendFolded(buf[:0], word))]
	return v, ok
}

// unknownWord names the choices, and the nearest if the word looks like a slip.
func unknownWord(what, word string, choices []string) error {
	word = shorten(word)
	best := ""
	least := max(2, len(word)/3) + 1
	for _, choice := range choices {
		if n := levenshtein.ComputeDistance(fold(word), fold(choice)); n < least && n < len(choice) {
			best = choice
			least = n
		}
	}
	if best != "" {
		return fmt.Errorf("unknown %s %q: did you mean %q?", what, word, best)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, word, strings.Join(slices.Compact(choices), ", "))
}

func shorten(s string) string {
	if len(s) <= 60 {
		return s
	}
	return strings.ToValidUTF8(s[:60], "") + "…"
}

// oneLine makes text safe to show on a line of its own. Line breaks, control
// characters and the marks that reorder text become spaces.
func oneLine(s string) string {
	if strings.ContainsFunc(s, isControl) {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || isControl(r) }), " ")
	}
	return strings.TrimSpace(s)
}

func isControl(r rune) bool {
	return r < ' ' || r >= 0x7f && (r < 0xa0 || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069)
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}
