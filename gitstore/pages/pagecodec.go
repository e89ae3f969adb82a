package pages

import (
	"time"

	"pullwork/gitstore/internal/cache"
	"pullwork/markdown"
)

// A parse is what a page says, encoded for the caches. Even a page that was just
// read passes through one, so a cached answer cannot differ from a fresh one.
type parse string

func encodePage(p *Page) parse {
	w := make(cache.Writer, 0, 256)
	w.Bool(p.Problem != nil)
	if p.Problem != nil {
		w.Int(p.Problem.Line)
		w.String(p.Problem.Message)
	}
	it := &p.Item
	for _, text := range itemTexts(it) {
		w.String(*text)
	}
	for _, list := range itemLists(it) {
		w.Strings(*list)
	}
	w.Int(it.Priority)
	w.Bool(it.Archived)
	w.Bool(it.Declared)
	w.Int(it.Wave)
	w.Bool(it.FailedCheck)
	writeTime(&w, it.PlannedAt)
	writeTime(&w, it.ClaimedUntil)
	w.Int(len(it.Other))
	for _, field := range it.Other {
		w.String(field.Key)
		w.Strings(field.Values)
	}
	return parse(w)
}

// decode sets p's Item and Problem. r is scratch space that calls may share.
func (encoded parse) decode(p *Page, r *cache.Reader) {
	r.Reset(string(encoded))
	if r.Bool() {
		p.Problem = &markdown.Problem{Line: r.Int(), Message: r.Text()}
	}
	it := &p.Item
	for _, text := range itemTexts(it) {
		*text = r.Text()
	}
	for _, list := range itemLists(it) {
		*list = r.Strings()
	}
	it.Priority = r.Int()
	it.Archived = r.Bool()
	it.Declared = r.Bool()
	it.Wave = r.Int()
	it.FailedCheck = r.Bool()
	it.PlannedAt = readTime(r)
	it.ClaimedUntil = readTime(r)
	if n := r.Int(); n > 0 {
		it.Other = make([]markdown.Field, n)
		for i := range it.Other {
			it.Other[i] = markdown.Field{Key: r.Text(), Values: r.Strings()}
		}
	}
}

// id returns the item's id, without decoding the rest.
func (encoded parse) id() string {
	r := cache.NewReader(string(encoded))
	if r.Bool() {
		_ = r.Int()
		_ = r.Text()
	}
	return r.Text()
}

func itemTexts(it *markdown.Item) [14]*string {
	return [...]*string{
		&it.ID, &it.Ref, &it.Title, &it.Status, &it.StatusText, &it.Parent, &it.Milestone,
		&it.Risk, &it.Order, &it.Parked, &it.BaseRef, &it.BaseSHA, &it.ClaimedBy, &it.LeftOut,
	}
}

func itemLists(it *markdown.Item) [8]*[]string {
	return [...]*[]string{&it.BlockedBy, &it.Blocks, &it.Assignees, &it.Labels, &it.Scope, &it.Expected, &it.MaybeBlockedBy, &it.Verify}
}

func writeTime(w *cache.Writer, t time.Time) {
	w.Bool(!t.IsZero())
	if !t.IsZero() {
		_, offset := t.Zone()
		w.Uint(uint64(t.Unix()))
		w.Int(t.Nanosecond())
		w.Int(offset)
	}
}

func readTime(r *cache.Reader) time.Time {
	if !r.Bool() {
		return time.Time{}
	}
	t := time.Unix(int64(r.Uint()), int64(r.Int())).UTC()
	if offset := r.Int(); offset != 0 {
		return t.In(time.FixedZone("", offset))
	}
	return t
}
