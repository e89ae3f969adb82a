package culprit

import "slices"

// takeHunches notes the works that a failure points to. One that points to all of them tells nothing.
func (s *search) takeHunches(failed Set) {
	if len(failed) < 2 {
		return
	}
	if named := s.checker.PointsTo(failed); len(named) < len(failed) {
		s.hunches = union(s.hunches, named)
	}
}

// followHunches returns a probe for each work that a failure has pointed to, with no more than it needs.
// That finds most culprits in one run. Once a hunch has been wrong, none is followed.
func (s *search) followHunches(leads []lead) (probes []Set) {
	if slices.ContainsFunc(s.hunches, func(work int) bool { return s.cleared[work] }) {
		return nil
	}
	for _, work := range s.hunches {
		followed := slices.ContainsFunc(leads, func(l lead) bool { return l.isNarrow() && l.works[l.passed] == work })
		if followed || !s.alive.Has(work) || slices.ContainsFunc(s.Beneath[work], s.hunches.Has) {
			continue
		}
		base := union(s.good, s.Beneath[work])
		for _, works := range []Set{union(base, Set{work}), base} {
			if len(works) > 0 && s.known(works) == (Tally{}) {
				probes = append(probes, works)
				break
			}
		}
	}
	return probes
}
