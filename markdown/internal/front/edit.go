package front

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"pullwork/markdown/internal/source"
)

// Content is a value to write.
type Content struct {
	Values []string // at least one, unless it is a list
	List   bool
	// KeepScalar writes a list of one as a bare value where the entry has one now.
	KeepScalar bool
	// Typed lets a YAML reader take 3 for a number and true for a boolean.
	// Otherwise they are quoted, so that the SHA 12e4567 stays text.
	Typed bool
}

// Remove returns the block's text without e.
func (b *Block) Remove(e *Entry) string { return b.Text[:e.Start] + b.Text[e.End:] }

// Add returns the block's text with a new last entry.
func (b *Block) Add(key string, c Content, eol string) string {
	return b.Text + b.indent + key + ": " + b.inline(nil, c) + eol
}

// Replace returns the block's text with a new value for e. It keeps the key,
// comments, the style of quotes and of a list, and the items that stay.
func (b *Block) Replace(e *Entry, c Content) string {
	if e.Kind == BlockList && !e.byLibrary && len(e.Values) > 0 && len(c.Values) > 0 {
		return b.replaceItems(e, c, source.EOL(b.Text[e.Start:]))
	}
	from := e.From
	to := e.To
	value := b.inline(e, c)
	line, next := source.Line(b.Text, e.Start)
	if end := e.Start + len(line); next < e.End && (from >= end || b.Text[from] == '#') {
		// The old value starts on a later line; the key's line may end in a comment.
		return b.Text[:e.afterColon] + " " + value + b.Text[e.afterColon:next] + b.Text[e.End:]
	}
	if from == to {
		from = e.afterColon
		to = e.afterColon
	}
	if from == e.afterColon {
		value = " " + value
	}
	if e.byLibrary && next >= e.End {
		to = from + valueEnd(b.Text[from:to])
	}
	if to < len(b.Text) && b.Text[to] == '#' {
		value += " "
	}
	return b.Text[:from] + value + b.Text[to:]
}

// valueEnd returns where a one-line value ends and the blanks before its comment begin.
func valueEnd(s string) int {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(s), &doc) != nil || len(doc.Content) == 0 {
		s, _, _ = strings.Cut(s, " #") // an alias, which has no anchor here
		return len(strings.TrimRight(s, " \t"))
	}
	return len(strings.TrimRight(strings.TrimSuffix(s, doc.Content[0].LineComment), " \t"))
}

func (b *Block) inline(e *Entry, c Content) string {
	var quote byte
	kept := map[string]string{}
	if e != nil && len(e.Values) > 0 {
		quote = b.Text[min(e.Values[0].Start, len(b.Text)-1)]
		if e.Kind == FlowList && !e.byLibrary {
			for _, v := range e.Values {
				kept[v.Text] = b.Text[v.Start:v.End]
			}
		}
	}
	wasScalar := c.KeepScalar && e != nil && e.Kind == Scalar && len(e.Values) > 0
	if len(c.Values) == 1 && (!c.List || wasScalar && len(Split(c.Values[0])) == 1) {
		return format(c.Values[0], quote, c.Typed, false)
	}
	items := make([]string, len(c.Values))
	for i, v := range c.Values {
		items[i] = kept[v]
		if items[i] == "" {
			items[i] = format(v, quote, c.Typed, true)
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// replaceItems rewrites a block list. An item that stays keeps its line, and
// comment lines stay above the item that follows them.
func (b *Block) replaceItems(e *Entry, c Content, eol string) string {
	lineStart := func(i int) int { return strings.LastIndexByte(b.Text[:i], '\n') + 1 }
	wanted := make(map[string]bool, len(c.Values))
	for _, v := range c.Values {
		wanted[v] = true
	}
	first := e.Values[0].Start
	pos := lineStart(first)
	var out strings.Builder
	out.WriteString(b.Text[:pos])
	bullet := b.Text[pos:first]
	above := ""
	kept := map[string]string{}
	for _, v := range e.Values {
		start := lineStart(v.Start)
		above += b.Text[pos:start]
		_, pos = source.Line(b.Text, start)
		if wanted[v.Text] && kept[v.Text] == "" {
			kept[v.Text] = above + b.Text[start:pos]
			above = ""
		}
	}
	for _, v := range c.Values {
		line := kept[v]
		delete(kept, v)
		if line == "" {
			line = bullet + format(v, b.Text[first], c.Typed, false) + eol
		}
		out.WriteString(line)
	}
	return out.String() + above + b.Text[pos:]
}

// format writes s on one line, in the given quotes if they can hold it. The
// result never holds "--" before ">", so it is safe inside an HTML comment.
func format(s string, quote byte, typed, flow bool) string {
	escapes := strings.Contains(s, "-->") || strings.Contains(s, "--!>") ||
		strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) })
	switch {
	case escapes || quote == '"':
	case quote == '\'':
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	case isPlain(s, typed, flow):
		return s
	}
	return strings.NewReplacer("-->", `--\x3e`, "--!>", `--!\x3e`).Replace(strconv.Quote(s))
}

// isPlain reports whether s can be written without quotes.
func isPlain(s string, typed, flow bool) bool { return isOrdinary(s) || readsBack(s, typed, flow) }

// isOrdinary finds most titles and paths, for which a YAML parser need not be started. Such a text
// starts with a letter, has no mark that means anything, and is longer than any special word.
func isOrdinary(s string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if len(s) <= len("false") || strings.HasSuffix(s, " ") {
		return false
	}
	return strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789 -_./") == ""
}

// readsBack reports whether YAML readers take s, written without quotes, for that very text.
func readsBack(s string, typed, flow bool) bool {
	if flow && strings.ContainsAny(s, ",[]{}") {
		return false
	}
	doc := "k: " + s
	if flow {
		doc = "k: [" + s + "]"
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(doc), &root) != nil {
		return false
	}
	n := root.Content[0].Content[1]
	if flow && len(n.Content) == 1 {
		n = n.Content[0]
	}
	if n.Kind != yaml.ScalarNode || n.Value != s || n.ShortTag() == "!!null" {
		return false
	}
	switch strings.ToLower(s) {
	case "yes", "no", "on", "off": // booleans to a YAML 1.1 reader
		return typed
	}
	_, err := strconv.ParseFloat(s, 64) // 12e4567 is too large for Go, but infinity to others
	return typed || n.ShortTag() == "!!str" && !errors.Is(err, strconv.ErrRange)
}
