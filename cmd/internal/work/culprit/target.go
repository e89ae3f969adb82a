package culprit

import "slices"

// lookAtTarget takes in what is known of the bare target, once a failure has made that matter.
func (s *search) lookAtTarget() error {
	if len(s.failed) == 0 || s.Hasty {
		return nil
	}
	_, err := s.learn(nil)
	return err
}

func (s *search) broken() bool { return s.target.Settled() && !s.target.Passed }

// awaitsTarget reports whether nothing may be concluded until the bare target has been checked.
func (s *search) awaitsTarget() bool {
	failing := len(s.failed) > 0 && len(s.good) == 0
	suspected := s.doubtsTarget || s.target.Failures > 0 || s.TargetFailed && failing
	return suspected && !s.target.Settled()
}

// mend looks for work that passes on a broken target. It tries each work alone, with what is beneath it.
func (s *search) mend() (Outcome, error) {
	s.culprits = nil
	s.update()
	var untried []Set
	for _, work := range s.alive {
		if s.TriedAlone == nil || !s.TriedAlone(work) {
			untried = append(untried, union(s.Beneath[work], Set{work}))
		}
	}
	for {
		untried = slices.DeleteFunc(untried, func(works Set) bool { return s.known(works) != Tally{} || !works.within(s.alive) })
		mend := s.largestPass()
		if len(mend) > 0 || len(untried) == 0 {
			return Outcome{Good: mend, Flakes: s.failedAndPassed(), Broken: true, Stale: len(mend) > 0 && !s.justPassed}, nil
		}
		if err := s.probe(untried[:min(len(untried), s.Stations)]); err != nil {
			return Outcome{}, err
		}
	}
}

// largestPass is the largest set that has passed and never failed.
func (s *search) largestPass() (works Set) {
	for _, f := range s.facts {
		if f.Passed && f.Failures == 0 && len(f.works) > len(works) {
			works = f.works
		}
	}
	return works
}

// failedAndPassed returns the flakes that a broken target does not explain.
func (s *search) failedAndPassed() (flakes []Set) {
	for _, f := range s.failed {
		if f.Passed {
			flakes = append(flakes, f.works)
		}
	}
	return flakes
}
