package signs

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A TestFile is a file that has tests.
type TestFile struct {
	Path string
	// Package is the import path of a Go file's package, if that is known.
	Package string
}

// A failure is one part of a runner's report, or all the complaints of an output that has no report.
type failure struct {
	lines complaints
	// goPackage is that of a Go test.
	goPackage string
	// placed is set if the files that it names are expected to include the test's own.
	placed bool
}

// Failures are what a check's output says has failed.
type Failures []failure

// FailuresIn goes by the reports of the runners that it knows. Only where there is none, as with
// a home-made check, does it take every line that does not merely say that a test ran or passed.
func FailuresIn(output string) Failures {
	failures := goFailures(output)
	for _, r := range runners() {
		failures = append(failures, r.failuresIn(output)...)
	}
	if len(failures) == 0 {
		return Failures{{lines: complaintsIn(output)}}
	}
	return failures
}

// NameTest reports whether a test of some file has failed, and not just a namesake of it.
func (all Failures) NameTest(file TestFile, name string) bool {
	return slices.ContainsFunc(all, func(f failure) bool { return f.mayBeIn(file) && f.lines.nameTest(name) })
}

// NameFile reports whether a failure names a file.
func (all Failures) NameFile(file TestFile) bool {
	return slices.ContainsFunc(all, func(f failure) bool { return f.mayBeIn(file) && f.lines.nameFile(file.Path) })
}

func (f failure) mayBeIn(file TestFile) bool {
	if f.goPackage != "" && file.Package != "" {
		return f.goPackage == file.Package || f.goPackage == "command-line-arguments"
	}
	ending := path.Ext(file.Path)
	namesSuchFiles := slices.ContainsFunc(f.lines, func(line string) bool { return strings.Contains(line, ending) })
	return !f.placed || !namesSuchFiles || f.lines.nameFile(file.Path)
}

// A runner is how one reports failures. Each begins with a line, and lasts until the next one or an ending line.
type runner struct {
	// sign is somewhere in the output. The others match lines that have been trimmed.
	sign, begin, end *regexp.Regexp
	placed           bool
}

var runners = sync.OnceValue(func() []runner {
	of := func(sign, begin, end string, placed bool) runner {
		return runner{regexp.MustCompile("(?m)" + sign), regexp.MustCompile(begin), regexp.MustCompile(end), placed}
	}
	return []runner{
		// unittest
		of(`^Ran \d+ tests? in `, `^(?:FAIL|ERROR): \S+ \(`, `^Ran \d+ tests? in `, true),
		// pytest
		of(`^=+ short test summary info`, `^(?:FAILED|ERROR) \S.*\.py\b`, ``, true),
		// TAP, as from node and bats
		of(`^1\.\.\d+`, `^not ok\b`, `^(?:ok\b|# Subtest|1\.\.\d|\.\.\.$)`, true),
		// node at a terminal
		of(`^✖ failing tests:`, `^test at `, `^ℹ `, true),
		// jest and vitest
		of(`^ *Test (?:Suites:|Files) `, `^FAIL `, `^(?:PASS |✓ |Test (?:Suites:|Files) |-+\|)`, true),
		// mocha
		of(`^ +\d+ passing`, `^\d+\) `, `^(?:[✓✔√] |\d+ passing|-+\|)`, true),
		// cargo, which names the file that panicked
		of(`^test result: FAILED`, `^(?:test .* FAILED$|---- .* stdout ----$)`, `^(?:test |failures:)`, false),
	}
})

func (r runner) failuresIn(output string) (failures Failures) {
	if !r.sign.MatchString(output) {
		return nil
	}
	open := false
	for line := range strings.Lines(output) {
		line = clipped(strings.TrimSpace(line))
		if r.begin.MatchString(line) {
			failures = append(failures, failure{placed: r.placed})
			open = true
		} else if r.end.MatchString(line) {
			open = false
		}
		if open {
			last := &failures[len(failures)-1]
			last.lines = append(last.lines, line)
		}
	}
	return failures
}

// goFailures has one for each package that failed. Go prints a package's output, and then its result.
func goFailures(output string) (failures Failures) {
	var section strings.Builder
	for line := range strings.Lines(withoutGoEvents(output)) {
		result, rest, _ := strings.Cut(line, "\t")
		switch words := strings.Fields(rest); {
		case result == "FAIL" && len(words) > 1:
			failures = append(failures, failure{lines: complaintsIn(section.String()), goPackage: words[0]})
			section.Reset()
		case result == "ok  " || result == "?   ":
			section.Reset()
		default:
			section.WriteString(line)
		}
	}
	return failures
}

// withoutGoEvents turns the output of `go test -json` into that of `go test -v`, and leaves any other as it is.
func withoutGoEvents(output string) string {
	printed := map[string][]string{}
	for line := range strings.Lines(output) {
		var event struct{ Package, Output string }
		if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &event) != nil {
			event.Output = line
		}
		printed[event.Package] = append(printed[event.Package], event.Output)
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(printed)) {
		lines = append(lines, printed[name]...)
	}
	return strings.Join(lines, "")
}
