package markdown

import (
	"errors"
	"fmt"
	"slices"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/source"
	"pullwork/markdown/internal/vocabulary"
)

// A keyEditor makes edits in a page's front matter, or in the comment that holds
// the keys which the board's tool would drop.
type keyEditor struct {
	keys  *vocabulary.Keys
	prose *prose.Reader

	titleHeading bool // the title is the first heading, not a key
	dropsKeys    bool // the tool drops the keys that it does not know
	keepLists    bool // the tool needs an emptied list to stay, as []
}

// apply makes one edit, and proves that it reads back and that no other key changed.
func (ed *keyEditor) apply(data []byte, e edit) ([]byte, error) {
	p, err := page.Open(data, ed.keys)
	if err != nil {
		return nil, err
	}
	setsTitle := e.key == neutral.KeyTitle && len(e.Values) > 0
	if setsTitle && ed.titleHeading && ed.find(&p.Matter, e) == nil {
		// A title that a heading cannot hold, such as "a #", goes in a key.
		if out := p.Retitle(e.Values[0]); outline.FirstHeading(Body(out)).Text == e.Values[0] {
			return out, nil
		}
	}
	inComment := ed.find(&p.Comment, e) != nil || ed.wouldBeDropped(e.key)
	// Without the key, the body's list would count again.
	e.staysEmpty = e.List && len(e.Values) == 0 && ed.bodyLists(&p, e.key)
	others := ed.otherKeys(&p, e)
	// Each turn changes one entry: a page may have the key under several names, in two places.
	for turns := len(p.Matter.Entries) + len(p.Comment.Entries) + 1; ; turns-- {
		next, changed := ed.step(&p, e, inComment)
		if !changed {
			break
		}
		p, err = page.Open(next, ed.keys)
		if err != nil {
			return nil, err
		}
		data = next
		if turns == 0 {
			return nil, fmt.Errorf("%s would have another value", e.name)
		}
	}
	if !slices.Equal(others, ed.otherKeys(&p, e)) {
		return nil, errors.New("another key would change")
	}
	return data, nil
}

// wouldBeDropped reports whether the board's tool would drop a neutral key from the front matter.
func (ed *keyEditor) wouldBeDropped(k neutral.Key) bool {
	return ed.dropsKeys && k != neutral.KeyOther && !ed.keys.HasOwn(k)
}

// bodyLists reports whether the body would have its say about a list, were the
// front matter to lack it.
func (ed *keyEditor) bodyLists(p *page.Page, k neutral.Key) bool {
	sure, maybe := ed.prose.Scan(p).Names(k)
	return len(sure) > 0 || len(maybe) > 0
}

// step makes the next splice that an edit needs, if it needs one.
func (ed *keyEditor) step(p *page.Page, e edit, inComment bool) (data []byte, changed bool) {
	home := &p.Matter
	away := &p.Comment
	if inComment {
		home = &p.Comment
		away = &p.Matter
	}
	if stray := ed.find(away, e); stray != nil {
		return p.Rewrite(away, away.Remove(stray[0])), true
	}
	needsKey := len(e.Values) > 0 || e.staysEmpty
	found := ed.find(home, e)
	if found == nil && needsKey {
		return p.Rewrite(home, home.Add(e.name, e.Content, source.EOL(p.Text))), true
	}
	keepsKey := needsKey || e.List && ed.keepLists
	for i, entry := range found {
		isSecondList := i > 0 && e.key.IsList()
		if !keepsKey || isSecondList {
			return p.Rewrite(home, home.Remove(entry)), true
		}
		if !holds(entry, e) {
			return p.Rewrite(home, home.Replace(entry, e.Content)), true
		}
	}
	return nil, false
}

// find returns the entries of a region that an edit is about.
func (ed *keyEditor) find(r *page.Region, e edit) []*front.Entry {
	return r.Find(ed.keys, e.key, e.name)
}

func holds(entry *front.Entry, e edit) bool {
	if e.key == neutral.KeyVerify {
		return slices.Equal(commandsIn(entry), e.Values) && (len(e.Values) > 0 || entry.Kind == front.FlowList)
	}
	if e.key.IsList() {
		return slices.Equal(entry.List(), e.Values) && (!e.staysEmpty || entry.HasValue())
	}
	if e.key == neutral.KeyTitle && entry.Kind == front.FlowList {
		return false
	}
	return slices.EqualFunc(entry.Values, e.Values, func(v front.Value, s string) bool { return v.Text == s })
}

// otherKeys lists what the keys that an edit is not about say.
func (ed *keyEditor) otherKeys(p *page.Page, e edit) []string {
	var all []string
	for _, entry := range slices.Concat(p.Matter.Entries, p.Comment.Entries) {
		if !ed.keys.Matches(entry.Key, e.key, e.name) {
			all = append(all, entry.Key)
			for _, v := range entry.Values {
				all = append(all, v.Text)
			}
		}
	}
	return all
}

// states reports whether the front matter or the comment has the edit's key. A
// list counts even when it is empty.
func (ed *keyEditor) states(p *page.Page, e edit) bool {
	for _, entry := range slices.Concat(ed.find(&p.Matter, e), ed.find(&p.Comment, e)) {
		if entry.HasValue() {
			return true
		}
	}
	return false
}
