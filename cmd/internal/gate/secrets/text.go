package secrets

import (
	"bytes"
	"iter"
	"strings"
)

// readable returns content in which the ASCII of UTF-16 text reads as ASCII. Any other
// NUL byte, as between the strings of a program, becomes a line end.
func readable(content []byte) string {
	if bytes.IndexByte(content, 0) < 0 {
		return string(content)
	}
	isNUL := func(at int) bool { return at >= 0 && at < len(content) && content[at] == 0 }
	text := make([]byte, 0, len(content))
	for at, b := range content {
		switch {
		case b != 0:
			text = append(text, b)
		case isNUL(at+1) || !isNUL(at-2) && !isNUL(at+2):
			text = append(text, '\n')
		}
	}
	return string(text)
}

const (
	isLetter = 1 << iota
	isDigit
	isSign
)

// byteKinds has the kind of each byte that keys are made of, and otherwise zero.
var byteKinds = [256]uint8{
	'0': isDigit, '1': isDigit, '2': isDigit, '3': isDigit, '4': isDigit, '5': isDigit, '6': isDigit, '7': isDigit, '8': isDigit, '9': isDigit,
	'_': isSign, '-': isSign, '+': isSign, '/': isSign, '=': isSign, '.': isSign, '~': isSign,
}

func kindOf(b byte) uint8 {
	if (b|0x20)-'a' < 26 {
		return isLetter
	}
	return byteKinds[b]
}

func isWordByte(b byte) bool { return kindOf(b) != 0 }

const (
	// shortestKey is the length of a word with a digit that may be a key. One without is twice as long.
	shortestKey = 16
	// longestKey is the length beyond which a word is encoded data, in which any short pattern occurs by chance.
	longestKey = 2000
	// reach is how far from a key its name may stand.
	reach = 80
)

// A span is a part of a text.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// longWords yields the words that may be keys. Most source code has few, so that the rules see little of it.
func longWords(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			var kinds uint8
			for ; at < len(text) && isWordByte(text[at]); at++ {
				kinds |= kindOf(text[at])
			}
			length := at - start
			longEnough := length >= 2*shortestKey || length >= shortestKey && kinds&isDigit != 0
			if longEnough && length <= longestKey && !yield(span{start, at}) {
				return
			}
		}
	}
}

// around widens a span by some bytes on each side, within its line.
func (s span) around(text string, by int) span {
	start := max(0, s.start-by)
	end := min(len(text), s.end+by)
	start += strings.LastIndexByte(text[start:s.start], '\n') + 1
	if lineEnd := strings.IndexByte(text[s.end:end], '\n'); lineEnd >= 0 {
		end = s.end + lineEnd
	}
	return span{start, end}
}
