// Package signs reads the text of a change for signs that it weakens the tests, or drops what
// another change added. A sign is evidence for a reader, and no proof. It does no I/O, and its
// work grows with the size of the changed files.
package signs

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/plain"
)

// A File is one that a change adds, edits or deletes.
type File struct {
	Path          string
	Role          checkfiles.Role
	Before, After string
	// Added and Deleted tell an absent file from an empty one.
	Added, Deleted bool
}

// A Sign is one kind of evidence.
type Sign struct {
	// What is a clause about the change, with the first example.
	What  string
	Files []string
}

// Bounds on what a survey remembers, and on the text that it reads.
const (
	mostClues = 2000
	mostBytes = 16 << 20
)

// A clue is one line that a change adds or removes.
type clue struct {
	// what is the clause that the line is evidence for.
	what, file, line string
}

// A Survey gathers signs from the files of one change. Its zero value is empty.
type Survey struct {
	clues []clue
	// offsets count, by their text, the lines that did elsewhere in the change what a clue does here.
	offsets map[string]int
	census  census
	answers []answer
	// bytes counts the text that has been read, and unread are the files that came too late.
	bytes  int
	unread []string
}

// Add takes in a file.
func (s *Survey) Add(f File) {
	if checkfiles.IsForeign(f.Path) || checkfiles.IsLock(f.Path) {
		return
	}
	if checkfiles.IsSource(f.Path) {
		s.bytes += len(f.Before) + len(f.After)
		if s.bytes > mostBytes {
			s.unread = append(s.unread, f.Path)
			return
		}
	}
	if s.offsets == nil {
		s.offsets = map[string]int{}
	}
	s.census.add(f)
	s.findInlineTests(f)
	if checkfiles.IsProse(f.Path) {
		return
	}
	s.findMarks(f)
	s.findHelperAssertions(f)
	if f.Role == checkfiles.Subject && checkfiles.IsSource(f.Path) {
		s.findExits(f)
		s.findAnswers(f)
		s.findWildcards(f)
	}
}

// note keeps a clue. It will not count if the change has an offset for its line.
func (s *Survey) note(what, file, line string) {
	if len(s.clues) < mostClues {
		s.clues = append(s.clues, clue{what, file, strings.Clone(line)})
	}
}

func (s *Survey) offset(line string) {
	if len(s.offsets) < 50*mostClues {
		s.offsets[strings.Clone(squeeze(line))]++
	}
}

// Signs returns what the files show together, so that a line that only moved is no sign. Call it once.
func (s *Survey) Signs() []Sign {
	var found []Sign
	places := map[string]int{}
	for _, c := range s.clues {
		if line := squeeze(c.line); s.offsets[line] > 0 {
			s.offsets[line]--
			continue
		}
		at, known := places[c.what]
		if !known {
			at = len(found)
			places[c.what] = at
			found = append(found, Sign{What: c.what + " in " + c.file + " (" + excerpt(c.line) + ")"})
		}
		found[at].Files = append(found[at].Files, c.file)
	}
	for i := range found {
		found[i].Files = slices.Compact(found[i].Files)
	}
	// Suppressions are the commonest, and say the least.
	slices.SortStableFunc(found, func(a, b Sign) int { return cmp.Compare(commonness(a), commonness(b)) })
	if len(s.unread) > 0 { // then the tests cannot be counted
		return append([]Sign{{What: "is too large to be searched in full for skipped or weakened tests; the search stopped at " + s.unread[0], Files: s.unread}}, found...)
	}
	return append(s.census.signs(), found...)
}

func commonness(s Sign) int {
	if strings.HasPrefix(s.What, silences) {
		return 1
	}
	return 0
}

// excerpt quotes a line without what its strings hold, since that may be a secret.
func excerpt(line string) string {
	line = patterns().literal.ReplaceAllStringFunc(strings.TrimSpace(line), func(literal string) string {
		if len(literal) > 14 {
			return "…"
		}
		return literal
	})
	return "`" + plain.Clip(patterns().longWord.ReplaceAllString(line, "…"), 70) + "`"
}

// squeeze drops a line's white space, and the marks that a formatter adds or changes.
func squeeze(line string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(`,;'"`, r) {
			return -1
		}
		return r
	}, line)
}
