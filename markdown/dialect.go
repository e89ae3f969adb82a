package markdown

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/notes"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/vocabulary"
)

// Dialect reads and writes the pages of one board. Its answers never change once
// Detect has returned it, and it is safe for concurrent use.
type Dialect struct {
	spec        spec
	fingerprint string
	// sharedNumbers are the names that tasks of several epics have.
	sharedNumbers []string

	keys       *vocabulary.Keys
	statuses   *vocabulary.Statuses
	priorities *vocabulary.Priorities

	layout     layout
	ids        idScheme
	prose      *prose.Reader
	notes      notes.Section
	translator translator
	keyEditor  keyEditor
}

// Name returns the name of the built-in dialect that d is, or adjusts.
func (d *Dialect) Name() string { return d.spec.Name }

// Dir returns the board's folder, slash-separated and relative to the
// repository's root. Every page is under it.
func (d *Dialect) Dir() string { return d.spec.Dir }

// Folders returns the folders that hold pages, slash-separated and relative to the
// repository's root. There is at least one, and new pages go in the first.
func (d *Dialect) Folders() []string {
	dirs := make([]string, len(d.layout.folders))
	for i, f := range d.layout.folders {
		dirs[i] = cmp.Or(strings.TrimSuffix(f.Path, "/"), ".")
	}
	return dirs
}

// Fingerprint changes whenever Parse could answer differently, but see [Dialect.InArea].
func (d *Dialect) Fingerprint() string { return d.fingerprint }

// IsPage reports whether a slash-separated path from the repository's root names a page.
func (d *Dialect) IsPage(path string) bool {
	return filename.IsPage(path, d.spec.SkipIndexes) && d.layout.folderOf(path) != nil
}

// FolderStatus returns the neutral status that the name of a page's folder
// gives it if it states none, or "". Of several such folders the outermost
// counts, unless an inner one says that the work is finished.
func (d *Dialect) FolderStatus(path string) string { return d.layout.statusAt(d.placeOf(path)) }

// Key returns what ids are compared by. Letter case never counts. Nor do the
// board's id prefixes, or leading zeros where ids are numbers: on a Backlog.md
// board task-7, BACK-007 and 7 agree.
func (d *Dialect) Key(id string) string { return d.ids.key(id) }

// CountsIDs reports whether the board's ids are numbers, of which a new page takes the next.
func (d *Dialect) CountsIDs() bool { return d.spec.IDs == idsNumber }

// Unmapped returns the statuses in the board's own config that have no neutral word.
func (d *Dialect) Unmapped() []string {
	return slices.DeleteFunc(slices.Clone(d.spec.Columns), func(word string) bool {
		return d.statuses.OnPage(word) != ""
	})
}

// Status returns the neutral status that a person or the board means by a word.
func (d *Dialect) Status(word string) (status string, ok bool) {
	return d.statuses.Of(word)
}

// Priority returns the priority, 1 to 5, that a person means by a word. The
// digits 1 to 5 are always themselves, even on a board that counts from 0.
func (d *Dialect) Priority(word string) (int, bool) { return d.priorities.Of(word) }

// Keys returns the neutral front-matter keys.
func Keys() []string { return neutral.KeyNames(neutral.KeyBlockReason) }
