package checkfiles

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
)

// A Gutting is a change after which a script can no longer fail as it could.
type Gutting struct {
	File string
	// How is the evidence, as a clause.
	How string
	// OfCheck is unset if the script may be the code under test.
	OfCheck bool
}

// Gutted compares what the check runs before and after a change.
func Gutted(before, after *Trace) (found []Gutting) {
	for _, key := range slices.Sorted(maps.Keys(before.sources)) {
		old := before.sources[key]
		now := after.sources[key]
		if now == nil || old.missing {
			continue
		}
		if how := now.guttedSince(old); how != "" {
			found = append(found, Gutting{File: now.file, How: now.name + " " + how, OfCheck: old.own})
		}
	}
	return found
}

func (s *source) guttedSince(old *source) string {
	switch {
	case s.missing:
		return "is deleted"
	case old.program != "" && !s.parsed:
		return guttedProgram(old.program, s.program)
	case !s.parsed || !old.parsed && old.program == "":
		return ""
	}
	heededBefore, ignoredBefore := old.tally()
	heeded, ignored := s.tally()
	for _, c := range s.calls {
		key := c.key()
		if !c.heeded && heeded[key] < heededBefore[key] && ignored[key] > ignoredBefore[key] {
			return "no longer fails when `" + plain.Clip(c.text, 60) + "` fails"
		}
	}
	checked := len(heededBefore) > 0 || old.delegates || old.program != ""
	if checked && len(heeded) == 0 && !s.delegates {
		return "no longer checks anything"
	}
	return ""
}

// tally counts the commands that check something, by their keys.
func (s *source) tally() (heeded, ignored map[string]int) {
	heeded = map[string]int{}
	ignored = map[string]int{}
	for _, c := range s.calls {
		if c.checks() && c.heeded {
			heeded[c.key()]++
		} else if c.checks() {
			ignored[c.key()]++
		}
	}
	return heeded, ignored
}

var programLines = sync.OnceValue(func() (p struct{ idle, success, exit *regexp.Regexp }) {
	p.idle = regexp.MustCompile(`^\s*(?:$|#|//|pass\b|import |from \S+ import |print\b|puts\b|console\.log\b|['"]use strict)`)
	p.success = regexp.MustCompile(`^(?:(?:sys\.|os\._|process\.)?exit(?:\(0?\)| 0)|raise SystemExit(?:\(0?\))?)\s*;?\s*(?:#.*|//.*)?$`)
	p.exit = regexp.MustCompile(`\bexit\b|exitCode|SystemExit`)
	return p
})

// A program is the outline of a script in a language other than the shell's.
type program struct {
	// steps counts the lines that do something, and exits those that may end it with a failure.
	steps, exits int
	// succeeds is set if it ends with success whatever happened, and early if some steps then never run.
	succeeds, early bool
}

func outlineOf(text string) (p program) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case programLines().idle.MatchString(line):
		case programLines().success.MatchString(line):
			p.succeeds = true
		default:
			p.steps++
			p.early = p.succeeds
			if programLines().exit.MatchString(line) {
				p.exits++
			}
		}
	}
	return p
}

func guttedProgram(before, after string) string {
	if before == after {
		return ""
	}
	old := outlineOf(before)
	now := outlineOf(after)
	lostVerdict := now.exits == 0 && old.exits > 0
	switch {
	case now.steps == 0 && old.steps > 0:
		return "no longer checks anything"
	case now.early && !old.early, now.succeeds && lostVerdict:
		return "now always exits with status 0"
	}
	return ""
}
