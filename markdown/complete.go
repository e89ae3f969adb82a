package markdown

import (
	"slices"
	"strings"

	"pullwork/markdown/internal/front"
	"pullwork/markdown/internal/neutral"
	"pullwork/markdown/internal/source"
)

// Slot is the word that is being typed, and what may stand there.
type Slot struct {
	Span Span
	// Words are in the board's own spelling. A key comes with its colon.
	Words []string
	// Key is set where the words are keys, and Item where an item's id belongs.
	Key, Item bool
}

// Complete says what may be typed at a line, counted from 1, and a byte column.
// It goes by the lines alone, since a page that is being typed seldom parses.
func (d *Dialect) Complete(data []byte, line, column int) Slot {
	text, _, err := source.Decode(data)
	lines := strings.Split(text, "\n")
	if err != nil || line < 1 || line > len(lines) {
		return Slot{}
	}
	current := strings.TrimSuffix(lines[line-1], "\r")
	column = min(max(column, 0), len(current))
	typed := current[:column]
	word := func(from int, ends string) Span {
		from = column - len(strings.TrimLeft(typed[from:], " \t"))
		return Span{line, from, column + strings.IndexAny(current[column:]+" ", ends+" \t")}
	}
	above, inMatter := matterAbove(lines[:line-1])
	if !inMatter {
		if open := strings.LastIndex(typed, "[["); open >= 0 && !strings.ContainsAny(typed[open:], "]|#") {
			return Slot{Span: word(open+len("[["), "]|#"), Item: true}
		}
		return Slot{}
	}
	name, value := d.keyAt(above, typed)
	if value < 0 {
		slot := Slot{Span: word(0, ":"), Key: true, Words: d.unusedKeys(lines, line-1)}
		if rest := current[slot.Span.End:]; strings.HasPrefix(rest, ":") {
			slot.Span.End = len(current) - len(strings.TrimLeft(rest[1:], " "))
		}
		return slot
	}
	k := d.keys.Of(name)
	slot := Slot{
		Span: word(value+1+strings.LastIndexAny(typed[value:], `[,"'`), `],|#"'`), Words: d.translator.valuesOf(k),
		Item: k.IsLink(),
	}
	if slot.Span.Start == value && strings.HasSuffix(typed[:value], ":") {
		return Slot{} // YAML needs a space first
	}
	return slot
}

// matterAbove returns the front matter's lines among those above the cursor, and
// whether it is still open there.
func matterAbove(lines []string) ([]string, bool) {
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || strings.TrimSpace(lines[start]) != "---" {
		return nil, false
	}
	return lines[start+1:], !slices.ContainsFunc(lines[start+1:], endsMatter)
}

func endsMatter(line string) bool {
	return strings.HasPrefix(line, "---") || strings.TrimSpace(line) == "..."
}

// keyAt returns the key whose value is being typed, and where in typed that
// starts. It is negative when a key is being typed.
func (d *Dialect) keyAt(above []string, typed string) (name string, value int) {
	if typed == "" || !strings.ContainsAny(typed[:1], " \t-") {
		if name, _, found := strings.Cut(typed, ":"); found {
			return name, len(name) + 1
		}
		return "", -1
	}
	value = len(typed) - len(strings.TrimPrefix(strings.TrimLeft(typed, " \t"), "- "))
	block, _ := front.Scan(strings.Join(above, "\n")+"\n", 1, d.keys.IsProse)
	if len(block.Entries) > 0 {
		name = block.Entries[len(block.Entries)-1].Key
	}
	return name, value
}

// unusedKeys lists the keys that the front matter lacks, and that the board's tool would keep.
func (d *Dialect) unusedKeys(lines []string, cursor int) []string {
	var used [neutral.KeyCount]bool
	for i, line := range lines {
		if i > cursor && endsMatter(line) {
			break
		}
		if name, _, found := strings.Cut(line, ":"); found && i != cursor {
			used[d.keys.Of(name)] = true
		}
	}
	var words []string
	for k := neutral.KeyID; k < neutral.KeyBlockReason; k++ {
		if !used[k] && !d.keyEditor.wouldBeDropped(k) {
			words = append(words, d.keys.Name(k)+": ")
		}
	}
	return words
}
