package selection

import "slices"

// mostReturns is how often findings, or a reviewer, send work back before a person decides.
const mostReturns = 2

// A Ruling is what the gate does with finished work.
type Ruling int

// The rulings.
const (
	// Admit lets the work go on to the check.
	Admit Ruling = iota
	// Refuse returns it for its findings.
	Refuse
	// HoldForFindings leaves it for a person to judge its findings.
	HoldForFindings
	// AwaitReview leaves it until a reviewer has come to a verdict.
	AwaitReview
	// Disapprove returns it with the reviewer's words.
	Disapprove
	// HoldForReviewer leaves it for a person, since the reviewer keeps returning it.
	HoldForReviewer
)

// A Case is all that the gate knows of a piece of finished work.
type Case struct {
	Findings []Finding
	// Explained is set if the agent gave a reason.
	Explained bool
	// Refusals and Rejections are as in a [Submission].
	Refusals, Rejections int
	// HasReviewer is set if work is to be reviewed. Verdict is "" until this work has been.
	HasReviewer bool
	Verdict     Verdict
	// Named is set if a person asked for the work by name, and Held if it was waiting for one.
	Named, Held bool
}

// Rule says what becomes of the work. It is the only function that does.
func (c Case) Rule() Ruling {
	if c.Named && c.Held {
		return Admit
	}
	if ruling := c.ruleOnFindings(); ruling != Admit {
		return ruling
	}
	switch {
	case !c.HasReviewer, c.Verdict == Approved:
		return Admit
	case c.Verdict == "":
		return AwaitReview
	case c.Rejections >= mostReturns:
		return HoldForReviewer
	}
	return Disapprove
}

func (c Case) ruleOnFindings() Ruling {
	if c.Named {
		// A push cannot be taken back, so nobody approves unawares what may have a secret.
		if slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == Secret || f.Kind == NotInspected }) {
			return HoldForFindings
		}
		return Admit
	}
	switch {
	case c.Strayed():
		return HoldForFindings
	case len(c.ForAgent()) > 0 && c.Refusals < mostReturns:
		return Refuse
	case len(c.Obstacles()) > 0:
		return HoldForFindings
	}
	return Admit
}

// Strayed reports whether the work's agent left its worktree. It is not started again before a person has seen that.
func (c Case) Strayed() bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == Strayed })
}

// ForAgent returns the findings that an agent can deal with, by a mend or with a reason.
func (c Case) ForAgent() []Finding {
	return slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return !c.takesAgent(f) })
}

// Obstacles returns the findings that keep the work from landing, unless a person overrides them.
func (c Case) Obstacles() []Finding {
	return slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return !c.takesAgent(f) && !c.takesPerson(f) })
}

func (c Case) takesAgent(f Finding) bool {
	return f.Treatment() == Mend || f.Treatment() == Explain && !c.Explained
}

func (c Case) takesPerson(f Finding) bool {
	return f.Treatment() == AskPerson || f.Treatment() == AskReviewer && !c.HasReviewer
}

// Overridden reports whether the work is admitted only because a person named it.
func (c Case) Overridden() bool {
	unnamed := c
	unnamed.Named = false
	return c.Rule() == Admit && unnamed.Rule() != Admit
}

// Blameless reports whether a refusal is only for what others did, so that it does not count against the work.
func (c Case) Blameless() bool {
	return !slices.ContainsFunc(c.ForAgent(), func(f Finding) bool { return f.Kind != PageChanged })
}
