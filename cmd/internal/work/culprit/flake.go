package culprit

import "slices"

// unconfirmed returns a wave of the sets that failed once although their works are good. Such
// a failure is a flake, or else a later work mends it. Only another run tells which.
func (s *search) unconfirmed() []Set {
	w := &wave{free: s.Stations}
	for _, f := range s.failed {
		if !s.Hasty && !s.known(f.works).Settled() && f.works.within(s.good) {
			w.add(f.works)
		}
	}
	return w.probes
}

// accuse examines each flake, and takes out the works that changed
// a test which it names. It reports whether there were any.
func (s *search) accuse() (bool, error) {
	var culprits []Culprit
	for _, f := range s.failed {
		flaked := f.Passed || s.Hasty && f.works.within(s.good)
		if !flaked || holds(s.examined, f.works) {
			continue
		}
		s.examined = append(s.examined, f.works)
		accused, err := s.checker.Accuse(f.works)
		if err != nil {
			return false, err
		}
		for _, work := range accused {
			if s.good.Has(work) {
				culprits = append(culprits, Culprit{Work: work, Failed: f.works, Flaky: true})
			}
		}
	}
	s.culprits = append(s.culprits, culprits...)
	s.update()
	return len(culprits) > 0, nil
}

func holds(sets []Set, works Set) bool {
	return slices.ContainsFunc(sets, func(other Set) bool { return slices.Equal(other, works) })
}
