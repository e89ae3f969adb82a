package markdown

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pullwork/markdown/internal/notes"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/wording"
)

const commentOpen = "<!-- pull-work v1"

func fuzzSeeds() []string {
	seeds := []string{
		"", "# Title\n\n## Progress\n- a\n```\n",
		matter("a: &x [1, {b: c}]\nlabels: *x\ntitle: >-\n  a\n  b\ndeps:\n- [[a|b]] # c\nblocked: 'it's'"),
		"# T\n\n**Status:** ✅ Done | **Priority:** P1\n\n## Dependencies\n- T4 (soon), [a](b.md)\n\n| Status | Owner |\n|-|-|\n| open | me |\n",
		matter("id: TASK-1\nassignee: [@a]") + "<!-- pull-work v1\nrisk: low\n-->\n" + notes.Begin + "\n" + notes.End,
	}
	for _, save := range savedAs {
		seeds = append(seeds, save(cleanPage))
	}
	slices.Sort(seeds)
	return seeds
}

func allDialects(t testing.TB) []*Dialect {
	var all []*Dialect
	for _, s := range builtins() {
		all = append(all, dialect(t, s.Name))
	}
	return all
}

func FuzzParse(f *testing.F) {
	for i, seed := range fuzzSeeds() {
		f.Add([]byte(seed), uint8(i))
	}
	dialects := allDialects(f)
	f.Fuzz(func(t *testing.T, data []byte, which uint8) {
		checkParse(t, dialects[int(which)%len(dialects)], data)
	})
}

func checkParse(t *testing.T, d *Dialect, data []byte) {
	item, err := d.Parse(pagePath, data)
	if problem, ok := errors.AsType[*Problem](err); err != nil && (!ok || problem.Line < 1 || problem.Line > len(data)+1) {
		t.Errorf("not a problem with a line: %v", err)
	}
	if item.ID == "" || item.Title == "" || strings.ContainsFunc(item.Title, wording.IsControl) || item.Priority < 1 || item.Priority > 5 {
		t.Errorf("not a usable item: %+v", item)
	}
	if p, err := page.Split(data); err == nil && !bytes.Equal(p.Encoding.Encode(p.Text), data) {
		t.Error("decoding lost bytes")
	}
	for _, id := range item.BlockedBy {
		d.Locate(data, "blocked_by", id)
	}
	for _, key := range Keys() {
		d.Locate(data, key, "")
	}
	Criteria(data)
	if html := strings.ToLower(HTML(data)); strings.Contains(html, "<script") || strings.Contains(html, `href="javascript:`) {
		t.Errorf("live HTML: %s", html)
	}
}

func FuzzEdit(f *testing.F) {
	for i, seed := range fuzzSeeds() {
		f.Add([]byte(seed), uint8(i), "a: #b, 'c'")
	}
	dialects := allDialects(f)
	f.Fuzz(func(t *testing.T, data []byte, which uint8, value string) {
		checkEdit(t, dialects[int(which)%len(dialects)], data, value)
	})
}

func checkEdit(t *testing.T, d *Dialect, data []byte, value string) {
	before, err := d.Parse(pagePath, data)
	if err != nil {
		return
	}
	// An edit may make an item of a file that was none.
	reread := func(out []byte) Item {
		item := parse(t, d, pagePath, string(out))
		item.LeftOut = before.LeftOut
		item.Declared = before.Declared
		return item
	}
	p, _ := page.Open(data, d.keys)
	inBody := len(d.prose.Scan(&p)) > 0
	// try makes an edit, and expects the item to change only as given.
	try := func(c Change, expect func(want, got *Item)) {
		out, err := d.Set(pagePath, data, c)
		if err != nil {
			// Anchors tie keys together, and some values are not for every key or board.
			if c.Key == "status" && !bytes.Contains(data, []byte("&")) && len(data) < 60<<10 {
				t.Errorf("%v: %v", c, err)
			}
			return
		}
		want, got := before, reread(out)
		expect(&want, &got)
		equal(t, got, want)
		if c.Key != "title" && !inBody && !bytes.Contains(out, []byte(commentOpen)) && !bytes.Contains(data, []byte(commentOpen)) && d.spec.Plan != planComment {
			equal(t, Body(out), Body(data))
		}
		if again, err := d.Set(pagePath, out, c); err != nil || !bytes.Equal(again, out) {
			t.Errorf("%v a second time: %v, %q", c, err, again)
		}
	}
	try(change("status", "done"), func(want, got *Item) { want.Status, want.StatusText = "done", got.StatusText })
	if text := strings.TrimSpace(value); text != "" {
		try(change("title", value), func(want, _ *Item) { want.Title = wording.OneLine(text) })
		try(change("planned_base_ref", value), func(want, _ *Item) { want.BaseRef = text })
		try(change("labels", "x", value), func(want, _ *Item) { want.Labels = []string{"x", text} })
	}
	try(change("blocked_by"), func(want, _ *Item) { want.BlockedBy, want.MaybeBlockedBy = nil, nil })

	if out, err := d.AddNote(pagePath, data, noon, value, value); err == nil {
		equal(t, reread(out), before)
		old, _ := page.Split(data)
		now, _ := page.Split(out)
		same := 0
		for same < len(old.Text) && old.Text[same] == now.Text[same] {
			same++
		}
		if !strings.HasSuffix(now.Text, old.Text[same:]) {
			t.Errorf("the note is not one insertion: %q", now.Text)
		}
	}
}

// Random bytes seldom make a page, so this gives the fuzz targets' checks pages made of awkward parts.
func TestPagesOfAwkwardParts(t *testing.T) {
	starts := []string{"title:", "status:", "State: ", "labels:", "tags: ", "deps: ", "planned_base_ref: ", "x: ", "  - ", "- ", "  ", "# ", ""}
	words := []string{" ", " ", "a", "todo", "#", " #", ",", ":", "'", `"`, "[", "]", "[[a]]", "{", "}", "|", ">-", "&a ", "*a", "~", `\`, "\t", "\r", "-->", "\u00a0", "\u2028"}
	lines := []string{"", "text", "# T", "#", "## Progress", "## Notes", "## Acceptance criteria", "- [ ] a", "```", "  ```", "===", "---", "<!--", "-->", commentOpen, "risk: low", notes.Begin, notes.End,
		"**Status:** Open", "## Status", "## Status: rejected after all", "Done", "- **Dependencies:** T4, [[b]]", "## Blocked by", "- T5", "| Status | `wip` |", "## Phase 2", "**Priority**: High | **Status**: 🟢"}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(parts []string, most int, end string) (s string) {
		for range random.IntN(most + 1) {
			s += parts[random.IntN(len(parts))] + end
		}
		return s
	}
	dialects := allDialects(t)
	for i := range 5000 {
		page := ""
		for range random.IntN(4) {
			page += starts[random.IntN(len(starts))] + some(words, 4, "") + "\n"
		}
		if page != "" {
			page = "---\n" + page + "---\n"
		}
		page = strings.TrimSuffix(page+some(lines, 4, "\n"), some([]string{"\n"}, 1, ""))
		d, value := dialects[i%len(dialects)], some(words, 4, "")
		checkParse(t, d, []byte(page))
		if checkEdit(t, d, []byte(page), value); t.Failed() {
			t.Fatalf("%s page %q, value %q", d.Name(), page, value)
		}
	}
}
