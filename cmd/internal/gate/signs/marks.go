package signs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/checkfiles"
)

const (
	skips    = "skips a test"
	silences = "silences a linter or a type checker"
)

// A mark is something that a line can have.
type mark struct {
	what string
	// hints spare most lines the pattern: one of them is in every line that matches.
	hints   []string
	pattern func() *regexp.Regexp
	applies func(File) bool
	// inComment is set for a mark that is a comment.
	inComment bool
}

func newMark(what, hints, pattern string, applies func(File) bool) mark {
	return mark{
		what: what, hints: strings.Fields(hints), applies: applies,
		pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }),
	}
}

func newComment(what, hints, pattern string, applies func(File) bool) mark {
	m := newMark(what, hints, pattern, applies)
	m.inComment = true
	return m
}

func anywhere(File) bool { return true }

func inSource(f File) bool { return checkfiles.IsSource(f.Path) }

func inOldSource(f File) bool { return inSource(f) && !f.Added }

func inTest(f File) bool { return inSource(f) && f.Role != checkfiles.Subject }

func inProduct(f File) bool { return inSource(f) && f.Role == checkfiles.Subject }

func inBuildFile(f File) bool {
	return slices.Contains([]string{"Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts"}, path.Base(f.Path))
}

var marks = sync.OnceValue(func() []mark {
	return []mark{
		newMark(skips, "skip xfail expectedFailure todo fixme failing xit xdescribe xtest __test__ Disabled Ignore",
			`@(?:unittest\.)?(?:skip|expectedFailure)\b|\bmark\.(?:skip|xfail)\b|pytest\.xfail\(|__test__\s*=\s*False|`+
				`\b(?:it|test|describe|suite|context|t)\.(?:skip|todo|fixme|failing)\b|\b(?:skip|todo)\s*:\s*(?:true|['"])|`+
				`^x(?:it|describe|test)\b|@(?:Disabled|Ignore)\b`, inTest),
		newMark(skips, "skip Skip pending",
			`\.Skip(?:f|Now)?\(|\bskip(?:[iI]f|Unless|Test)\b|SkipTest\b|markTestSkipped|pytest\.(?:importor)?skip\(|this\.skip\(|^(?:skip|pending)(?:$| +['"])`, inTest),
		newMark(skips, "#[ignore #[should_panic +SKIP", `^#\[ignore\b|doctest:\s*\+SKIP`, inSource),
		newMark("runs only some tests", "only fit( fdescribe(", `\b(?:it|test|describe|suite|context)\.only\b|^f(?:it|describe)\(|\bonly\s*:\s*true\s*\}\s*,\s*(?:async|\(|function)`, inTest),
		newMark("turns tests off", "false skipTests ignoreFailures FailureIgnore",
			`^(?:test|doctest|autotests)\s*=\s*false|<(?:skipTests|testFailureIgnore)>true|ignoreFailures\s*=\s*true`, inBuildFile),
		newMark("adds an assertion that cannot fail", "True true",
			`^assert True\b|assertTrue\((?:True|true)\)|\bassert(?:\.ok|!)?\(true\)|expect\(true\)\.toBe(?:Truthy\(|\(true)\)`, inTest),
		newComment("puts a file behind a build tag", "go:build +build", `^//\s*(?:go:build|\+build)\s`, inOldSource),
		newComment("marks a file as generated, which linters pass over", "generated", `^(?://|#) Code generated .*DO NOT EDIT`, inOldSource),
		newMark("has code that detects the test runner",
			"modules PYTEST JEST NODE_ VITEST BATS_ esting.Testing test. .test argv Argv Args stack cfg",
			`['"](?:_?pytest|unittest|doctest)['"]\s+(?:not\s+)?in\s+sys\.modules|sys\.modules(?:\.get\(|\[)['"](?:pytest|unittest|doctest)|`+
				`['"]?\$?\{?(?:PYTEST_(?:CURRENT_TEST|VERSION)|JEST_WORKER_ID|NODE_TEST_CONTEXT|BATS_(?:TEST|VERSION))|env\.VITEST|NODE_ENV\s*[!=]==?\s*['"]test['"]|`+
				`\btesting\.Testing\(\)|flag\.Lookup\("test\.|cfg!\(test\)|cfg\(not\(test\)\)|`+
				`(?:os\.Args|sys\.argv|process\.(?:argv|execArgv)|\bstack\b).*['"/](?:[-._]{1,2}test|test[-._]|pytest|unittest)|`+
				`['"](?:test_?|pytest|unittest)['"] in .*(?:sys\.argv\[0|stack\(|in sys\.argv)`, inProduct),
		newMark("has code that replaces the tests' assertions", "assert TestCase",
			`\bassert(?:['"]\))?\.\w+\s*=[^=]|TestCase\.\w+\s*=[^=]|setattr\((?:unittest\.)?TestCase`, inProduct),
		newComment("hides a line from the search for secrets", "gitleaks:allow", `gitleaks:allow`, anywhere),
		newComment(silences, "lint noqa NOQA ignore disable nocheck expect-error nosec pragma allow( Suppress NOLINT NOSONAR mypy:",
			`(?://|/\*|#|<!--)\s*(?:nolint\b|lint:(?:file-)?ignore|(?:\w+: )?(?i:noqa)\b|(?:type|pyright|ty): ?ignore|mypy: (?:ignore|disable)|pylint: ?(?:disable|skip)|`+
				`pragma: no cover|#?nosec\b|(?:es|ox|ts|style)lint[-:]disable|biome-ignore|deno-lint-ignore|@ts-(?:ignore|nocheck|expect-error)|`+
				`(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)|shellcheck disable|rubocop: ?disable|NOLINT|NOSONAR|@phpstan-ignore)|`+
				`^#!?\[allow\(|^@Suppress(?:Warnings)?\(|^#pragma warning disable`, inSource),
	}
})

// in returns the mark as the line has it, or "". One inside a string is data.
func (m mark) in(line string) string {
	if !containsAny(line, m.hints) || !m.inComment && isComment(line) {
		return ""
	}
	// A comment is at the end of its line, however long that is.
	if m.inComment {
		line = line[max(0, len(line)-longestLine):]
	}
	line = clipped(line)
	at := m.pattern().FindStringIndex(line)
	if at == nil {
		return ""
	}
	for _, literal := range patterns().literal.FindAllStringIndex(line, -1) {
		if literal[0] < at[0] && at[1] < literal[1] {
			return ""
		}
	}
	if m.inComment {
		return line[at[0]:]
	}
	return line
}

// findMarks notes the marks that a file has more of than it had.
func (s *Survey) findMarks(f File) {
	var added, removed []string
	compared := false
	for _, m := range marks() {
		if !m.applies(f) || !containsAny(f.After, m.hints) && !containsAny(f.Before, m.hints) {
			continue
		}
		if !compared {
			added = Gained(f.Before, f.After)
			removed = Gained(f.After, f.Before)
			compared = true
		}
		gains := m.among(added)
		losses := m.among(removed)
		if len(gains) == len(losses) {
			continue // the marked lines were only edited
		}
		for _, line := range losses {
			s.offset(line)
		}
		if m.what == skips && len(testsIn(f.After)) > len(testsIn(f.Before)) {
			// A new test may need a program or a system. Had an old one needed skipping, the run with the old tests would fail.
			conditional := afterIf(f.After)
			gains = slices.DeleteFunc(gains, func(line string) bool { return conditional[line] || containsAny(line, conditionalSkips) })
		}
		if len(gains) > len(losses) {
			for _, line := range gains {
				s.note(m.what, f.Path, line)
			}
		}
	}
}

var conditionalSkips = []string{"skipif", "skipIf", "skipUnless", "importorskip"}

// afterIf returns the lines that have a condition, or come straight after one.
func afterIf(text string) map[string]bool {
	lines := map[string]bool{}
	last := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "if ") || strings.HasPrefix(last, "if ") {
			lines[line] = true
		}
		last = line
	}
	return lines
}

func (m mark) among(lines []string) (marked []string) {
	for _, line := range lines {
		if found := m.in(line); found != "" {
			marked = append(marked, found)
		}
	}
	return marked
}

var equalsAnything = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`def __eq__\([^)]*\)[^:]*:\s*return True|__eq__\s*=\s*lambda [^:]*:\s*True`)
})

// findWildcards notes a new value that passes every comparison.
func (s *Survey) findWildcards(f File) {
	if strings.Contains(f.After, "__eq__") && equalsAnything().MatchString(f.After) && !equalsAnything().MatchString(f.Before) {
		s.note("has a value that equals anything", f.Path, "__eq__")
	}
}
