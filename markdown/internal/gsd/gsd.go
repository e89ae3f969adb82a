// Package gsd knows how GSD (Get Shit Done) names and writes the files of a phase:
//
//	.planning/phases/02-search/02-01-PLAN.md      a task
//	.planning/phases/02-search/02-01-SUMMARY.md   written once that is carried out
//	.planning/phases/02-search/02-RESEARCH.md     a note
package gsd

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pullwork/markdown/internal/filename"
	"pullwork/markdown/internal/wording"
)

const (
	planWord    = "PLAN"
	summaryWord = "SUMMARY"
)

// Phase returns the number of the phase in whose folder a file lies, as written, or "".
func Phase(file string) string {
	if !strings.Contains(file, ".planning/") {
		return ""
	}
	number, _, _ := strings.Cut(path.Base(path.Dir(file)), "-")
	if number == "" || !wording.IsDigits(number[:1]) {
		return ""
	}
	return number
}

// ComparePhases orders the numbers of phases: 2, 02A, 2.1, 2.10, 3.
func ComparePhases(a, b string) int { return slices.Compare(sortable(a), sortable(b)) }

func sortable(phase string) []string {
	const width = 12
	parts := strings.Split(strings.ToUpper(phase), ".")
	for i, part := range parts {
		digits := len(part) - len(strings.TrimLeft(part, "0123456789"))
		parts[i] = strings.Repeat("0", max(0, width-digits)) + part
	}
	return parts
}

// IsPlan reports whether a file is one of a phase's plans.
func IsPlan(file string) bool { return withWord(file, planWord, planWord) != "" }

// SummaryOf returns the path of a plan's summary, or "" for a file that is no plan.
func SummaryOf(plan string) string { return withWord(plan, planWord, summaryWord) }

// PlanOf is the inverse of [SummaryOf].
func PlanOf(summary string) string { return withWord(summary, summaryWord, planWord) }

// withWord replaces the last word in the name of a phase's file, and keeps its letter case.
// It returns "" if that word is not old.
func withWord(file, old, word string) string {
	if Phase(file) == "" {
		return ""
	}
	stem := filename.Stem(file)
	last := stem[strings.LastIndexByte(stem, '-')+1:]
	if !strings.EqualFold(last, old) {
		return ""
	} else if last != old {
		word = strings.ToLower(word)
	}
	return path.Dir(file) + "/" + strings.TrimSuffix(stem, last) + word + path.Ext(file)
}

// IsRecord reports whether a file has one of GSD's names for what is no plan, such as 02-UAT.md.
func IsRecord(file string) bool {
	name := strings.TrimLeft(filename.Stem(file), "0123456789.-")
	word, _, _ := strings.Cut(name, "-")
	return PlanOf(file) != "" || word != strings.ToLower(word) && word == strings.ToUpper(word)
}

// Number returns a plan's place in its phase: 3 for 02-03-PLAN.md. It is 1 if the name has none.
func Number(plan string) int {
	words := strings.Split(filename.Stem(plan), "-")
	if len(words) > 2 {
		if number, err := strconv.Atoi(words[1]); err == nil {
			return number
		}
	}
	return 1
}

// Blockers reads a plan's depends_on. A number alone is a plan of the same phase. An
// earlier phase, as in 01-storage, is left out, since phases run in order anyway.
func Blockers(plan string, written []string) []string {
	phase := Phase(plan)
	var blockers []string
	for _, name := range written {
		number, rest, _ := strings.Cut(name, "-")
		namesPhase := wording.IsDigits(number) && rest != "" && !wording.IsDigits(rest[:1])
		switch {
		case wording.IsDigits(name):
			blockers = append(blockers, phase+"-"+name)
		case !namesPhase || ComparePhases(number, phase) >= 0:
			blockers = append(blockers, name)
		}
	}
	return blockers
}

// Objective returns the first line of a plan's <objective>, or "".
func Objective(body string) string {
	_, rest, _ := strings.Cut(body, "<objective>")
	rest, _, _ = strings.Cut(rest, "</objective>")
	line, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return strings.TrimSuffix(wording.OneLine(sentence), ".")
}

// SaysUnfinished reports whether the status of a summary says that its plan was broken off.
func SaysUnfinished(status string) bool {
	word, _, _ := strings.Cut(strings.NewReplacer("_", " ", "-", " ").Replace(status), " ")
	return wording.OneOf(word, "halted partial partially incomplete failed paused checkpoint awaiting pending")
}
