package markdown

import (
	"fmt"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/link"
	"pullwork/markdown/internal/wording"
)

// idScheme knows how a board spells the ids of its items.
type idScheme struct {
	kind     string   // idsSlug, idsNumber or idsRandom
	prefixes []string // may stand before an id; the first is written
	ends     []string // what may follow the id in a file's name, in the order to try
	upper    bool     // ids are written in capitals
}

// key returns an id less all that does not count when ids are compared.
func (s *idScheme) key(id string) string {
	for _, prefix := range s.prefixes {
		if n := len(prefix); len(id) > n && strings.EqualFold(id[:n], prefix) {
			id = id[n:]
			break
		}
	}
	if s.kind == idsNumber {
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
		leadingZero := leading && id[i] == '0'
		if leadingZero && i+1 < len(id) && wording.IsDigits(id[i+1:i+2]) {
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

// inName returns the id in a file's name, which is given without its extension.
func (s *idScheme) inName(stem string) string {
	for _, end := range s.ends {
		if i := strings.Index(stem, end); i > 0 {
			return stem[:i]
		}
	}
	return stem
}

// areBareNumbers reports whether ids are numbers with no prefix.
func (s *idScheme) areBareNumbers() bool { return s.kind == idsNumber && len(s.prefixes) == 0 }

// inLink returns the whole id of the item that a link names, as the board's tool writes it.
func (s *idScheme) inLink(value string) (string, error) {
	id := strings.TrimPrefix(link.Target(value), "kiwi:")
	if stem := filename.Stem(id); stem != "" {
		id = s.inName(stem)
	}
	switch {
	case id == "":
		return "", fmt.Errorf("%q names no item: give an id", wording.Shorten(value))
	case len(s.prefixes) > 0 && !strings.ContainsAny(id, "-/:") && !strings.HasPrefix(strings.ToLower(id), strings.ToLower(s.prefixes[0])):
		id = s.prefixes[0] + id
		if s.upper {
			id = strings.ToUpper(id)
		}
	case s.areBareNumbers():
		// One word among its numbers would make the tool skip the whole page.
		id = s.key(id)
		if !wording.IsDigits(id) {
			return "", fmt.Errorf("%q is not an id on this board: its ids are numbers", wording.Shorten(value))
		}
	}
	return id, nil
}
