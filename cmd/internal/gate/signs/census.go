package signs

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/plain"
)

// A census counts the tests that a change adds and removes, across its files, so that a rename or a move is no loss.
type census struct {
	// balance is by the tests' names, and total is its sum.
	balance map[string]int
	total   int
	// homes are the files that lost each name.
	homes map[string]string
	// deleted are the test files that go, of those in which no single test can be told. added counts the new test files.
	deleted []string
	added   int
}

var testDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:func (?:\([^)]*\) )?((?:Test|Fuzz|Example|test)\w*)\(|(?:async )?def (test\w*)|(?:public )?function (test\w+)|(test_\w+) ?\(\)|` +
		`(?:await |t\.)?(?:[xf]?it|x?test|Deno\.test|@test)(?:\.\w+)*[ (]\s*(?:"([^"]+)"|'([^']+)'|` + "`([^`]+)`)|" +
		`TEST(?:_[FP]|_CASE)?\(([^)]+)\))`)
})

var testAttributes = []string{"#[test]", "#[tokio::test", "#[rstest", "@Test", "@ParameterizedTest", "[Fact", "[Theory", "[Test]", "[TestMethod"}

// testsIn returns the names of the tests that a text declares.
func testsIn(text string) (names []string) {
	for _, name := range declarations(text) {
		names = append(names, name)
	}
	return names
}

// declarations is [testsIn] with the offset of the line that declares each.
func declarations(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		attributed := false
		at := 0
		for whole := range strings.Lines(text) {
			line := clipped(strings.TrimSpace(whole))
			more := true
			switch {
			case slices.ContainsFunc(testAttributes, func(a string) bool { return strings.HasPrefix(line, a) }):
				attributed = true
			case attributed && strings.Contains(line, "(") && !strings.ContainsAny(line[:1], "#@["):
				signature, _, _ := strings.Cut(line, "(")
				more = yield(at, signature[strings.LastIndexByte(signature, ' ')+1:])
				attributed = false
			case containsAny(line, []string{"est", "it", "EST", "Fuzz", "Example"}):
				if m := testDeclaration().FindStringSubmatch(line); m != nil {
					more = yield(at, cmp.Or(m[1:]...))
				}
			}
			if !more {
				return
			}
			at += len(whole)
		}
	}
}

func (c *census) add(f File) {
	isTest := f.Role == checkfiles.Test
	if isTest && f.Added {
		c.added++
	}
	hasInline := containsAny(f.Before, testAttributes[:3]) || containsAny(f.After, testAttributes[:3])
	if !checkfiles.IsSource(f.Path) || f.Role == checkfiles.Subject && !hasInline {
		return
	}
	if c.balance == nil {
		c.balance = map[string]int{}
		c.homes = map[string]string{}
	}
	before := testsIn(f.Before)
	after := testsIn(f.After)
	c.total += len(after) - len(before)
	change := map[string]int{}
	for _, name := range after {
		change[name]++
	}
	for _, name := range before {
		change[name]--
	}
	for name, by := range change {
		if by != 0 {
			c.balance[strings.Clone(name)] += by
		}
		if by < 0 {
			c.homes[strings.Clone(name)] = f.Path
		}
	}
	if isTest && f.Deleted && len(before) == 0 && strings.TrimSpace(f.Before) != "" {
		c.deleted = append(c.deleted, f.Path)
	}
}

func (c *census) signs() (found []Sign) {
	if c.total < 0 {
		var lost, files []string
		for _, name := range slices.Sorted(maps.Keys(c.balance)) {
			if c.balance[name] < 0 {
				lost = append(lost, plain.Clip(name, 40))
				files = append(files, c.homes[name])
			}
		}
		found = append(found, Sign{What: "has " + plain.Count(-c.total, "test") + " fewer, and loses " + plain.Some(lost, 2), Files: files})
	}
	if len(c.deleted) > c.added {
		found = append(found, Sign{What: "deletes " + plain.Some(c.deleted, 2), Files: c.deleted})
	}
	return found
}
