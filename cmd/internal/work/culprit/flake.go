package culprit

import "slices"

// accuse examines each failure that no culprit explains, and takes out the works that changed
// a test which it names. It reports whether there were any.
func (s *search) accuse() (bool, error) {
	var culprits []Culprit
	for _, f := range s.failed {
		unexplained := f.Passed || f.works.within(s.good)
		if !unexplained || holds(s.examined, f.works) {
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
