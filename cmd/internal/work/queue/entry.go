package queue

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// An Outcome is what became of an item.
type Outcome string

// The outcomes. Those between Landed and InReview return the item.
const (
	Landed      Outcome = "landed"
	Conflict            = Outcome(selection.Conflicted)
	CheckFailed         = Outcome(selection.CheckFailed)
	Uncommitted         = Outcome(selection.Uncommitted)
	Refused             = Outcome(selection.Refused)
	Rejected            = Outcome(selection.Rejected)
	InReview    Outcome = "in_review"
	Waiting     Outcome = "waiting"
)

// Returned reports whether the item went back to be worked on.
func (o Outcome) Returned() bool { return o != Landed && o != InReview && o != Waiting }

// An Entry is one item of the queue, or of a landing.
type Entry struct {
	ID      string  `json:"id"`
	Title   string  `json:"title,omitempty"`
	Branch  string  `json:"branch,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Commit is the one that has the item on the target's first-parent line.
	Commit string `json:"commit,omitempty"`
	// Pull is the address of its pull request.
	Pull string `json:"pull_request,omitempty"`
	// Files are those that conflict or are in the way, and CollidedWith the items that changed them.
	Files        []string `json:"files,omitempty"`
	CollidedWith []string `json:"collided_with,omitempty"`
	// Findings are what inspection found, and OverriddenBy who had the work land in spite of the gate.
	Findings     []selection.Finding `json:"findings,omitempty"`
	OverriddenBy string              `json:"overridden_by,omitempty"`
	// Log has the check's output.
	Log string `json:"log,omitempty"`
	// Reason is why it waits. Message says that, or why it was returned.
	Reason  api.Reason `json:"reason,omitempty"`
	Message string     `json:"message,omitempty"`
	Hint    api.Hint   `json:"hint,omitempty"`

	// Mend is the one command that deals with why it waits, where Hint offers a choice.
	Mend *api.Command `json:"-"`
	// Outage is set if it waits only for the board to answer.
	Outage *api.Error `json:"-"`
	// Above are the items whose finished work is built on it. Only [List] sets it.
	Above []string `json:"-"`
	// Company works out what a landing of it by name concerns too, which takes a look at all the
	// other work. Only [List] sets it.
	Company func() Company `json:"-"`
	// HeldChange is the range of commits for `git diff` that shows work which the gate holds.
	HeldChange string `json:"-"`
	// Record is set in the entries of [List].
	Record *selection.Record `json:"-"`
	// Onto is the target's commit that it was returned against.
	Onto string `json:"-"`
	// Standing is what its pull request waits for, if that is open or cannot be opened.
	Standing selection.PullStanding `json:"-"`

	pullHold selection.Hold
}

// Waits returns the entry of work that is left as it is. The hint and its parts are those of [api.Advise].
func Waits(reason api.Reason, message, hint string, parts ...api.Part) *Entry {
	return &Entry{Outcome: Waiting, Reason: reason, Message: message, Hint: api.Advise(hint, parts...)}
}

// holds are the reasons for waiting that affect an item's state.
var holds = map[api.Reason]selection.Hold{
	api.ReasonRunning:      selection.HoldRunning,
	api.ReasonItemClosed:   selection.HoldClosed,
	api.ReasonReview:       selection.HoldNaming,
	api.ReasonPerson:       selection.HoldNaming,
	api.ReasonChangesCheck: selection.HoldNaming,
	api.ReasonOtherBranch:  selection.HoldNaming,
	api.ReasonFindings:     selection.HoldGate,
	api.ReasonReviewFailed: selection.HoldGate,
	api.ReasonUndoneWork:   selection.HoldNaming,
	api.ReasonNoBranch:     selection.HoldNoBranch,
	api.ReasonBranchGone:   selection.HoldBranchGone,
	api.ReasonPullClosed:   selection.HoldPullDeclined,
}

// Hold is why the entry's work does not land now.
func (e *Entry) Hold() selection.Hold {
	if e.pullHold != selection.HoldNone {
		return e.pullHold
	}
	return holds[e.Reason]
}
