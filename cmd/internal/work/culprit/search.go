package culprit

import (
	"errors"
	"slices"
)

// A fact is a set on which the check has run.
type fact struct {
	works Set
	Tally
}

// A search is one call of [Search].
type search struct {
	Batch
	checker Checker

	// alive are the works that may still land, and good is the longest start of them that has passed.
	alive, good Set
	// facts are about works that are alive. target is about none.
	facts  []fact
	target Tally
	// failed has every set that has failed, and cleared says which works have been in one that passed.
	failed  []fact
	cleared []bool

	culprits []Culprit
	// hunches are the works that some failure points to.
	hunches Set
	// conflicting are the works that wait for another batch.
	conflicting Set
	// examined are the flakes that have been looked at for a test to accuse.
	examined []Set
	// doubtsTarget is set once the bare target has to be checked, however often it has passed.
	doubtsTarget bool
	// justPassed is set if a run of the last wave passed.
	justPassed bool
}

func newSearch(batch Batch, checker Checker) *search {
	batch.Stations = max(batch.Stations, 1)
	size := len(batch.Beneath)
	return &search{Batch: batch, checker: checker, alive: everything(size), cleared: make([]bool, size)}
}

// run makes waves until what is alive has passed, or the target is found broken.
func (s *search) run() error {
	if err := s.recall(); err != nil {
		return err
	}
	for {
		if err := s.lookAtTarget(); err != nil || s.broken() {
			return err
		}
		leads := s.leads()
		if at := slices.IndexFunc(leads, s.proves); at >= 0 {
			if err := s.blame(leads[at].works); err != nil {
				return err
			}
			continue
		}
		if s.Hasty && len(leads) == 0 && s.allCleared() {
			s.good = s.alive
		}
		wave := s.unconfirmed()
		if !s.hasDoneEnough(leads) || s.awaitsTarget() {
			wave = s.plan(leads)
		} else if len(wave) == 0 {
			accused, err := s.accuse()
			if !accused || err != nil {
				return err
			}
			continue
		}
		if err := s.probe(wave); err != nil {
			return err
		}
	}
}

// mostLeftOver is how many works a search may leave to the next batch.
const mostLeftOver = 6

// hasDoneEnough reports whether all that is alive has passed, or a few works are better left to the next batch.
// With one station that saves them a run of their own, and a culprit's agent does not wait for it.
func (s *search) hasDoneEnough(leads []lead) bool {
	left := len(s.alive) - len(s.good)
	if left == 0 {
		return true
	}
	inDoubt := slices.ContainsFunc(s.culprits, func(c Culprit) bool { return !c.standsBeside(s.good) })
	explained := len(s.culprits) > 0 && len(leads) == 0 && !inDoubt
	mayLeave := s.MoreToCome && s.Stations == 1 && left <= mostLeftOver
	return explained && mayLeave
}

func (s *search) allCleared() bool {
	return !slices.ContainsFunc(s.alive, func(work int) bool { return !s.cleared[work] })
}

// recall takes in what is known of the whole batch, and of the sets that have failed before.
func (s *search) recall() error {
	for _, works := range append([]Set{s.alive}, s.Failed...) {
		lacksSome := slices.ContainsFunc(works, func(work int) bool { return !s.Beneath[work].within(works) })
		if lacksSome || !works.within(s.alive) {
			continue
		}
		if _, err := s.learn(works); err != nil {
			return err
		}
	}
	return nil
}

// probe runs a wave, unless the checker knows something new of it. The wave is then to be planned anew.
func (s *search) probe(wave []Set) error {
	if len(wave) == 0 {
		return errors.New("the search for what fails the check has nothing left to try")
	}
	for _, works := range wave {
		if news, err := s.learn(works); news || err != nil {
			return err
		}
	}
	if err := s.checker.Run(wave); err != nil {
		return err
	}
	s.justPassed = false
	for _, works := range wave {
		if _, err := s.learn(works); err != nil {
			return err
		}
		s.justPassed = s.justPassed || s.known(works).Passed
	}
	if s.justPassed {
		s.History.SawPass()
	}
	return nil
}

// learn takes in what the checker knows of a set, and reports whether that was news.
func (s *search) learn(works Set) (news bool, err error) {
	tally, err := s.checker.Look(works)
	if err != nil || tally == s.known(works) {
		return false, err
	}
	if tally.Failures > 0 {
		s.failed = put(s.failed, fact{works, tally})
		s.takeHunches(works)
	}
	switch {
	case tally.Conflicts:
		s.conflicting = union(s.conflicting, Set{tally.Unmerged})
	case len(works) == 0:
		s.target = tally
	default:
		s.facts = put(s.facts, fact{works, tally})
	}
	if tally.Passed {
		for _, work := range works {
			s.cleared[work] = true
		}
	}
	s.update()
	return true, nil
}

// put adds a fact, or replaces the one about the same set.
func put(facts []fact, f fact) []fact {
	at := slices.IndexFunc(facts, func(old fact) bool { return slices.Equal(old.works, f.works) })
	if at < 0 {
		return append(facts, f)
	}
	facts[at] = f
	return facts
}

func (s *search) known(works Set) Tally {
	if len(works) == 0 {
		return s.target
	}
	for _, f := range s.facts {
		if slices.Equal(f.works, works) {
			return f.Tally
		}
	}
	return Tally{}
}

// update works out what is alive and what is good. It acquits a culprit that failed beside
// work which will not land after all, since that may be what it failed for.
func (s *search) update() {
	var alive Set
	var culprits []Culprit
	for work, beneath := range s.Beneath {
		at := slices.IndexFunc(s.culprits, func(c Culprit) bool { return c.Work == work })
		switch {
		case at >= 0 && s.culprits[at].standsBeside(alive):
			culprits = append(culprits, s.culprits[at])
		case beneath.within(alive) && !s.conflicting.Has(work):
			alive = append(alive, work)
		}
	}
	s.culprits = culprits
	if !slices.Equal(alive, s.alive) {
		s.facts = slices.DeleteFunc(s.facts, func(f fact) bool { return !f.works.within(alive) })
	}
	s.alive = alive
	s.good = alive[:s.passedStart(alive)]
}

// standsBeside reports whether the blame holds if some earlier works land.
func (c Culprit) standsBeside(works Set) bool {
	return c.Flaky || c.Failed[:len(c.Failed)-1].within(works)
}

// passedStart is the length of the longest start of a set that has passed.
func (s *search) passedStart(works Set) (length int) {
	for _, f := range s.facts {
		longer := f.Passed && len(f.works) > length
		if longer && f.works.starts(works) {
			length = len(f.works)
		}
	}
	return length
}

// blame takes out the last work of a set.
func (s *search) blame(failed Set) error {
	s.culprits = append(s.culprits, Culprit{Work: failed[len(failed)-1], Failed: failed})
	s.update()
	if s.Hasty || s.justPassed {
		return nil
	}
	s.History.inARow++
	if s.History.inARow <= mostInARow || s.doubtsTarget {
		return nil
	}
	s.doubtsTarget = true
	return s.checker.DoubtTarget()
}

// proves reports whether a lead leaves no doubt of its last work.
func (s *search) proves(l lead) bool {
	if !l.isNarrow() || s.Hasty {
		return l.isNarrow()
	}
	return l.Settled() && (l.passed > 0 || s.target.Passed)
}

func (s *search) outcome() Outcome {
	accuses := func(flake Set) bool {
		return slices.ContainsFunc(s.culprits, func(c Culprit) bool { return c.Flaky && slices.Equal(c.Failed, flake) })
	}
	return Outcome{Good: s.good, Culprits: s.culprits, Flakes: slices.DeleteFunc(slices.Clone(s.examined), accuses)}
}
