// Package front reads and edits a block of "key: value" lines.
//
// It reads YAML, and also what people mean when they type something close to
// it: an unquoted @name, a colon in a title, a [[wiki link]], a tab. One-line
// values and lists of them are read by hand, which keeps their byte positions
// and is many times faster than a YAML parser. All other values go to the
// YAML library. Every value is text as written; nothing becomes a number.
package front

import (
	"strings"

	"pullwork/markdown/internal/source"
)

// Limits of a block.
const (
	MaxSize  = 64 << 10
	MaxDepth = 32
)

// Kind is the shape of an entry's value.
type Kind uint8

// The shapes. A Scalar with no Values is null.
const (
	Scalar Kind = iota
	FlowList
	BlockList
	Nested // a mapping, or a list of more than scalars
)

// Value is one scalar. Start and End are its offsets in the block, quotes included.
type Value struct {
	Text       string
	Start, End int
}

// Entry is a top-level key and its value.
type Entry struct {
	Key    string
	Line   int
	Kind   Kind
	Values []Value
	// Start and End span the entry's whole lines; From and To, its value.
	Start, End, From, To int
	// Written is the text of a value that only the YAML library could read.
	Written string

	afterColon int
	byLibrary  bool // the positions of single values are not known
}

// HasValue reports whether the entry says anything. An empty list does.
func (e *Entry) HasValue() bool {
	return e.Kind != Scalar || len(e.Values) > 0 && strings.TrimSpace(e.Values[0].Text) != ""
}

// List returns the entry's values that are not blank. The one value "a, b" is a list.
func (e *Entry) List() []string {
	if e.Kind == Scalar && len(e.Values) == 1 {
		return Split(e.Values[0].Text)
	}
	var list []string
	for _, v := range e.Values {
		if text := strings.TrimSpace(v.Text); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// Block is scanned text.
type Block struct {
	Text    string
	Entries []Entry
	indent  string
}

// Scan reads text, whose first line is line number first of its file. In the
// value of a key that prose accepts, only "# " starts a comment and "#7" is
// text. With an error come the entries that could be read.
func Scan(text string, first int, prose func(key string) bool) (Block, error) {
	b := Block{Text: text}
	if len(text) > MaxSize {
		return b, source.Errorf(first, "the front matter is over the limit of 64 KiB; move long text into the body")
	}
	err := b.split(first)
	values := make([]Value, 0, len(b.Entries)+4)
	var hard []*Entry
	for i := range b.Entries {
		e := &b.Entries[i]
		r := reader{text: text, prose: prose, entry: e, values: values}
		if !r.read() {
			e.Written = text[e.afterColon:e.To]
			hard = append(hard, e)
			continue
		}
		e.Values = r.values[:len(r.values):len(r.values)]
		values = r.values[len(r.values):]
	}
	if err == nil && hard != nil {
		err = b.decode(hard)
	}
	return b, err
}

// split finds each key and the lines that belong to it.
func (b *Block) split(number int) error {
	b.Entries = make([]Entry, 0, min(strings.Count(b.Text, "\n"), 32))
	inScalar := false // in a value of several lines, where an indented # is text
	for pos := 0; pos < len(b.Text); number++ {
		line, next := source.Line(b.Text, pos)
		start := pos
		depth := skipBlanks(line, 0)
		pos = next
		if depth == len(line) {
			continue
		}
		if strings.IndexByte(line, '\r') >= 0 {
			return source.MixedLineEnds(number)
		}
		if len(b.Entries) == 0 {
			b.indent = line[:depth]
		}
		var last *Entry
		if n := len(b.Entries); n > 0 {
			last = &b.Entries[n-1]
		}
		rest := line[depth:]
		deeper := depth > len(b.indent)
		if rest[0] == '#' && (!deeper || !inScalar) {
			continue
		}
		key, width := cutKey(rest)
		inScalar = inScalar && deeper || opensBlockScalar(rest) || opensQuote(rest[width:])
		if last != nil && (deeper || isItem(rest) || width == 0 && continues(b.Text, last)) {
			last.End = next
			last.To = start + len(line)
			continue
		}
		if width == 0 {
			return source.Errorf(number, `this line of the front matter is not "key: value"; correct it, or close the front matter with --- above it`)
		}
		colon := start + depth + width
		b.Entries = append(b.Entries, Entry{
			Key: key, Line: number, Start: start, End: next, afterColon: colon,
			From: start + skipBlanks(line, depth+width), To: start + len(line),
		})
	}
	return nil
}

func opensBlockScalar(line string) bool {
	if strings.IndexByte(line, '|') < 0 && strings.IndexByte(line, '>') < 0 {
		return false
	}
	line, _, _ = strings.Cut(line, " #")
	line = strings.TrimRight(line, " \t")
	return isBlockHeader(line[strings.LastIndexAny(line, " \t")+1:])
}

// opensQuote reports whether a value or list item leaves a quote open at the end of its line.
func opensQuote(s string) bool {
	s = strings.TrimLeft(s, "- \t")
	flow := strings.HasPrefix(s, "[")
	for s != "" {
		s = strings.TrimLeft(s, "[, \t")
		switch {
		case s == "" || s[0] == '#':
			return false
		case s[0] == '\'' || s[0] == '"':
			q := s[0]
			i := 1
			for ; i < len(s) && (s[i] != q || q == '\'' && strings.HasPrefix(s[i:], "''")); i++ {
				if s[i] == q || q == '"' && s[i] == '\\' {
					i++
				}
			}
			if i >= len(s) {
				return true
			}
			s = s[i:]
		}
		if !flow {
			break
		}
		s = s[itemEnd(s, true):]
		if strings.HasPrefix(s, "]") {
			break
		}
	}
	return false
}

// continues reports whether e opened a bracket or quote that an unindented line may close.
func continues(text string, e *Entry) bool {
	if e.From >= e.To {
		return false
	}
	i := strings.IndexByte(`[{"'`, text[e.From])
	return i >= 0 && text[e.To-1] != `]}"'`[i]
}

// cutKey returns the key that starts a line, and its width with the colon, or 0.
func cutKey(line string) (key string, width int) {
	if c := line[0]; c == '"' || c == '\'' {
		end := strings.IndexByte(line[1:], c) + 1
		if colon := skipBlanks(line, end+1); end > 0 && colon < len(line) && line[colon] == ':' {
			return line[1:end], colon + 1
		}
		return "", 0
	}
	colon := strings.IndexByte(line, ':')
	if colon <= 0 || isItem(line) || strings.IndexByte("[]{}*&!|>?,`", line[0]) >= 0 {
		return "", 0
	}
	if colon+1 < len(line) && skipBlanks(line, colon+1) == colon+1 {
		// Either a key with a colon in it (og:title: x) or a missing space (status:done).
		if later := strings.Index(line, ": "); later > 0 && !strings.ContainsAny(line[:later], " \t") {
			colon = later
		} else if strings.ContainsAny(line[:colon], " \t") || line[colon+1] == '/' {
			return "", 0
		}
	}
	return strings.TrimRight(line[:colon], " \t"), colon + 1
}

func isItem(s string) bool { return s[0] == '-' && (len(s) == 1 || skipBlanks(s, 1) > 1) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// skipBlanks also skips the no-break spaces that pasting from a web page leaves.
func skipBlanks(s string, i int) int {
	const noBreak = "\u00a0"
	for i < len(s) {
		switch {
		case isBlank(s[i]):
			i++
		case strings.HasPrefix(s[i:], noBreak):
			i += len(noBreak)
		default:
			return i
		}
	}
	return i
}
