package markdown

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/prose"
	"pullwork/markdown/internal/vocabulary"
	"pullwork/markdown/internal/wording"
)

// Dialect reads and writes the pages of one board. It never changes once
// Detect has returned it, so it is safe for concurrent use.
type Dialect struct {
	spec        spec
	folders     []Folder // paths are from the repository's root, with a final slash
	fingerprint string
	now         func() time.Time

	keys       *vocabulary.Keys
	statuses   *vocabulary.Statuses
	priorities *vocabulary.Priorities
	prose      *prose.Reader
}

// Name returns the name of the built-in dialect that d is, or adjusts.
func (d *Dialect) Name() string { return d.spec.Name }

// Dir returns the board's folder, slash-separated and relative to the
// repository's root. Every page is under it.
func (d *Dialect) Dir() string { return d.spec.Dir }

// Folders returns the folders that hold pages, slash-separated and relative to the
// repository's root. There is at least one, and new pages go in the first.
func (d *Dialect) Folders() []string {
	dirs := make([]string, len(d.folders))
	for i, f := range d.folders {
		dirs[i] = cmp.Or(strings.TrimSuffix(f.Path, "/"), ".")
	}
	return dirs
}

// Fingerprint changes whenever Parse could answer differently.
func (d *Dialect) Fingerprint() string { return d.fingerprint }

// IsPage reports whether a slash-separated path from the repository's root names a page.
func (d *Dialect) IsPage(path string) bool {
	return d.spec.isPageName(baseName(path)) && d.folderOf(path) != nil
}

// folderOf returns the innermost folder that holds path, or nil.
func (d *Dialect) folderOf(path string) *Folder {
	var best *Folder
	for i := range d.folders {
		f := &d.folders[i]
		rest, ok := strings.CutPrefix(path, f.Path)
		if !ok || best != nil && len(best.Path) > len(f.Path) {
			continue
		}
		hidden := strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
		if !hidden && (d.spec.Recursive || !strings.Contains(rest, "/")) {
			best = f
		}
	}
	return best
}

func (s *spec) isPageName(name string) bool {
	stem := pageStem(name)
	if stem == "" || strings.EqualFold(stem, "readme") {
		return false
	}
	return !s.SkipIndexes || stem[0] != '_' && !strings.EqualFold(stem, "index")
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// pageStem returns a name less its markdown extension, or "" if it has none.
func pageStem(name string) string {
	dot := strings.LastIndexByte(name, '.')
	if ext := name[dot+1:]; dot > 0 && (strings.EqualFold(ext, "md") || strings.EqualFold(ext, "markdown")) {
		return name[:dot]
	}
	return ""
}

// Key returns what ids are compared by. Letter case never counts. Nor do the
// board's id prefixes, or leading zeros where ids are numbers: on a Backlog.md
// board task-7, BACK-007 and 7 agree.
func (d *Dialect) Key(id string) string {
	for _, prefix := range d.spec.IDPrefixes {
		if n := len(prefix); len(id) > n && strings.EqualFold(id[:n], prefix) {
			id = id[n:]
			break
		}
	}
	if d.spec.IDs == idsNumber {
		id = dropZeros(strings.TrimPrefix(id, "#"))
	}
	return strings.ToLower(id)
}

// dropZeros turns draft-007.01 into draft-7.1.
func dropZeros(id string) string {
	var out []byte
	from := 0
	leading := true
	for i := range len(id) {
		if leading && id[i] == '0' && i+1 < len(id) && wording.IsDigits(id[i+1:i+2]) {
			out = append(out, id[from:i]...)
			from = i + 1
			continue
		}
		leading = id[i] == '.' || id[i] == '-'
	}
	if len(out) == 0 {
		return id[from:]
	}
	return string(out) + id[from:]
}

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
