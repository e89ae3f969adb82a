package markdown

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pullwork/markdown/internal/wording"
)

// Dialect reads and writes the pages of one board. It never changes once
// Detect has returned it, so it is safe for concurrent use.
type Dialect struct {
	spec        spec
	folders     []Folder // paths are from the repository's root, with a final slash
	statusWords map[string]Words
	fingerprint string
	now         func() time.Time

	// These are indexed by folded words.
	keys       map[string]key
	statuses   map[string]string
	priorities map[string]int
	// onPages has the words that the board's tool reads otherwise than a person means them.
	onPages map[string]string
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
		return d.meaning(word) != ""
	})
}

// Status returns the neutral status that a person or the board means by a word.
func (d *Dialect) Status(word string) (neutral string, ok bool) {
	return wording.Lookup(d.statuses, word)
}

// Priority returns the priority, 1 to 5, that a person means by a word. The
// digits 1 to 5 are always themselves, even on a board that counts from 0.
func (d *Dialect) Priority(word string) (int, bool) {
	word = strings.TrimSpace(word)
	if len(word) == 1 && '1' <= word[0] && word[0] <= '5' {
		return int(word[0] - '0'), true
	}
	return d.pagePriority(word)
}

func (d *Dialect) pagePriority(word string) (int, bool) {
	if strings.HasPrefix(word, "-") { // folding would drop the sign
		return 0, false
	}
	if rank, ok := wording.Lookup(d.priorities, strings.TrimSuffix(word, ".0")); ok {
		return rank, true
	}
	// "P1-High" says it twice. The two may be a step apart, and the first counts.
	if words := wordsOf(excerpt{text: word}, 3); len(words) == 2 && !wording.IsDigits(words[1].text) {
		first, known := wording.Lookup(d.priorities, words[0].text)
		second, alsoKnown := wording.Lookup(d.priorities, words[1].text)
		return first, known && alsoKnown && max(first-second, second-first) <= 1
	}
	return 0, false
}

func (d *Dialect) keyOf(name string) key {
	k, _ := wording.Lookup(d.keys, name)
	return k
}

func (d *Dialect) isProse(name string) bool { return keyTable[d.keyOf(name)].prose }
