package front

import (
	"strings"

	"pullwork/markdown/internal/source"
)

// reader reads one entry by hand. Its methods return false for what they
// leave to the YAML library.
type reader struct {
	text   string
	prose  func(key string) bool
	entry  *Entry
	values []Value
}

func (r *reader) read() bool {
	e := r.entry
	line, next := source.Line(r.text, e.Start)
	end := e.Start + len(line)
	if next < e.End {
		if e.From == end || r.text[e.From] == '#' {
			return r.blockList(next)
		}
		return r.text[e.From:end] == ">-" && r.folded(next)
	}
	if e.From < end && r.text[e.From] == '[' {
		to, ok := r.flowList(e.From, end)
		if ok {
			e.Kind = FlowList
			e.To = to
			return true
		}
		r.values = r.values[:0]
		// Text may start with a bracket: "[WIP] Login", or "[[a]], [[b]]".
		if (to == 0 || !r.isProse()) && wikiLink(r.text[e.From:end]) == 0 {
			return false
		}
	}
	to, ok := r.scalar(e.From, end)
	if ok {
		e.To = to
	}
	return ok
}

// isProse is asked late because few values need the answer.
func (r *reader) isProse() bool { return r.prose(r.entry.Key) }

// scalar reads the value in text[from:end] and returns where it ends.
func (r *reader) scalar(from, end int) (to int, ok bool) {
	s := r.text[from:end]
	if s == "" {
		return from, true
	}
	switch s[0] {
	case '"', '\'':
		if text, width := quoted(s, ""); width > 0 {
			r.values = append(r.values, Value{text, from, from + width})
			return from + width, true
		}
		// What is left is an escape, an open quote, or prose that starts with a quotation.
		if s[0] == '"' && strings.Contains(s, `\`) || strings.IndexByte(s[1:], s[0]) < 0 {
			return 0, false
		}
	case '{':
		if strings.HasSuffix(r.uncomment(s), "}") {
			return 0, false
		}
	default:
		if r.isSyntax(s) {
			return 0, false
		}
	}
	s = r.uncomment(s)
	r.plain(s, from)
	return from + len(s), true
}

// isSyntax tells anchors, aliases, tags and block headers from text that
// merely starts like one: *.go, !urgent, > 5 users.
func (r *reader) isSyntax(s string) bool {
	switch s[0] {
	case '&':
		return len(s) > 1 && !isBlank(s[1])
	case '*':
		name := s[1:]
		if i := strings.IndexAny(name, " \t,]"); i >= 0 {
			name = name[:i]
		}
		return name != "" && strings.Contains(r.text, "&"+name)
	case '!':
		return strings.HasPrefix(s, "!!")
	case '|', '>':
		return isBlockHeader(r.uncomment(s))
	}
	return false
}

func isBlockHeader(s string) bool {
	s = strings.TrimRight(s, "+-123456789")
	return s == "|" || s == ">"
}

func (r *reader) plain(s string, from int) {
	switch s {
	case "", "~", "null", "Null", "NULL":
	default:
		r.values = append(r.values, Value{s, from, from + len(s)})
	}
}

func (r *reader) uncomment(s string) string {
	for i := strings.IndexByte(s, '#'); i >= 0 && i < len(s); i++ {
		if s[i] == '#' && (i == 0 || isBlank(s[i-1])) && (i+1 == len(s) || isBlank(s[i+1]) || s[i+1] == '#' || !r.isProse()) {
			return strings.TrimRight(s[:i], " \t")
		}
	}
	return s
}

// quoted reads the quoted text that starts s. A quote closes it only before
// the end of s, a comment or one of the bytes in stops, so 'it's' is whole.
// The width is 0 if it does not close or has a backslash escape.
func quoted(s, stops string) (text string, width int) {
	q := s[0]
	for i := 1; i < len(s); i++ {
		switch {
		case q == '"' && s[i] == '\\':
			return "", 0
		case s[i] != q:
		case q == '\'' && i+1 < len(s) && s[i+1] == q:
			i++
		case endsLine(s, i+1) || strings.IndexByte(stops, s[skipBlanks(s, i+1)]) >= 0:
			if q == '\'' {
				return strings.ReplaceAll(s[1:i], "''", "'"), i + 1
			}
			return s[1:i], i + 1
		}
	}
	return "", 0
}

func endsLine(s string, i int) bool {
	j := skipBlanks(s, i)
	return j == len(s) || j > i && s[j] == '#'
}

// flowList returns where the list closes, or 0, and whether nothing follows it.
func (r *reader) flowList(from, end int) (to int, ok bool) {
	line := r.text[:end]
	if n := wikiLink(line[from:]); n > 0 && !strings.HasSuffix(r.uncomment(line[from:]), "]]]") {
		return 0, false
	}
	for i := skipBlanks(line, from+1); i < end; {
		s := line[i:]
		switch {
		case s[0] == ']':
			return i + 1, endsLine(line, i+1)
		case s[0] == ',':
			i++
		case s[0] == '"' || s[0] == '\'':
			text, width := quoted(s, ",]")
			if width == 0 {
				return 0, false
			}
			r.values = append(r.values, Value{text, i, i + width})
			i += width
		case s[0] == '{' || s[0] == '[' && wikiLink(s) == 0 || r.isSyntax(s):
			return 0, false
		default:
			item := strings.TrimRight(s[:itemEnd(s, true)], " \t")
			r.plain(item, i)
			i += len(item)
		}
		i = skipBlanks(line, i)
	}
	return 0, false
}

// wikiLink returns the width of the [[link]] that starts s, or 0.
func wikiLink(s string) int {
	if !strings.HasPrefix(s, "[[") {
		return 0
	}
	if i := 2 + strings.IndexAny(s[2:], "[]"); i > 2 && strings.HasPrefix(s[i:], "]]") {
		return i + 2
	}
	return 0
}

// itemEnd finds the first comma, or in a flow list the closing bracket, that
// is outside a glob's or a link's own brackets.
func itemEnd(s string, flow bool) int {
	depth := 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ']' || c == '}'):
			depth--
		case depth == 0 && (c == ',' || flow && c == ']'):
			return i
		}
	}
	return len(s)
}

// Split reads "a, b" as a list.
func Split(s string) []string {
	var list []string
	for s != "" {
		end := itemEnd(s, false)
		if item := strings.TrimSpace(s[:end]); item != "" {
			list = append(list, item)
		}
		s = s[min(end+1, len(s)):]
	}
	return list
}

func (r *reader) blockList(pos int) bool {
	indent := -1
	for pos < r.entry.End {
		line, next := source.Line(r.text, pos)
		if i := skipBlanks(line, 0); i < len(line) && line[i] != '#' {
			if !isItem(line[i:]) {
				return false
			}
			if indent < 0 {
				indent = i
				r.entry.From = pos + i
			}
			from := skipBlanks(line, i+1)
			if s := line[from:]; s != "" && (isCollection(s) || opensQuote(s)) {
				return false
			}
			if _, ok := r.scalar(pos+from, pos+len(line)); !ok {
				return false
			}
		}
		pos = next
	}
	r.entry.Kind = BlockList
	return true
}

// isCollection reports whether a list item is itself a list or a mapping.
func isCollection(s string) bool {
	if s[0] == '[' {
		return wikiLink(s) == 0
	}
	if s[0] == '"' || s[0] == '\'' {
		_, width := cutKey(s)
		return width > 0
	}
	s, _, _ = strings.Cut(s, " #")
	return isItem(s) || strings.HasSuffix(s, ":") || strings.Contains(s, ": ")
}

// folded reads the evenly indented ">-" block that YAML writers make of a long title.
func (r *reader) folded(pos int) bool {
	var text strings.Builder
	for indent := -1; pos < r.entry.End; {
		line, next := source.Line(r.text, pos)
		i := len(line) - len(strings.TrimLeft(line, " "))
		if i == 0 || indent >= 0 && i != indent || line[i] == '\t' || pos+len(line) < next && isBlank(r.text[pos+len(line)]) {
			return false
		}
		if indent >= 0 {
			text.WriteByte(' ')
		}
		text.WriteString(line[i:])
		indent = i
		pos = next
	}
	r.values = append(r.values, Value{text.String(), r.entry.From, r.entry.To})
	return true
}
