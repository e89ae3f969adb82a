package policy

// A RunNeed is why a run, or the landings of a clone, need a person.
type RunNeed int

// The needs of a run.
const (
	NoNeed RunNeed = iota
	// WasKilled means that it died, or a signal that nobody typed ended it, with work left.
	WasKilled
	// IsPaused means that its agents keep failing. It tries again by itself.
	IsPaused
	// GaveUp means that it ended for a fault, with work left.
	GaveUp
	// LandingStopped means that the last landing could not go on, and the next would not either.
	LandingStopped
)

// RunFacts are what a run or a landing recorded, and what there is to do.
type RunFacts struct {
	// Landing is set if the facts are about a landing that stopped early, and not about a run.
	Landing bool
	// Alive is set while a run's process lives, and Troubled if it has said what is wrong.
	Alive, Troubled bool
	// TargetMoved is set if the target has moved since the landing stopped, and
	// TargetBroken if the landing stopped because the bare target failed.
	TargetMoved, TargetBroken bool
	// WorkLeft is set if the board has work for another run, or for another landing.
	WorkLeft bool
}

// Need says whether a person is needed.
func (f RunFacts) Need() RunNeed {
	if f.Landing {
		stillStands := !f.TargetMoved && (f.WorkLeft || f.TargetBroken)
		if stillStands {
			return LandingStopped
		}
		return NoNeed
	}
	switch {
	case !f.WorkLeft, f.Alive && !f.Troubled:
		return NoNeed
	case f.Alive:
		return IsPaused
	case f.Troubled:
		return GaveUp
	}
	return WasKilled
}
