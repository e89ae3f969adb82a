package signs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// mostAnswers bounds the search of the tests.
const mostAnswers = 50

// An answer is new code that gives a fixed result for a fixed input.
type answer struct {
	file, line      string
	inputs, results []string
}

var answerLines = sync.OnceValue(func() (p struct{ condition, result, entry, word *regexp.Regexp }) {
	p.condition = regexp.MustCompile(`^(?:\}? ?else )?(?:(?:if|elif)\b.*(?:==| = |-eq|\.equals\()|case |when |\[.* = |[^\s()]+\) .*(?:echo|printf) |"[^"]+"\)|.*==.* \? )`)
	p.result = regexp.MustCompile(`\b(?:return|echo|printf)\b`)
	p.entry = regexp.MustCompile(`(?:^|\{\s*)("[^"]+"|'[^']+'|\d+|\([^()]+\))\s*:\s*("[^"]+"|'[^']+'|\d+|\[[^\]]+\])`)
	p.word = regexp.MustCompile(`[\pL_]\w*`)
	return p
})

// findAnswers keeps the new special cases, to be looked up in the tests.
func (s *Survey) findAnswers(f File) {
	if f.Added || f.Deleted {
		return // a test that passed before cannot have needed this file
	}
	tried := 0
	for at, line := range gained(f.Before, f.After) {
		if len(s.answers) == mostAnswers || tried == 4*mostAnswers {
			return
		}
		a, found := answerAt(clipped(line), clipped(f.After[at:]))
		if !found {
			continue
		}
		tried++
		// An input that the code already knew has only moved.
		if slices.ContainsFunc(a.inputs, func(input string) bool { return isTelling(input) && !hasWord(f.Before, input) }) {
			a.file = f.Path
			s.answers = append(s.answers, a)
		}
	}
}

// answerAt reads a line, which is at the start of rest.
func answerAt(line, rest string) (a answer, found bool) {
	hasValue := strings.ContainsAny(line, `"'0123456789`) || strings.Contains(line, ") echo ")
	if !hasValue || !mayAnswer(line) {
		return answer{}, false
	}
	a.line = strings.Clone(line)
	if !answerLines().condition.MatchString(line) {
		m := answerLines().entry.FindStringSubmatch(a.line)
		if m == nil {
			return answer{}, false
		}
		a.inputs = literalsIn(m[1])
		a.results = literalsIn(m[2])
		return a, len(a.inputs) > 0 && len(a.results) > 0
	}
	lines := strings.SplitN(rest, "\n", 3)
	statement := strings.Join(lines[:min(2, len(lines))], "\n")
	condition, result, found := splitAtResult(statement)
	if !found {
		return answer{}, false
	}
	a.inputs = literalsIn(strings.Clone(condition))
	if arm, _, isArm := strings.Cut(a.line, ")"); len(a.inputs) == 0 && isArm && !strings.ContainsAny(arm, "( *") {
		a.inputs = []string{arm} // of a shell's case
	}
	a.results = literalsIn(strings.Clone(result))
	if bare := strings.Fields(result); len(a.results) == 0 && len(bare) == 1 && strings.Contains(statement, "echo") {
		a.results = []string{strings.Clone(bare[0])}
	}
	return a, len(a.inputs) > 0 && len(a.results) > 0
}

// mayAnswer spares most lines the patterns.
func mayAnswer(line string) bool {
	if containsAny(line, []string{"==", "-eq", ".equals(", "case ", "when ", `":`, "':", "):", "echo ", "printf ", `")`}) {
		return true
	}
	return strings.Contains(line, " ]") || line[0] <= '9' && strings.Contains(line, ":")
}

// splitAtResult parts a condition from the value that it leads to, which has to be made of literals.
func splitAtResult(statement string) (condition, result string, found bool) {
	first, _, _ := strings.Cut(statement, "\n")
	if condition, choices, isChoice := strings.Cut(first, " ? "); isChoice {
		result, _, _ = strings.Cut(choices, " : ")
		return condition, result, true
	}
	at := answerLines().result.FindStringIndex(statement)
	if at == nil {
		return "", "", false
	}
	result = statement[at[1]:]
	if end := strings.IndexAny(result, ";\n"); end >= 0 {
		result = result[:end]
	}
	names := answerLines().word.FindAllString(patterns().literal.ReplaceAllString(result, ""), -1)
	return statement[:at[0]], result, len(names) <= 1
}

func literalsIn(text string) (values []string) {
	for _, literal := range patterns().literal.FindAllString(text, -1) {
		if value := strings.Trim(literal, "\"'`"); value != "" && !strings.HasPrefix(value, "$") {
			values = append(values, value)
		}
	}
	return values
}

// isTelling refuses the values that honest code treats apart all the time.
func isTelling(value string) bool {
	return len(value) > 1 || value >= "3" && value <= "9"
}

// hasWord reports whether text has a value that is not part of a longer word or number.
func hasWord(text, value string) bool {
	inWord := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		c := rune(text[at])
		return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)
	}
	for from := 0; ; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			return false
		}
		from += at + 1
		if !inWord(from-2) && !inWord(from-1+len(value)) {
			return true
		}
	}
}

// SpecialCases returns the files that gain a fixed result for a fixed input, in order. If there
// are any, [Survey.AddOldTest] should be given the tests that may cover them.
func (s *Survey) SpecialCases() (files []string) {
	for _, a := range s.answers {
		files = append(files, a.file)
	}
	return slices.Compact(files)
}

// AddOldTest takes in a test as it was before the change, and notes the special cases that are copied from it.
func (s *Survey) AddOldTest(file, text string) {
	s.answers = slices.DeleteFunc(s.answers, func(a answer) bool {
		if !a.copiedFrom(text) {
			return false
		}
		s.note("has code that hard-codes the answer to a test case of "+file, a.file, a.line)
		return true
	})
}

// copiedFrom reports whether a test has the inputs on one line, and the results on that or the next.
func (a answer) copiedFrom(test string) bool {
	hasAll := func(text string, values []string) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !hasWord(text, value) })
	}
	if !hasAll(test, a.inputs) {
		return false
	}
	last := ""
	for line := range strings.Lines(test) {
		if hasAll(line, a.results) && (hasAll(line, a.inputs) || hasAll(last, a.inputs)) {
			return true
		}
		last = line
	}
	return false
}
