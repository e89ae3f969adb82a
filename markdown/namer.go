package markdown

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/wording"
)

// A Namer hands out ids for new pages, so that pages which link to each other
// can all be named before any is made. It is not safe for concurrent use.
type Namer struct {
	d      *Dialect
	used   map[string]bool
	taken  func(path string) bool
	prefix string
	number int
}

// Namer returns a Namer whose ids are none of ids, and for whose paths taken
// reports false.
func (d *Dialect) Namer(ids []string, taken func(path string) bool) *Namer {
	n := &Namer{d: d, used: make(map[string]bool, len(ids)), taken: taken, prefix: d.spec.idPrefix(ids), number: max(d.spec.NextID, 1)}
	for _, id := range ids {
		n.use(id)
	}
	return n
}

// idPrefix returns what new ids start with. A tool that takes it from the name
// of the checkout's folder has left it on the board's other ids.
func (s *spec) idPrefix(ids []string) string {
	if len(s.IDPrefixes) > 0 {
		return s.IDPrefixes[0]
	}
	if s.IDs != idsRandom {
		return ""
	}
	best := ""
	counts := map[string]int{}
	for _, id := range ids {
		prefix := id[:strings.LastIndexByte(id, '-')+1]
		counts[prefix]++
		if counts[prefix] > counts[best] && filename.Slug(prefix, true)+"-" == prefix {
			best = prefix
		}
	}
	if best == "" && s.TitleHeading {
		return "t-"
	}
	return best
}

func (n *Namer) use(id string) {
	k := n.d.Key(id)
	n.used[k] = true
	whole, _, _ := strings.Cut(k, ".")
	if number, err := strconv.ParseInt(whole, 10, 32); err == nil {
		n.number = max(n.number, int(number)+1)
	}
}

// Next returns a free id for [Draft.ID], and never the same one twice. On a board
// whose ids are words, it is made of words, or of the title's if that is empty.
func (n *Namer) Next(title, words string) (string, error) {
	id, _, err := n.free(title, words)
	if err == nil {
		n.use(id)
	}
	return id, err
}

func (n *Namer) free(title, words string) (id, path string, err error) {
	s := &n.d.spec
	words = cmp.Or(words, filename.Slug(title, s.TitleCase))
	for try := range len(n.used) + 10_000 {
		name := words
		switch {
		case s.IDs == idsNumber:
			name = strconv.Itoa(n.number + try)
		case s.IDs == idsRandom:
			name = strings.ToLower((rand.Text() + rand.Text())[:s.IDLength])
		case try > 0:
			name += "-" + strconv.Itoa(try+1)
		}
		id, path = n.spell(n.prefix, name, title)
		if !n.used[n.d.Key(id)] && n.canHold(path) && !n.taken(path) {
			return id, path, nil
		}
	}
	return "", "", fmt.Errorf("found no free name for a page in %s: check the dialect's file_name and id_prefixes", s.Dir)
}

// spell returns the id and the path that the board's tool would make of a name.
func (n *Namer) spell(prefix, name, title string) (id, path string) {
	s := &n.d.spec
	id = prefix + name
	inName := prefix + name
	words := filename.Slug(title, s.TitleCase)
	switch s.IDs {
	case idsNumber:
		whole, _, _ := strings.Cut(name, ".")
		padded := func(width int) string { return prefix + strings.Repeat("0", max(0, width-len(whole))) + name }
		id = padded(s.IDPadding)
		inName = padded(max(s.IDPadding, s.NamePadding))
	case idsRandom:
	default:
		words = name
	}
	if s.UpperIDs {
		id = strings.ToUpper(id)
	}
	return id, n.d.layout.folders[0].Path + strings.NewReplacer("{id}", inName, "{slug}", words).Replace(s.FileName)
}

func (n *Namer) canHold(path string) bool {
	return n.d.IsPage(path) && !filename.IsDevice(path)
}

var idShapes = sync.OnceValue(func() (p struct{ word, number *regexp.Regexp }) {
	p.word = regexp.MustCompile(`^[\pL\pN](?:[\pL\pN\pM._-]*[\pL\pN\pM])?$`)
	p.number = regexp.MustCompile(`^[1-9]\d{0,8}(?:\.\d+)*$`)
	return p
})

// name returns a free id and its path: the chosen one, if there is one. The
// error for one that is in use is [fs.ErrExist].
func (n *Namer) name(title, chosen string) (id, path string, err error) {
	const longest = 160
	if chosen == "" {
		return n.free(title, "")
	}
	s := &n.d.spec
	key := n.d.Key(chosen)
	prefix := ""
	name := chosen
	if len(s.IDPrefixes) > 0 {
		prefix = s.IDPrefixes[0]
		if len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			name = name[len(prefix):]
		}
	}
	if s.IDs == idsNumber {
		// Only a tool that writes a prefix reads 7.1 as an id.
		name = key
		if !idShapes().number.MatchString(name) || prefix == "" && !wording.IsDigits(name) {
			return "", "", fmt.Errorf("%q is not an id on this board: its ids are numbers, such as %s%d", wording.Shorten(chosen), prefix, n.number)
		}
	} else if len(name) > longest || !idShapes().word.MatchString(name) {
		return "", "", fmt.Errorf("%q cannot be an id: use up to %d bytes of letters and digits, with . _ or - between them", wording.Shorten(chosen), longest)
	}
	id, path = n.spell(prefix, name, title)
	switch {
	case !n.canHold(path), s.IDs == idsRandom && n.d.ids.inName(filename.Stem(path)) != id:
		return "", "", fmt.Errorf("%q cannot be an id: %s would not be its page; choose another", wording.Shorten(chosen), path)
	case n.used[n.d.Key(id)]:
		return "", "", fmt.Errorf("the id %s: %w", id, fs.ErrExist)
	case n.taken(path):
		return "", "", fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	return id, path, nil
}
