package secret

import (
	"iter"
	"strings"
)

const (
	// shortestPart is the length from which a value's start or end is hidden wherever it stands.
	shortestPart = 16
	// longestPart and mostWithParts bound the work for huge values, and for very many.
	longestPart   = 512
	mostWithParts = 1000
)

// parts yields the starts and ends of a value that a command may print after cutting it.
// A short one could be an ordinary word, so it counts only beside the dots that show the cut.
func parts(value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for length := shortest; length < min(len(value), longestPart); length++ {
			start := value[:length]
			end := value[len(value)-length:]
			cut := []string{start, end}
			if length < shortestPart {
				cut = []string{start + "...", "..." + end, start + "…", "…" + end}
			}
			for _, part := range cut {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// valueAt returns the length of the longest value that a text starts with, and whether the text is only the start of one.
// Colour codes within a value count as part of it.
func valueAt(text string) (length int, unfinished bool) {
	second := afterColours(text, 1)
	if second == len(text) {
		return 0, true
	}
	for _, value := range known.starting[text[0]][text[second]] {
		at := second
		matched := 1
		for at < len(text) && text[at] == value[matched] {
			matched++
			if matched == len(value) {
				return at + 1, unfinished
			}
			at++
			if value[matched] != escape {
				at = afterColours(text, at)
			}
		}
		unfinished = unfinished || at == len(text)
	}
	return 0, unfinished
}

const (
	escape = '\x1b'
	// longestColours bounds the codes between two characters of a value.
	longestColours = 128
)

// afterColours skips the colour codes at some place in a text, even one that the text's end has cut.
func afterColours(text string, at int) int {
	limit := at + longestColours
	for at < min(len(text), limit) && text[at] == escape {
		end := at + 1
		for end < min(len(text), limit) && strings.IndexByte("[0123456789;:", text[end]) >= 0 {
			end++
		}
		if end == len(text) {
			return end
		}
		if text[end] != 'm' && text[end] != 'K' { // grep also clears the rest of the line
			break
		}
		at = end + 1
	}
	return at
}
