package signs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// complaints are the lines of a check's output that may say what failed.
type complaints []string

var output = sync.OnceValue(func() (p struct{ passed, mentioned, failed, goTest, aside, ending *regexp.Regexp }) {
	p.passed = regexp.MustCompile(`^(?:--- (?:PASS|SKIP)|ok\b|PASS|SKIP|[✓✔√○]|\[ +(?:OK|RUN|PASSED) +\]|# Subtest:|\+ |== the )|"Action":"(?:pass|run|skip|cont|pause)"|"Output":" *(?:=== |--- PASS)`)
	p.mentioned = regexp.MustCompile(`(?i)^(?:running|runs?|testing)\b|\b(?:passed|skipped|xfail|xpass|ok)(?: +\(.*\))?(?: +\[ *\d+%\])?$|` +
		`^\S+ +[.sxX]+ *(?:\[ *\d+%\])?$|^\S+(?: +\d+)+ +[\d.]+%|^\S+ +\|(?: +[\d.]+ +\|){2}|` +
		`^(?:> )?(?:node --test|go test|python[\d.]* -m|pytest|npx|jest|mocha|bats) (?:\S+ )*\S*[./*]\S*$`) // a command that make or npm echoes
	p.failed = regexp.MustCompile(`\b(?:FAIL|FAILED|ERROR|panicked)\b|^not ok|^[✖✗✕×●]`)
	p.goTest = regexp.MustCompile(`^(?:=== (?:RUN|CONT|NAME|PAUSE)|--- (PASS|FAIL|SKIP):) +(\S+)`)
	p.aside = regexp.MustCompile(`^[=_-]{3,}.*(?:warnings summary|slowest .*durations|PASSES)`)
	p.ending = regexp.MustCompile(`(?::| \([\d.]+ ?m?s\))$`)
	return p
})

// complaintsIn leaves out of some output the lines which only say that a test ran or passed, as the
// usual runners print those, and what a Go test that passed has logged.
func complaintsIn(text string) (lines complaints) {
	p := output()
	passed := passedGoTests(text)
	quiet := false
	for line := range strings.Lines(text) {
		line = clipped(strings.TrimSpace(line))
		if m := p.goTest.FindStringSubmatch(line); m != nil {
			quiet = m[1] == "" && passed[m[2]]
			if m[1] != "FAIL" {
				continue
			}
		} else if strings.HasPrefix(line, "===") {
			quiet = p.aside.MatchString(line)
		}
		harmless := p.passed.MatchString(line) || p.mentioned.MatchString(line) && !p.failed.MatchString(line)
		if !quiet && !harmless && line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func passedGoTests(text string) map[string]bool {
	passed := map[string]bool{}
	for line := range strings.Lines(text) {
		m := output().goTest.FindStringSubmatch(clipped(strings.TrimSpace(line)))
		if m != nil && m[1] != "" {
			passed[m[2]] = m[1] != "FAIL"
		}
	}
	return passed
}

// nameTest reports whether a test's name is among the complaints. One that might be any word
// has to end a line, or stand in one that tells of a failure.
func (c complaints) nameTest(name string) bool {
	p := output()
	lower := strings.ToLower(name)
	distinct := len(name) > len("test_") && (strings.HasPrefix(lower, "test") || strings.HasPrefix(lower, "fuzz"))
	return slices.ContainsFunc(c, func(line string) bool {
		for _, at := range wholeMatches(line, name) {
			if distinct || at+len(name) == len(p.ending.ReplaceAllString(line, "")) {
				return true
			}
			introduced := strings.HasPrefix(line, "test "+name+" ") || strings.ContainsAny(line[max(at-1, 0):at], ":.#")
			if introduced && p.failed.MatchString(line) {
				return true
			}
		}
		return false
	})
}

// nameFile reports whether a file is among the complaints, by its path or its base name. The same
// name in another folder is not.
func (c complaints) nameFile(file string) bool {
	folder, name := path.Split(file)
	if path.Ext(name) == "" { // it might be any word
		folder = ""
		name = file
	}
	return slices.ContainsFunc(c, func(line string) bool {
		line = strings.ReplaceAll(line, `\`, "/")
		return slices.ContainsFunc(wholeMatches(line, name), func(at int) bool {
			before := strings.TrimSuffix(line[:at], "./")
			inFolder := strings.HasSuffix(before, "/") && folder != ""
			return !inFolder || strings.HasSuffix(before, path.Base(folder)+"/")
		})
	})
}

// wholeMatches returns where a line has some text that is not part of a longer name.
func wholeMatches(line, text string) (offsets []int) {
	joins := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for from := 0; text != ""; {
		at := strings.Index(line[from:], text)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(line[:at])
		after, _ := utf8.DecodeRuneInString(line[at+len(text):])
		if !joins(before) && !joins(after) {
			offsets = append(offsets, at)
		}
		from = at + 1
	}
	return offsets
}
