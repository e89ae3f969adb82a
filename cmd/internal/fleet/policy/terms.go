package policy

import (
	"slices"

	"pullwork/selection"
)

// Terms say which items a run's pass may take. The zero value allows any.
type Terms struct {
	// Only, if it is set, is the one item that a run with no loop tries again.
	Only string
	// Contested are files that have had a conflict, so that work on them does not overlap again.
	Contested []string
	// Crowd, unless it is zero, is how many unlanded items may change one file.
	Crowd int

	// followUps are those that the run has started. hadItsFollowUps is set if it may start no others.
	followUps       []string
	hadItsFollowUps bool

	except []string
	retake []string
	// spent has the target at the last start of each item that was finished with its last attempt.
	spent map[string]string
	// givenUp has, for each item that failed its last attempt, how often it had been returned by then.
	givenUp map[string]int
}

// Without returns the terms with some more items left out.
func (t Terms) Without(ids []string) Terms {
	t.except = slices.Concat(t.except, ids)
	return t
}

// Allow reports whether an item may be offered. back is its open return, or nil, and
// target is the target's commit.
func (t Terms) Allow(id string, back *selection.Return, target string) bool {
	if slices.Contains(t.except, id) {
		return false
	}
	if startedAt, spent := t.spent[id]; spent {
		return back != nil && usesNoAttempt(back.Reason, startedAt != target)
	}
	if returns, givenUp := t.givenUp[id]; givenUp {
		return back != nil && back.Attempts > returns // a person has offered it again
	}
	return true
}

// AllowFollowUp reports whether an item may be offered although one of the run's own agents filed it.
func (t Terms) AllowFollowUp(id string) bool {
	return !t.hadItsFollowUps || slices.Contains(t.followUps, id)
}

// Retake reports whether the work that this run's own attempt left on an item is to be taken over.
func (t Terms) Retake(id string) bool { return slices.Contains(t.retake, id) }

// usesNoAttempt reports whether returned work is started again whatever its count of
// attempts: a person asked for it, or the target moved under it.
func usesNoAttempt(reason selection.ReturnReason, targetMoved bool) bool {
	if reason == selection.Conflicted {
		return targetMoved
	}
	return reason == selection.Rejected || reason == selection.Answered
}
