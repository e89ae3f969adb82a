package culprit

// A Checker knows what the check made of each set of works. The empty set is the bare target.
type Checker interface {
	// Look merges some works, and returns what is known of the result. It runs nothing.
	Look(works Set) (Tally, error)
	// Run runs the check once on each set, all at the same time. Each has been looked at, and merges.
	Run(wave []Set) error
	// DoubtTarget forgets that the bare target has passed.
	DoubtTarget() error
	// Accuse returns those of some works that changed a test which their failure names.
	Accuse(failed Set) (Set, error)
	// PointsTo returns those of some works that changed a file which their failure names. It is only a guess.
	PointsTo(failed Set) Set
}

// A Tally is what is known of a set of works.
type Tally struct {
	Passed   bool
	Failures int
	// Conflicts is set if the works do not merge. Unmerged is then the first that does not.
	Conflicts bool
	Unmerged  int
}

// failuresToBlame is how often a tree has to fail before anything follows from that.
const failuresToBlame = 2

// Settled reports whether another run would add nothing.
func (t Tally) Settled() bool { return t.Passed || t.Failures >= failuresToBlame }

// A Batch is the work to search, and how.
type Batch struct {
	// Beneath has, for each work, all the earlier works without which it is never merged.
	Beneath []Set
	// Stations is how many runs a wave may have.
	Stations int
	// History is that of earlier searches. The search adds to it.
	History *History
	// TargetFailed is set if the bare target failed when it was last checked. Any failure then has it checked first.
	TargetFailed bool
	// TriedAlone, unless it is nil, reports whether a work is already known not to mend a broken target.
	TriedAlone func(work int) bool
	// Failed are sets that may have failed before the search. It follows them up as if they were its own.
	Failed []Set
	// Hasty makes one failure enough, and never has the bare target checked. Its culprits are only suspects,
	// and its good works have each passed, but perhaps not together.
	Hasty bool
	// MoreToCome is set if another batch follows at once, with the works that this search leaves undecided.
	MoreToCome bool
}

// An Outcome is what a search found. Work that it does not name conflicts with another, is above work that is not Good, or is left to the next batch.
type Outcome struct {
	// Good has passed as exactly this set, unless it is empty.
	Good Set
	// Culprits are in the order of the queue.
	Culprits []Culprit
	// Flakes are the sets that failed and also passed, but for those that a culprit was accused by.
	// A hasty search, which runs nothing twice, adds those whose works have all passed.
	Flakes []Set
	// Broken is set if the bare target fails. Then there are no culprits, and Good mends the target or is empty.
	Broken bool
	// Stale is set if Good passed before the target was found broken, and nothing has passed since.
	Stale bool
}

// A Culprit is a work that has to go back.
type Culprit struct {
	Work int
	// Failed is the set that shows it. Its last is the work, and the others pass and are Good.
	Failed Set
	// Flaky is set if it is instead a flake that names a test which the work changed.
	Flaky bool
}

// Search finds all the culprits of a batch.
func Search(batch Batch, checker Checker) (Outcome, error) {
	s := newSearch(batch, checker)
	if err := s.run(); err != nil {
		return Outcome{}, err
	}
	if s.broken() {
		return s.mend()
	}
	batch.History.add(len(s.good)+len(s.culprits), len(s.culprits))
	return s.outcome(), nil
}
