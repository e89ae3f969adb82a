package selection

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one entry of a scope: a file, a folder or a glob.
type pattern struct {
	text string // cleaned; empty for the whole repository
	base string // the leading folders that hold no wildcard
	glob bool
	// folder is true unless the entry looks like a file's name.
	folder bool
	// boundless marks a glob that is too costly to match, and so covers its base.
	boundless bool
}

func newPattern(entry string) pattern {
	entry = strings.ReplaceAll(strings.TrimSpace(entry), `\`, "/")
	text := strings.TrimPrefix(path.Clean(entry), "/")
	if text == "." {
		text = ""
	}
	p := pattern{text: text, base: text, folder: strings.HasSuffix(entry, "/") || path.Ext(text) == ""}
	if at := strings.IndexAny(text, "*?[{"); at >= 0 {
		p.glob = true
		p.base = text[:max(0, strings.LastIndexByte(text[:at], '/'))]
		p.boundless = CheckGlobs([]string{text}) != nil
	}
	return p
}

// matches tries the entry as a plain name first: brackets occur in real paths.
func (p pattern) matches(file string) bool {
	if within(file, p.text) {
		return true
	}
	if !p.glob {
		return false
	}
	if p.boundless {
		return within(file, p.base)
	}
	// The second is for the folders above the file. A malformed glob matches nothing.
	return doublestar.MatchUnvalidated(p.text, file) || doublestar.MatchUnvalidated(p.text+"/**", file)
}

// meets reports whether some file could match both patterns. For two globs, or
// a glob and a folder, it errs towards yes.
func (p pattern) meets(q pattern) bool {
	switch {
	case !p.glob && !q.glob:
		return within(p.text, q.text) || within(q.text, p.text)
	case !p.glob:
		return q.meets(p)
	case !q.glob:
		return p.matches(q.text) || within(p.base, q.text) || q.folder && p.reachesInto(q.text)
	}
	left := p.tail()
	right := q.tail()
	nested := p.base == q.base || p.reachesInto(q.base) || q.reachesInto(p.base)
	// What a folder holds may end in anything.
	anyEnd := p.folder || q.folder
	unbounded := p.boundless || q.boundless
	sameEnd := strings.HasSuffix(left, right) || strings.HasSuffix(right, left)
	return nested && (anyEnd || unbounded || sameEnd)
}

// reachesInto reports whether the glob can match something below folder.
func (p pattern) reachesInto(folder string) bool {
	if !within(folder, p.base) {
		return false
	}
	wanted := strings.Split(p.text, "/")
	for at, name := range strings.Split(folder, "/") {
		// An open brace means that the choice spans folders.
		if p.boundless || at == len(wanted) || strings.Contains(wanted[at], "**") || strings.Count(wanted[at], "{") != strings.Count(wanted[at], "}") {
			return true
		}
		if CheckGlobs(wanted[at:at+1]) != nil {
			return true
		}
		if ok, _ := doublestar.Match(wanted[at], name); !ok && wanted[at] != name {
			return false
		}
	}
	return true
}

// tail is the text after a glob's last wildcard.
func (p pattern) tail() string { return p.text[strings.LastIndexAny(p.text, "*?]}")+1:] }

func within(name, folder string) bool {
	return folder == "" || strings.HasPrefix(name, folder) && (len(name) == len(folder) || name[len(folder)] == '/')
}

func parentFolder(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// Intersect returns those of files, which are sorted, that an entry of scope
// matches as a file, a folder or a glob.
func Intersect(scope, files []string) []string {
	matched := map[string]bool{}
	for _, entry := range scope {
		p := newPattern(entry)
		at, _ := slices.BinarySearch(files, p.base)
		for ; at < len(files) && strings.HasPrefix(files[at], p.base); at++ {
			if !matched[files[at]] && p.matches(files[at]) {
				matched[files[at]] = true
			}
		}
	}
	found := slices.AppendSeq([]string{}, maps.Keys(matched))
	slices.Sort(found)
	return found
}

// An Overlap knows which files the live claims expect to change. Its zero value
// is empty. A question costs the depth of a path, not the number of claims.
type Overlap struct {
	at    map[string][]expectation // by the pattern's base
	below map[string][]expectation // by each folder above that base
	known map[string]bool
}

type expectation struct {
	pattern
	claim int
}

// Add records that the claim, a number of the caller's choice, covers entries.
func (o *Overlap) Add(claim int, entries []string) {
	if o.at == nil {
		o.at = map[string][]expectation{}
		o.below = map[string][]expectation{}
		o.known = map[string]bool{}
	}
	clear(o.known)
	for _, entry := range entries {
		e := expectation{newPattern(entry), claim}
		o.at[e.base] = append(o.at[e.base], e)
		for folder := e.base; folder != ""; {
			folder = parentFolder(folder)
			o.below[folder] = append(o.below[folder], e)
		}
	}
}

// Any reports whether some claim overlaps entries.
func (o *Overlap) Any(entries []string) bool {
	if o.at == nil {
		return false
	}
	return slices.ContainsFunc(entries, func(entry string) bool {
		overlaps, asked := o.known[entry]
		if !asked {
			o.each(newPattern(entry), func(expectation) bool { overlaps = true; return false })
			o.known[entry] = overlaps
		}
		return overlaps
	})
}

// Claims returns, for each claim that overlaps entries, its entries that do.
func (o *Overlap) Claims(entries []string) map[int][]string {
	found := map[int][]string{}
	listed := map[expectation]bool{}
	for _, entry := range entries {
		o.each(newPattern(entry), func(e expectation) bool {
			e.folder = false
			if !listed[e] { // a/ and a are one entry
				listed[e] = true
				found[e.claim] = append(found[e.claim], path.Clean(e.text))
			}
			return true
		})
	}
	return found
}

func (o *Overlap) each(p pattern, yield func(expectation) bool) {
	visit := func(list []expectation) bool {
		return !slices.ContainsFunc(list, func(e expectation) bool { return p.meets(e.pattern) && !yield(e) })
	}
	if !visit(o.below[p.base]) {
		return
	}
	for folder := p.base; visit(o.at[folder]) && folder != ""; {
		folder = parentFolder(folder)
	}
}

// Folders returns literal paths that between them hold every file that scope
// matches. It is empty if that takes the whole repository.
func Folders(scope []string) []string {
	var folders []string
	for _, entry := range scope {
		base := newPattern(entry).base
		if base == "" || base == ".." || strings.HasPrefix(base, "../") {
			return nil
		}
		folders = append(folders, base)
	}
	return folders
}
