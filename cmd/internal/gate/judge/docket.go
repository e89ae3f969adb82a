package judge

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// A Docket is one piece of an agent's work before the gate.
type Docket struct {
	Work *queue.Work
	// View is the one that it is judged in. Its target is the real one, with the work's Beneath merged in.
	View       *backlog.View
	Inspection *inspect.Result
	// Findings are at first the inspection's.
	Findings []selection.Finding

	// tree is that of the work merged into the target.
	tree string
	// tasks has what each item asks for, or nil for one that only the branch has.
	tasks []*backlog.Task
}

// submission joins those of the work's items. The gate writes the same into each.
func (d *Docket) submission() (joined selection.Submission) {
	for _, it := range d.Work.Items {
		own := it.Record.Submission
		joined.Summary = joinTexts(joined.Summary, own.Summary)
		joined.Explanation = joinTexts(joined.Explanation, own.Explanation)
		joined.Refusals = max(joined.Refusals, own.Refusals)
		joined.Rejections = max(joined.Rejections, own.Rejections)
		if own.Awaited == d.Work.Tip {
			joined.Awaited = own.Awaited
		}
		if own.Review != nil && (joined.Review == nil || own.Review.At.After(joined.Review.At)) {
			joined.Review = own.Review
		}
	}
	joined.Held = d.Work.Holdup()
	return joined
}

func joinTexts(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}

// Explained reports whether an agent gave a reason for the work.
func (d *Docket) Explained() bool { return d.submission().Explanation != "" }

// basis is a digest of what a verdict rests on beside the code. If any of it changes, the work is reviewed again.
func (d *Docket) basis() string {
	facts := []string{d.submission().Explanation}
	for at, task := range d.tasks {
		facts = append(facts, d.Work.Items[at].Record.Item)
		if task != nil {
			facts = append(facts, inspect.Brief(task))
		}
	}
	for _, finding := range d.Findings {
		if finding.Treatment() != selection.Mention {
			facts = append(facts, string(finding.Kind))
		}
	}
	for _, feedback := range d.peopleSaid() {
		facts = append(facts, feedback.Text)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", facts))
	return fmt.Sprintf("%x", digest[:12])
}

// peopleSaid returns the answers and the feedback that the work has had, oldest first.
func (d *Docket) peopleSaid() (said []selection.Feedback) {
	for _, it := range d.Work.Items {
		said = append(said, selection.FeedbackOf(it.Record)...)
	}
	return slices.DeleteFunc(said, func(f selection.Feedback) bool {
		fromPerson := f.Reason == selection.Answered || f.Reason == selection.Rejected && !f.ByReviewer
		return !fromPerson
	})
}
