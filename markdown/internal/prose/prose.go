// Package prose reads and changes the statuses, priorities and blockers that a page
// states in its text, as in "**Status:** Done", and those that an index gives other pages.
package prose

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
)

// MergedFrom starts the heading under which another page was merged into this one.
// A status or a priority below it is the other page's.
const MergedFrom = "Merged from "

// A Reader knows the words of one board.
type Reader struct {
	keys       *vocabulary.Keys
	statuses   *vocabulary.Statuses
	priorities *vocabulary.Priorities
	// bodiesCount is false on the board of another tool, which reads only front matter.
	bodiesCount bool
}

// NewReader returns a Reader. Unless bodiesCount, it finds no statement in any page.
func NewReader(keys *vocabulary.Keys, statuses *vocabulary.Statuses, priorities *vocabulary.Priorities, bodiesCount bool) *Reader {
	return &Reader{keys: keys, statuses: statuses, priorities: priorities, bodiesCount: bodiesCount}
}

// Statements are what one body says about its keys, in order.
type Statements []statement

// A statement is a label, and the status, priority or list of links that it gives.
type statement struct {
	key neutral.Key
	// values are what follows the label or, with below set, the lines under it.
	values []source.Excerpt
	below  bool
	about  subject
	// loose is set where a list may name libraries and the like beside items.
	loose bool
}

// subject says what a section of the body is about.
type subject uint8

const (
	aboutPage    subject = iota // the text under the title, or a section of facts
	aboutTopic                  // any other section, which may be about either
	aboutPart                   // "Phase 2", or a subsection
	aboutNothing                // notes and criteria, whose text anybody may have written
)

// Scan returns the statements in a page's body, outside its code and comments.
func (r *Reader) Scan(p *page.Page) Statements {
	if !r.bodiesCount {
		return nil
	}
	s := scanner{reader: r, text: p.Text}
	inComment := false
	for start, text := range outline.OutsideFences(p.Text, p.Body) {
		inComment = inComment || strings.HasPrefix(strings.TrimLeft(text, blanks), "<!--")
		if inComment {
			inComment = !strings.Contains(text, "-->")
		} else if text != "" {
			s.line(source.Excerpt{Text: text, At: start})
		}
	}
	return s.found
}

// MayState reports whether a body could state links or, if one is wanted, a priority.
// It spares most pages the scan: every such label has one of a few runs of letters,
// unless config names the key.
func (r *Reader) MayState(body string, wantsPriority bool) bool {
	if !r.bodiesCount {
		return false
	}
	for _, k := range [...]neutral.Key{neutral.KeyPriority, neutral.KeyBlockedBy, neutral.KeyBlocks} {
		if r.keys.Own(k) != nil {
			return true
		}
	}
	for _, letters := range [...]string{"lock", "LOCK", "pend", "PEND", "eps", "EPS", "qui", "QUI", "ngig", "NGIG", "ależ", "ALEŻ", "ависим", "АВИСИМ", "依", "의존"} {
		if strings.Contains(body, letters) {
			return true
		}
	}
	return wantsPriority && (strings.Contains(body, "rior") || strings.Contains(body, "RIOR"))
}

// of returns the statements of a key that are about the page as a whole. One
// in a section on some topic counts if there is no better.
func (all Statements) of(k neutral.Key) Statements {
	var found Statements
	for _, b := range all {
		if b.key == k && len(b.values) > 0 {
			found = append(found, b)
		}
	}
	if !k.IsList() && slices.ContainsFunc(found, func(b statement) bool { return b.about == aboutPage }) {
		return slices.DeleteFunc(found, func(b statement) bool { return b.about != aboutPage })
	}
	return found
}
