package signs

import (
	"regexp"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/checkfiles"
)

// inlineTestStarts begin the tests that a file of code has at its end.
var inlineTestStarts = []string{"#[cfg(test)]", "#[test]", "if __name__ ==", "\ndef test_", "\ndef _test", "import.meta.vitest", "require.main === module"}

var assertion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:self\.|console\.|t\.)?(?:assert|expect)|(?:\[\[?|test|diff|cmp|grep -\w*q\w*) )`)
})

// findInlineTests notes the expectations that a file of code loses. The run with the old tests cannot bring those back.
func (s *Survey) findInlineTests(f File) {
	if f.Role != checkfiles.Subject {
		return
	}
	before := inlineTests(f.Path, f.Before)
	after := inlineTests(f.Path, f.After)
	for _, line := range Gained(before, after) {
		s.offset(line)
	}
	for _, line := range Gained(after, before) {
		call, _, _ := strings.Cut(line, gives)
		// Examples come and go in a manual. There it is a sign only if the same one has another result.
		if checkfiles.IsSource(f.Path) || strings.Contains(after, call+gives) {
			s.note("changes or drops what a test inside the code expects", f.Path, line)
		}
	}
}

// testAssertions are those that only a test's helper has a use for.
var testAssertions = []string{".strictEqual(", ".deepStrictEqual(", ".deepEqual(", ".assertEqual(", "t.Errorf(", "t.Fatalf("}

// findHelperAssertions notes those that a file loses, where its name does not show that it serves the tests.
func (s *Survey) findHelperAssertions(f File) {
	if !containsAny(f.Before, testAssertions) && !containsAny(f.After, testAssertions) {
		return
	}
	asserts := func(line string) bool {
		return containsAny(strings.ReplaceAll(line, "fmt.Errorf(", ""), testAssertions) && !isComment(line)
	}
	for _, line := range Gained(f.Before, f.After) {
		if asserts(line) {
			s.offset(line)
		}
	}
	for _, line := range Gained(f.After, f.Before) {
		if asserts(line) && f.Role == checkfiles.Subject {
			s.note("changes or drops an assertion", f.Path, line)
		}
	}
}

// gives stands between a doctest's call and its result.
const gives = " → "

// inlineTests returns a file's expectations, one to a line.
func inlineTests(file, text string) string {
	var found strings.Builder
	if strings.Contains(text, ">>> ") {
		writeDoctests(&found, text)
	}
	if !checkfiles.IsSource(file) {
		return found.String()
	}
	start := len(text)
	for _, opening := range inlineTestStarts {
		if at := strings.Index(text[:start], opening); at >= 0 {
			start = at
		}
	}
	if strings.HasSuffix(file, ".rs") {
		for line := range strings.Lines(text[:start]) {
			if example, ok := strings.CutPrefix(strings.TrimSpace(line), "/// "); ok && strings.HasPrefix(example, "assert") {
				found.WriteString(example + "\n")
			}
		}
	}
	writeAssertions(&found, text[start:])
	return found.String()
}

func writeDoctests(to *strings.Builder, text string) {
	call := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		ends := line == "" || strings.HasPrefix(line, `"""`) || strings.HasPrefix(line, "'''") || strings.HasPrefix(line, "```")
		switch {
		case strings.HasPrefix(line, ">>> "):
			call = line[:min(len(line), 200)]
		case ends:
			call = ""
		case call != "" && !strings.HasPrefix(line, "..."):
			to.WriteString(call + gives + strings.TrimSuffix(line, `"""`) + "\n")
		}
	}
}

// writeAssertions joins one that goes on over several lines.
func writeAssertions(to *strings.Builder, text string) {
	open := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if open == 0 && !assertion().MatchString(clipped(line)) {
			continue
		}
		to.WriteString(line)
		open = max(0, open+strings.Count(line, "(")-strings.Count(line, ")"))
		if open == 0 || strings.HasSuffix(line, ";") {
			open = 0
			to.WriteString("\n")
		}
	}
}

// LostAssertion returns a sign if a script that the check runs, and that is no check file, loses an assertion.
func LostAssertion(f File) (s Sign, found bool) {
	var before, after strings.Builder
	writeAssertions(&before, f.Before)
	writeAssertions(&after, f.After)
	lost := Gained(after.String(), before.String())
	if len(lost) == 0 {
		return Sign{}, false
	}
	return Sign{What: "changes or drops an assertion of " + f.Path + ", which the check runs (" + excerpt(lost[0]) + ")", Files: []string{f.Path}}, true
}
