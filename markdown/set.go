package markdown

import (
	"errors"
)

// CheckMove refuses a change of status that the board's workflow does not allow,
// which [Dialect.Set] does not check. A board with no workflow allows any.
// Since a claim edits no page, an item to do also has the moves of one in
// progress, and finishing that passes through any columns between.
func (d *Dialect) CheckMove(item Item, status string) error {
	to, _ := d.statuses.Spell(status, item.StatusText) // Set refuses a status that the board lacks
	return d.statuses.CheckMove(item.StatusText, to)
}

// Set returns the page with the changes made in the board's own keys and
// words, and every other byte as it was. A key that only the body states is
// changed there. A page that cannot be read is refused
// with its *Problem; any other error is about a change.
func (d *Dialect) Set(path string, data []byte, changes ...Change) ([]byte, error) {
	return d.set(path, data, changes, func(data []byte, e edit) ([]byte, error) {
		if out, ok := d.editBody(path, data, e); ok {
			return out, nil
		}
		return d.keyEditor.apply(data, e)
	})
}

func (d *Dialect) set(path string, data []byte, changes []Change, apply func([]byte, edit) ([]byte, error)) ([]byte, error) {
	item, err := d.Parse(path, data)
	if err != nil {
		return nil, err
	}
	wasItem := item.LeftOut == ""
	for _, c := range changes {
		edits, err := d.translator.translate(c, item)
		if err != nil {
			return nil, err
		}
		for _, e := range append(edits, d.translator.stamps(item, edits[0])...) {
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
