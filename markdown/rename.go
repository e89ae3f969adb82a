package markdown

import (
	"strings"

	"pullwork/markdown/internal/filename"
)

// NameAfterMove returns the path that a page moved from one path to another
// must have. That is the path asked for, unless the board's tool finds a page by
// the id in its file's name and the new name would lose that id.
func (d *Dialect) NameAfterMove(from, to string) string {
	stem := filename.Stem(to)
	id := d.ids.inName(filename.Stem(from))
	toolNeedsID := !d.spec.NeutralWords && d.spec.IDs != idsSlug && strings.Contains(d.spec.FileName, "{id}")
	if !toolNeedsID || d.ids.inName(stem) == id {
		return to
	}
	return strings.TrimSuffix(to, filename.Base(to)) + strings.NewReplacer("{id}", id, "{slug}", stem).Replace(d.spec.FileName)
}
