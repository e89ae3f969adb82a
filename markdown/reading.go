package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/date"
	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
	"pullwork/selection"
)

// reading gathers an Item from entries.
type reading struct {
	d           *Dialect
	item        Item
	blockReason string
	claimedAt   time.Time
	// has is set for the keys that the front matter or the comment gives a value.
	has [neutral.KeyCount]bool
}

// block reads every entry, and returns the first fault.
func (r *reading) block(b *front.Block) error {
	var fault error
	var seen [neutral.KeyCount]*front.Entry
	names := map[string]*front.Entry{} // of all but the first spelling of a neutral key
	for i := range b.Entries {
		e := &b.Entries[i]
		k := r.d.keys.Of(e.Key)
		earlier := seen[k]
		r.has[k] = r.has[k] || e.HasValue()
		var err error
		switch {
		case k == neutral.KeyOther:
			r.other(e)
		case k == neutral.KeyVerify:
			r.verify(e)
		case earlier == nil:
			seen[k] = e
			err = r.entry(b, k, e, false)
		case wording.Fold(earlier.Key) == wording.Fold(e.Key):
			err = givenTwice(earlier, e)
		case k.IsList():
			err = r.entry(b, k, e, true)
		case k == neutral.KeyStatus && r.d.spec.Cards:
			// KiwiFS moves a card by its state, and may leave its status behind.
			if wording.Fold(e.Key) == "state" || !earlier.HasValue() {
				err = r.entry(b, k, e, false)
			}
		case !r.agree(k, earlier, e):
			err = givenTwice(earlier, e)
		}
		if seen[k] != e {
			if first := names[e.Key]; first != nil {
				err = givenTwice(first, e)
			}
			names[e.Key] = e
		}
		if err != nil && fault == nil {
			fault = source.Errorf(e.Line, "%v", err)
		}
	}
	return fault
}

// agree reports whether two spellings of a key say the same.
func (r *reading) agree(k neutral.Key, a, b *front.Entry) bool {
	return slices.EqualFunc(a.Values, b.Values, func(x, y front.Value) bool {
		sx, ok := r.d.Status(x.Text)
		sy, _ := r.d.Status(y.Text)
		sameStatus := k == neutral.KeyStatus && ok && sx == sy
		return x.Text == y.Text || sameStatus
	})
}

func givenTwice(first, second *front.Entry) error {
	if first.Key != second.Key {
		return fmt.Errorf("the key %q is given twice: line %d has it as %q; keep one", second.Key, first.Line, first.Key)
	}
	return fmt.Errorf("the key %q is given twice, first on line %d; keep one", second.Key, first.Line)
}

func (r *reading) entry(b *front.Block, k neutral.Key, e *front.Entry, merge bool) error {
	if e.Kind == front.Nested && k != neutral.KeyTitle {
		return fmt.Errorf("%q holds nested keys or lists; give it plain values, in quotes if they have a colon", e.Key)
	}
	if k.IsList() {
		values := e.List()
		if k == neutral.KeyScope || k == neutral.KeyExpected {
			if err := selection.CheckGlobs(values); err != nil {
				return fmt.Errorf("%q %w", e.Key, err)
			}
		}
		r.list(k, values, merge)
		return nil
	}
	switch {
	case k == neutral.KeyTitle && (e.Kind == front.FlowList || e.Kind == front.Nested): // title: [WIP]
		return r.scalar(k, b.Text[e.From:e.To])
	case len(e.Values) == 0:
		return nil
	case len(e.Values) == 1:
		return r.scalar(k, strings.TrimSpace(e.Values[0].Text))
	case k == neutral.KeyBlocked:
		return r.scalar(k, strings.Join(e.List(), ", "))
	}
	return fmt.Errorf("%q has %d values; keep one", e.Key, len(e.Values))
}

func (r *reading) list(k neutral.Key, values []string, merge bool) {
	var field *[]string
	switch k {
	case neutral.KeyBlockedBy:
		field = &r.item.BlockedBy
		values = link.Targets(values)
	case neutral.KeyBlocks:
		field = &r.item.Blocks
		values = link.Targets(values)
	case neutral.KeyAssignee:
		field = &r.item.Assignees
	case neutral.KeyLabels:
		field = &r.item.Labels
	case neutral.KeyScope:
		field = &r.item.Scope
	default:
		field = &r.item.Expected
	}
	if merge {
		values = append(*field, values...)
	}
	*field = values
}

func (r *reading) scalar(k neutral.Key, value string) (err error) {
	if value == "" {
		return nil
	}
	switch it := &r.item; k {
	case neutral.KeyID:
		it.ID = value
	case neutral.KeyRef:
		if link.IsRef(value) {
			it.Ref = value
		}
	case neutral.KeyTitle:
		it.Title = wording.OneLine(value)
	case neutral.KeyStatus:
		it.StatusText = value
		it.Status = r.d.statuses.OnPage(value)
	case neutral.KeyPriority:
		if rank, ok := r.d.priorities.OnPage(value); ok {
			it.Priority = rank
		} else if r.d.spec.Cards && value == "0" {
			it.Priority = 1
			it.Order = cmp.Or(it.Order, r.orderKey("-Inf"))
		} else if r.d.spec.NeutralWords {
			err = vocabulary.UnknownPriority(value)
		}
	case neutral.KeyParent:
		it.Parent = link.Target(value)
	case neutral.KeyMilestone:
		it.Milestone = value
	case neutral.KeyRisk:
		it.Risk = strings.ToLower(value)
	case neutral.KeyOrder:
		it.Order = r.orderKey(value)
	case neutral.KeyBlocked:
		it.Parked = neutral.ParkedReason(value)
	case neutral.KeyBaseRef:
		it.BaseRef = value
	case neutral.KeyBaseSHA:
		it.BaseSHA = value
	case neutral.KeyPlannedAt:
		it.PlannedAt, err = date.Parse(value)
	case neutral.KeyBlockReason:
		r.blockReason = wording.OneLine(value)
	case neutral.KeyClaimedBy:
		it.ClaimedBy = value
	case neutral.KeyClaimedAt:
		r.claimedAt, err = date.Parse(value)
	}
	return err
}

// body reads from a page's text the keys that its front matter lacks.
func (r *reading) body(p *page.Page) {
	reader := r.d.prose
	if r.has[neutral.KeyStatus] && !reader.MayState(p.Text[p.Body:], !r.has[neutral.KeyPriority]) {
		return
	}
	stated := reader.Scan(p)
	if stated == nil {
		return
	}
	if !r.has[neutral.KeyStatus] {
		if status, text, ok := reader.Status(stated); ok {
			r.item.Status = status
			r.item.StatusText = text
		}
	}
	if !r.has[neutral.KeyPriority] {
		if rank, ok := reader.Priority(stated); ok {
			r.item.Priority = rank
		}
	}
	if !r.has[neutral.KeyBlockedBy] {
		r.item.BlockedBy, r.item.MaybeBlockedBy = stated.Names(neutral.KeyBlockedBy)
	}
	if !r.has[neutral.KeyBlocks] {
		sure, maybe := stated.Names(neutral.KeyBlocks)
		r.item.Blocks = slices.Concat(sure, maybe)
	}
}

// orderKey returns a key that sorts bytewise in the board's manual order.
func (r *reading) orderKey(value string) string {
	if r.d.spec.TextOrder {
		return value
	}
	return neutral.OrderKey(value)
}

func (r *reading) other(e *front.Entry) {
	const longest = 64
	var values []string
	for _, v := range e.Values {
		if len(v.Text) <= longest && !date.LooksISO(v.Text) {
			values = append(values, v.Text)
		}
	}
	if values != nil {
		r.item.Other = append(r.item.Other, Field{strings.ToLower(e.Key), values})
	}
}

func (r *reading) finish() Item {
	it := r.item
	it.Declared = r.has[neutral.KeyStatus] || r.has[neutral.KeyID]
	if r.d.spec.Assignee == assigneeIgnored {
		it.Assignees = nil
	}
	if it.Parked != "" {
		it.Parked = cmp.Or(r.blockReason, it.Parked)
	}
	if it.ClaimedBy != "" {
		// With no time or no timeout, the tool never lets the claim lapse.
		it.ClaimedUntil = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
		if timeout := r.d.spec.ClaimTimeout; timeout > 0 && !r.claimedAt.IsZero() {
			it.ClaimedUntil = r.claimedAt.Add(timeout)
		}
	}
	return it
}
