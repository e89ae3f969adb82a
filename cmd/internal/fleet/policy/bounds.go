package policy

import "time"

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

func (AskedToStop) applyTo(f *Fleet, _ time.Time) { f.windDown(AsAsked) }

// windDown has the run start no more attempts. The first reason stands.
func (f *Fleet) windDown(why Halt) {
	if f.halt == "" {
		f.halt = why
		f.decide(WindDown{Why: why})
	}
}
