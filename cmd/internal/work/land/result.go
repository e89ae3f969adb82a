package land

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// A Request asks to land finished work. The check is the workspace's.
type Request struct {
	// Items, if any, are the only ones to land.
	Items []string
	// Commit, unless it is empty, keeps back a branch that is at any other. It may be abbreviated.
	Commit  string
	NoCheck bool
	// Push, Squash and PR add to what the config says.
	Push, Squash, PR bool
	DryRun           bool
	// Fleet is set by a run that lands again and again. Work then waits for a conflict that
	// is being redone in its files, and is not tried twice on one broken target.
	Fleet bool
	// Decided, if it is set, is told of each item as it lands or is returned.
	Decided func(Entry)
}

// An Outcome is what became of an item.
type Outcome string

// The outcomes. Those between Landed and InReview return the item.
const (
	Landed      Outcome = "landed"
	Conflict            = Outcome(selection.Conflicted)
	CheckFailed         = Outcome(selection.CheckFailed)
	Uncommitted         = Outcome(selection.Uncommitted)
	Rejected            = Outcome(selection.Rejected)
	InReview    Outcome = "in_review"
	Waiting     Outcome = "waiting"
)

// Returned reports whether the item went back to be worked on.
func (o Outcome) Returned() bool { return o != Landed && o != InReview && o != Waiting }

// An Entry is one item of a landing.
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
	// Log has the check's output.
	Log string `json:"log,omitempty"`
	// Reason is why it waits. Message says that, or why it was returned.
	Reason  api.Reason `json:"reason,omitempty"`
	Message string     `json:"message,omitempty"`
	Hint    api.Hint   `json:"hint,omitempty"`

	// by is the reviewer who returned it, and objections all that it has been returned for.
	by         string
	objections []string
	// Mend is the one command that deals with why it waits, where Hint offers a choice.
	Mend *api.Command `json:"-"`
	// Record is set in a [Queue].
	Record *selection.Record `json:"-"`
	// Onto is the target's commit that it was returned against.
	Onto string `json:"-"`
}

func (e *Entry) inTheWay() *api.Error {
	return api.Fail(api.Unverified, api.ReasonTargetDirty, e.ID+" cannot land: "+e.Message, "%s", e.Hint)
}

// A Result is how a landing went.
type Result struct {
	Verdict api.Verdict `json:"verdict"`
	// Error is set unless the verdict is PASS.
	*api.Error
	// Target is the branch, and TargetSHA its commit at the end.
	Target    string       `json:"target"`
	TargetSHA string       `json:"target_sha"`
	ChecksRun int          `json:"checks_run"`
	Items     []Entry      `json:"items"`
	Warnings  api.Warnings `json:"warnings"`
	DryRun    bool         `json:"dry_run,omitempty"`

	tell func(Entry)
}

// put adds an entry, or replaces what an earlier round said of its item.
func (r *Result) put(e Entry) {
	e.Record = nil
	e.ID = strings.Clone(e.ID)
	e.Title = strings.Clone(e.Title) // a run keeps its entries, which must not keep the page index
	r.Items = append(slices.DeleteFunc(r.Items, func(old Entry) bool { return old.ID == e.ID }), e)
	if r.tell != nil && e.Outcome != Waiting && e.Outcome != InReview {
		r.tell(e)
	}
}

// decided reports whether an item has landed, been returned or had its pull request followed.
func (r *Result) decided(id string) bool {
	return slices.ContainsFunc(r.Items, func(e Entry) bool { return e.ID == id && e.Outcome != Waiting })
}

// conclude gives the verdict. stop is what ended the landing early, if anything did.
func (r *Result) conclude(stop *api.Error) {
	var returned []string
	var blocked *Entry
	moved := false
	for at, e := range r.Items {
		moved = moved || e.Outcome != Waiting
		if e.Outcome.Returned() {
			returned = append(returned, e.ID)
		} else if e.Reason == api.ReasonTargetDirty {
			blocked = &r.Items[at]
		}
	}
	switch {
	case stop != nil:
		r.Verdict = api.NotVerified
		r.Error = stop
	case len(returned) > 0:
		verb := " returned: "
		hint := api.Advise("%s resumes returned work on its branch, with the feedback", api.Run("next"))
		if r.DryRun {
			verb = " would be returned: "
			hint = api.Advise("%s lands the rest, and returns that to an agent", api.Run("land"))
		}
		r.Verdict = api.Failed
		r.Error = api.Fail(api.Refused, api.ReasonReturned, plain.Count(len(returned), "item")+verb+plain.Some(returned, 5), "%s", hint)
	case blocked != nil && !moved:
		r.Verdict = api.NotVerified
		r.Error = blocked.inTheWay()
	default:
		r.Verdict = api.Pass
	}
}

// holds are the reasons for which work waits that the item's state has to know of.
var holds = map[api.Reason]selection.Hold{
	api.ReasonRunning: selection.HoldRunning, api.ReasonItemClosed: selection.HoldClosed,
	api.ReasonReview: selection.HoldNaming, api.ReasonPerson: selection.HoldNaming,
	api.ReasonChangesCheck: selection.HoldNaming, api.ReasonOtherBranch: selection.HoldNaming,
	api.ReasonNoBranch: selection.HoldNoBranch, api.ReasonBranchGone: selection.HoldBranchGone,
	api.ReasonPullClosed: selection.HoldPullDeclined,
}

// Hold is why the entry's work does not land now.
func (e *Entry) Hold() selection.Hold {
	if e.Outcome == InReview {
		return selection.HoldPullOpen
	}
	return holds[e.Reason]
}
