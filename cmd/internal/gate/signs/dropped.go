package signs

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Edit is a file's text before and after one change.
type Edit struct{ Before, After string }

// keywords say nothing about whose line it is.
var keywords = strings.Fields(`and as async await case class const def do done echo elif else end export exports false fi fn for from func
	function if import in int is let new nil none not null or package pub public return self static string the then this true var void while`)

// Dropped returns the lines that landed added to a file, and that work takes out again. A line
// that work only edits is not among them: what counts is whether the words that landed brought
// are still in the lines that take its place, as when two additions to one list are merged.
//
// own is the file as the work had it before it met landed, or "". A line from there is no edit of
// landed's, however alike the two are, so it stands in for one only if it has all those words.
func Dropped(landed, work Edit, own string) []string {
	remaining := lineSet(work.After)
	present := lineSet(work.Before)
	dropped := slices.DeleteFunc(Gained(landed.Before, landed.After), func(line string) bool { return !present[line] || remaining[line] })
	if len(dropped) == 0 {
		return nil
	}
	brought := broughtBy(landed, dropped)
	gained := Gained(work.Before, work.After)
	if lacking(gained, brought) == 0 {
		return nil
	}
	older := lineSet(own)
	edits := slices.DeleteFunc(gained, func(line string) bool { return older[line] })
	if 2*lacking(edits, brought) < len(brought) {
		return nil
	}
	return dropped
}

// lacking counts the tokens that none of some lines has.
func lacking(lines, tokens []string) (count int) {
	present := countTokens(lines)
	for _, token := range tokens {
		if present[token] == 0 {
			count++
		}
	}
	return count
}

// broughtBy returns the tokens that mark some lines as an edit's own: the words that were new to
// the file or, where there are none, whatever the edit put in the place of something else.
func broughtBy(e Edit, lines []string) []string {
	known := countTokens(strings.Split(e.Before, "\n"))
	replaced := countTokens(Gained(e.After, e.Before))
	var fresh, more []string
	for token, count := range countTokens(lines) {
		if known[token] == 0 && isWord(token) {
			fresh = append(fresh, token)
		} else if count > replaced[token] {
			more = append(more, token)
		}
	}
	if len(fresh) > 0 {
		return fresh
	}
	if words := slices.DeleteFunc(slices.Clone(more), func(token string) bool { return !isWord(token) }); len(words) > 0 {
		return words
	}
	return more
}

func isWord(token string) bool {
	isPunctuation := len(token) == 1 && strings.ContainsAny(token, "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~")
	return !isPunctuation && !slices.Contains(keywords, strings.ToLower(token))
}

// countTokens counts words, numbers and single marks.
func countTokens(lines []string) map[string]int {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }
	counts := map[string]int{}
	for _, line := range lines {
		for line = strings.TrimSpace(line); line != ""; {
			length := len(line) - len(strings.TrimLeftFunc(line, inWord))
			if length == 0 {
				_, length = utf8.DecodeRuneInString(line)
			}
			counts[line[:length]]++
			line = strings.TrimSpace(line[length:])
		}
	}
	return counts
}

func lineSet(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}
