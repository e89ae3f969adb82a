package source

import (
	"strings"
	"unicode"
)

// An Excerpt is a piece of one line, and where it starts in the page's text.
type Excerpt struct {
	Text string
	At   int
}

// End returns the offset after the excerpt.
func (e Excerpt) End() int { return e.At + len(e.Text) }

// Cut returns Text[from:to] as an excerpt.
func (e Excerpt) Cut(from, to int) Excerpt { return Excerpt{e.Text[from:to], e.At + from} }

// Trim is [strings.Trim] for an excerpt.
func (e Excerpt) Trim(cutset string) Excerpt {
	rest := strings.TrimLeft(e.Text, cutset)
	return Excerpt{strings.TrimRight(rest, cutset), e.End() - len(rest)}
}

// Words returns the first runs of letters and digits in text, with their offsets in it.
func Words(text string, most int) []Excerpt {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	rest := Excerpt{Text: text}
	var words []Excerpt
	for len(words) < most {
		from := strings.IndexFunc(rest.Text, inWord)
		if from < 0 {
			break
		}
		to := len(rest.Text) - len(strings.TrimLeftFunc(rest.Text[from:], inWord))
		words = append(words, rest.Cut(from, to))
		rest = rest.Cut(to, len(rest.Text))
	}
	return words
}
