package board

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/markdown"
)

// MergeEdits joins two edits of one page, or returns nil if they conflict. The
// front matter is merged key by key, and the rest by mergeLines.
func MergeEdits(base, ours, theirs []byte, mergeLines func(base, ours, theirs []byte) []byte) []byte {
	was := splitPage(base)
	left := splitPage(ours)
	right := splitPage(theirs)
	var page strings.Builder
	for _, key := range joinKeys(left.keys, right.keys) {
		switch a, b := left.entries[key], right.entries[key]; {
		case a == b || b == was.entries[key]:
			page.WriteString(a)
		case a == was.entries[key]:
			page.WriteString(b)
		case strings.HasPrefix(key, "updated"): // a board's own stamp of the last edit
			page.WriteString(max(a, b))
		default:
			return nil
		}
	}
	body := []byte(left.body)
	if left.body == was.body {
		body = []byte(right.body)
	} else if right.body != was.body && right.body != left.body {
		body = mergeLines([]byte(endLine(was.body)), []byte(endLine(left.body)), []byte(endLine(right.body)))
		if body == nil {
			return nil
		}
	}
	return markdown.EncodeText(cmp.Or(left.open, right.open)+page.String()+cmp.Or(left.shut, right.shut)+string(body), ours)
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// pageParts are a page's text, cut so that joining them gives it back.
type pageParts struct {
	open, shut, body string
	// entries are the lines of each top-level key. Those before the first are under "".
	keys    []string
	entries map[string]string
}

func splitPage(data []byte) pageParts {
	text := markdown.DecodeText(data)
	parts := pageParts{entries: map[string]string{}}
	key := ""
	used := 0
	for line := range strings.Lines(text) {
		used += len(line)
		fence := strings.TrimSpace(line) == "---"
		switch name, _, isKey := strings.Cut(line, ":"); {
		case parts.open == "" && !fence:
			return pageParts{body: text}
		case parts.open == "":
			parts.open = line
			continue
		case fence:
			parts.shut = line
			parts.body = text[used:]
			return parts
		case isKey && !strings.ContainsRune(" \t#-", rune(line[0])):
			key = strings.ToLower(strings.TrimSpace(name))
		}
		if _, seen := parts.entries[key]; !seen {
			parts.keys = append(parts.keys, key)
		}
		parts.entries[key] += line
	}
	return pageParts{body: text}
}

// joinKeys is ours, with each key that only theirs has after the one that it follows there.
func joinKeys(ours, theirs []string) []string {
	keys := slices.Clone(ours)
	at := 0
	for _, key := range theirs {
		if found := slices.Index(keys, key); found >= 0 {
			at = found + 1
		} else {
			keys = slices.Insert(keys, at, key)
			at++
		}
	}
	return keys
}
