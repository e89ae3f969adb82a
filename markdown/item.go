package markdown

import (
	"errors"
	"fmt"
	"time"

	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
)

// MaxPageSize is the size in bytes of the largest page that is read.
const MaxPageSize = page.MaxSize

// Item is what a page says, in neutral words.
type Item struct {
	ID    string
	Ref   string // only an explicit, valid `ref` key
	Title string // one line, with no control characters

	// Status is a neutral word, or "" when the page's word is unknown. No
	// status is the one that its folder names, or else "todo". A folder to which
	// the dialect gives a status wins over the page.
	Status     string
	StatusText string // as written
	Priority   int    // 1 (highest) to 5

	// Links are as written, less [[ ]], |alias and #anchor.
	BlockedBy, Blocks []string
	Parent            string
	// MaybeBlockedBy are words from prose about what the work depends on. Each is
	// a blocker if it names an item.
	MaybeBlockedBy []string

	Assignees       []string // empty on boards where an assignee reserves nothing
	Labels          []string
	Milestone, Risk string
	Order           string // sorts bytewise in the board's manual order; "" for none
	Parked          string // the reason in the `blocked` key, or "blocked"

	BaseRef, BaseSHA string
	PlannedAt        time.Time
	Scope, Expected  []string

	// Verify are shell commands that have to pass once the work is merged, each exactly as written.
	Verify []string

	Archived bool // in an archive folder: a live page with the same id wins

	// Declared is set if the front matter has a status or an id, which makes an item of
	// a page that would be a note.
	Declared bool
	// Wave is the place of one of GSD's plans in its phase. See [OrderPhases].
	Wave int
	// FailedCheck is set for one of GSD's summaries that says `Self-Check: FAILED`.
	FailedCheck bool

	// LeftOut says why the file is no item, such as "a template". It is "" for an item.
	// The words are for people, and may change.
	LeftOut string

	// The claim of the board's own tool.
	ClaimedBy    string
	ClaimedUntil time.Time

	Other []Field // the remaining keys, less dates and long text
}

// Field is a front-matter key, in lower case, with its value or list of values.
type Field struct {
	Key    string
	Values []string
}

// Problem says why a page cannot be read, and what to do about it.
type Problem struct {
	Line    int // counted from 1
	Message string
}

func (p *Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// asProblem gives an internal fault its public type.
func asProblem(err error) error {
	if e, ok := errors.AsType[*source.Error](err); ok {
		return &Problem{e.Line, e.Message}
	}
	return err
}
