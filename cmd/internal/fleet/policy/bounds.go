package policy

import (
	"slices"
	"time"
)

// A Halt is why a run ends with work left, though nothing went wrong. It lands what is finished first.
type Halt string

// The halts.
const (
	AtBudget   Halt = "budget"
	AtDeadline Halt = "until"
	AsAsked    Halt = "asked"
)

// Halted is why the run starts no more attempts, or "".
func (f *Fleet) Halted() Halt { return f.halt }

func (AskedToStop) applyTo(f *Fleet, _ time.Time) {
	if f.halt == "" {
		f.halt = AsAsked
	}
}

// reachesHalt notes a bound that has been reached, and reports a halt once. The first reason stands.
func (f *Fleet) reachesHalt(now time.Time) bool {
	switch {
	case f.halt != "":
	case f.budget.spent():
		f.halt = AtBudget
	case !f.rules.Until.IsZero() && !now.Before(f.rules.Until):
		f.halt = AtDeadline
	}
	isNews := f.halt != "" && !f.woundDown
	f.woundDown = f.halt != ""
	return isNews
}

func (e Used) applyTo(f *Fleet, _ time.Time) {
	grew := f.budget.update(attempts, e.Job, e.SoFar)
	if grew && f.budget.spent() {
		f.decide(CutShort{Job: e.Job})
	}
}

func (e ReviewUsed) applyTo(f *Fleet, _ time.Time) {
	number := f.reviews.running[e.Key]
	grew := f.budget.update(reviewing, number, e.SoFar)
	if grew && f.budget.spent() && f.budget.usedUp(reviewing, number) {
		f.decide(CutReviewShort{Key: e.Key})
	}
}

// reviewsAhead counts the work that has yet to be reviewed, or is being.
func (f *Fleet) reviewsAhead() int {
	working := 0
	for _, a := range f.jobs {
		if a != nil {
			working++
		}
	}
	return working + f.landings.unseen + f.landings.seeing + len(f.reviews.wanted) + len(f.reviews.running)
}

// OutOfMoney reports whether the budget's cost is spent, as against its tokens.
func (f *Fleet) OutOfMoney() bool { return f.budget.cost.spent() }

// Spent is what the run has counted against its budget, whether or not that has a limit.
func (f *Fleet) Spent() Spend {
	return Spend{Cost: f.budget.cost.used, Tokens: int64(f.budget.tokens.used)}
}

// BeyondLimit returns those of some follow-ups that the run is not going to start, as far as it knows by now.
func (f *Fleet) BeyondLimit(followUps []string) []string {
	terms := f.tally.followUpTerms()
	return slices.DeleteFunc(followUps, terms.AllowFollowUp)
}
