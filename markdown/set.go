package markdown

import (
	"errors"
	"fmt"
	"slices"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/outline"
	"pullwork/markdown/internal/page"
	"pullwork/markdown/internal/source"
)

// Set returns the page with the changes made in the board's own keys and
// words, and every other byte as it was. A key that only the body states is
// changed there. A page that cannot be read is refused
// with its *Problem; any other error is about a change.
func (d *Dialect) Set(path string, data []byte, changes ...Change) ([]byte, error) {
	return d.set(path, data, changes, func(data []byte, e edit) ([]byte, error) {
		if out, ok := d.editBody(path, data, e); ok {
			return out, nil
		}
		return d.apply(data, e)
	})
}

func (d *Dialect) set(path string, data []byte, changes []Change, apply func([]byte, edit) ([]byte, error)) ([]byte, error) {
	item, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	wasItem := item.LeftOut == ""
	for _, c := range changes {
		edits, err := d.translate(c, item)
		if err != nil {
			return nil, err
		}
		for _, e := range append(edits, d.stamps(item, edits[0])...) {
			data, err = apply(data, e)
			if err != nil {
				return nil, unsafeEdit(err)
			}
		}
		item, err = d.Parse(path, data)
		if err != nil {
			return nil, unsafeEdit(err)
		}
	}
	if wasItem && item.LeftOut != "" {
		return nil, leftOutError(item)
	}
	return data, nil
}

func leftOutError(item Item) error {
	return errors.New("the page would be left out of the board (" + item.LeftOut + "): give it another title, or keep that key")
}

// unsafeEdit does not wrap its cause: a *Problem there is not one of the page on disk.
func unsafeEdit(cause error) error {
	return errors.New("the page would not read back after this edit (" + cause.Error() + "); it is unchanged, so edit it by hand")
}

// apply makes one edit outside the body, and proves that it reads back and that no other key changed.
func (d *Dialect) apply(data []byte, e edit) ([]byte, error) {
	p, err := page.Open(data, d.keys)
	if err != nil {
		return nil, err
	}
	if e.key == neutral.KeyTitle && d.spec.TitleHeading && len(e.Values) > 0 && p.Matter.Find(d.keys, e.key, e.name) == nil {
		// A title that a heading cannot hold, such as "a #", goes in a key.
		if out := p.Retitle(e.Values[0]); outline.FirstHeading(Body(out)).Text == e.Values[0] {
			return out, nil
		}
	}
	inComment := p.Comment.Find(d.keys, e.key, e.name) != nil ||
		d.spec.Plan == planComment && e.key != neutral.KeyOther && !d.keys.HasOwn(e.key)
	// Without the key, the body's list would count again.
	e.staysEmpty = e.List && len(e.Values) == 0 && d.bodyLists(&p, e.key)
	others := d.otherKeys(&p, e)
	// Each turn settles one entry: a page may have the key under several names, in two places.
	for turns := len(p.Matter.Entries) + len(p.Comment.Entries) + 1; ; turns-- {
		next, changed := d.step(&p, e, inComment)
		if !changed {
			break
		}
		p, err = page.Open(next, d.keys)
		if err != nil {
			return nil, err
		}
		data = next
		if turns == 0 {
			return nil, fmt.Errorf("%s would have another value", e.name)
		}
	}
	if !slices.Equal(others, d.otherKeys(&p, e)) {
		return nil, errors.New("another key would change")
	}
	return data, nil
}

// step makes the next splice that an edit needs, if it needs one.
func (d *Dialect) step(p *page.Page, e edit, inComment bool) (data []byte, changed bool) {
	home := &p.Matter
	away := &p.Comment
	if inComment {
		home, away = away, home
	}
	if stray := away.Find(d.keys, e.key, e.name); stray != nil {
		return p.Rewrite(away, away.Remove(stray[0])), true
	}
	found := home.Find(d.keys, e.key, e.name)
	if found == nil && (len(e.Values) > 0 || e.staysEmpty) {
		return p.Rewrite(home, home.Add(e.name, e.Content, source.EOL(p.Text))), true
	}
	for i, entry := range found {
		if len(e.Values) == 0 && !e.staysEmpty && (!e.List || !d.spec.KeepLists) || i > 0 && e.key.IsList() {
			return p.Rewrite(home, home.Remove(entry)), true
		}
		if !holds(entry, e) {
			return p.Rewrite(home, home.Replace(entry, e.Content)), true
		}
	}
	return nil, false
}

func holds(entry *front.Entry, e edit) bool {
	if e.key.IsList() {
		return slices.Equal(entry.List(), e.Values) && (!e.staysEmpty || entry.HasValue())
	}
	if e.key == neutral.KeyTitle && entry.Kind == front.FlowList {
		return false
	}
	return slices.EqualFunc(entry.Values, e.Values, func(v front.Value, s string) bool { return v.Text == s })
}

// otherKeys lists what the keys that an edit is not about say.
func (d *Dialect) otherKeys(p *page.Page, e edit) []string {
	var all []string
	for _, entry := range slices.Concat(p.Matter.Entries, p.Comment.Entries) {
		if !d.keys.Matches(entry.Key, e.key, e.name) {
			all = append(all, entry.Key)
			for _, v := range entry.Values {
				all = append(all, v.Text)
			}
		}
	}
	return all
}
