package signs

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// longestLine is the most of a line that a pattern is tried on.
const longestLine = 1000

// Gained returns the lines that after has more often than before, in order and less their
// indentation. With the texts swapped, it returns those that were lost.
func Gained(before, after string) (lines []string) {
	for _, line := range gained(before, after) {
		lines = append(lines, line)
	}
	return lines
}

// gained is [Gained] with the offset in after of each line.
func gained(before, after string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if after == "" {
			return
		}
		had := map[string]int{}
		for line := range strings.Lines(before) {
			had[strings.TrimSpace(line)]++
		}
		at := 0
		for whole := range strings.Lines(after) {
			line := strings.TrimSpace(whole)
			if had[line] > 0 {
				had[line]--
			} else if line != "" && !yield(at, line) {
				return
			}
			at += len(whole)
		}
	}
}

func clipped(line string) string { return line[:min(len(line), longestLine)] }

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "* ")
}

var patterns = sync.OnceValue(func() (p struct{ literal, longWord *regexp.Regexp }) {
	p.literal = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|\b\d+(?:\.\d+)?\b`)
	p.longWord = regexp.MustCompile(`[\w+/=-]{24,}`)
	return p
})
