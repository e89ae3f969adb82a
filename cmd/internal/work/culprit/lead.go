package culprit

import (
	"cmp"
	"slices"
)

// A lead is a set that has failed, and whose culprit is not known yet.
type lead struct {
	fact
	// passed is the length of its longest start that has passed.
	passed int
	// suspects are the works after that start which have never passed or, if there are none, all of them.
	suspects Set
	// cuts are the lengths of the longer starts that have not been probed.
	cuts []int
}

// isNarrow reports whether only its last work stands between a pass and the failure.
func (l lead) isNarrow() bool { return l.passed == len(l.works)-1 }

// leads returns those worth following, narrowest first. A failure that a narrower one may explain is none.
func (s *search) leads() (leads []lead) {
	var all []lead
	for _, f := range s.facts {
		if !f.Passed && !f.works.within(s.good) {
			all = append(all, s.leadFrom(f))
		}
	}
	slices.SortStableFunc(all, func(a, b lead) int { return cmp.Compare(len(a.works)-a.passed, len(b.works)-b.passed) })
	for _, l := range all {
		explained := slices.ContainsFunc(leads, func(other lead) bool { return other.suspects.within(l.works) })
		if explained {
			continue
		}
		l.cuts = s.cutsOf(l)
		if l.isNarrow() || len(l.cuts) > 0 {
			leads = append(leads, l)
		}
	}
	return leads
}

func (s *search) leadFrom(f fact) lead {
	l := lead{fact: f, passed: s.passedStart(f.works)}
	l.suspects = f.works[l.passed:].without(func(work int) bool { return s.cleared[work] })
	if len(l.suspects) == 0 {
		l.suspects = f.works[l.passed:]
	}
	return l
}

// cutsOf prefers the cuts that part one suspect from the next, and then those around the only one.
func (s *search) cutsOf(l lead) []int {
	var between, around, others []int
	last := l.suspects[len(l.suspects)-1]
	for length := l.passed + 1; length < len(l.works); length++ {
		before := l.works[length-1]
		switch {
		case s.known(l.works[:length]) != Tally{}:
		case before != last && l.suspects.Has(before):
			between = append(between, length)
		case before == last || l.works[length] == last:
			around = append(around, length)
		default:
			others = append(others, length)
		}
	}
	switch {
	case len(between) > 0:
		return between
	case len(around) > 0:
		return around
	}
	return others
}

// starts returns so many starts of the lead, which divide its suspects evenly.
func (l lead) starts(count int) (starts []Set) {
	for part := 1; part <= count; part++ {
		length := l.cuts[part*(len(l.cuts)+1)/(count+1)-1]
		starts = append(starts, l.works[:length])
	}
	return starts
}
