package land

import (
	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
)

// A Request asks to land finished work. The check is the workspace's.
type Request struct {
	// Items, if any, are the only ones to land.
	Items []string
	// KeepGate has the gate judge those items as if nobody had named them, so that naming approves no finding.
	KeepGate bool
	// KeepUnpushed keeps their pull requests from publishing commits that only the local target has, as naming would allow.
	KeepUnpushed bool
	// Commit, unless it is empty, keeps back a branch that is at any other. It may be abbreviated.
	Commit string
	// Company, unless it is nil, has the only work that may come along with Items, and its commits.
	Company *queue.Company
	NoCheck bool
	// Push, Squash and PR add to what the config says.
	Push, Squash, PR bool
	DryRun           bool
	// Checks, unless it is zero, replaces the config's limit on the checks that run at once.
	Checks int
	// Memo, if it is set, carries the results of the check from one landing to the next.
	Memo *Memo
	// Fleet is set by a run that lands again and again. Work then waits for a conflict that
	// is being redone in its files, and is not tried twice on one broken target.
	Fleet bool
	// Only, unless it is empty, has the keys of the items that may land. Unlike Items, it approves nothing.
	Only []string
	// Clearer, if it is set, clears away what lands, and may still be at it when the landing
	// has returned. Otherwise the landing waits for that, once it has freed its lock.
	Clearer *Clearer
	// Decided, if it is set, is told of each item as it lands or is returned.
	Decided func(queue.Entry)

	// Review, unless it is zero, replaces the config's choice of reviewer. It only ever comes from a command line.
	Review config.Review
	// Worker is the client of a run's agents, which reviews unless another is chosen.
	Worker judge.Worker
	// WantsReview, if it is set, is told of each review that work waits for, and the landing makes none.
	WantsReview func(*judge.Review)

	// agentsRun is set for a run that was started from an item's work.
	agentsRun bool
	// unkept are the flags of a run that has yet to do anything.
	unkept *RunFlags
}

// inTheWay is the failure of a landing whose work waits for something in this clone.
func inTheWay(e queue.Entry) *api.Error {
	return api.Fail(api.Unverified, e.Reason, e.ID+" cannot land: "+e.Message, "%s", e.Hint)
}

// heldByClone reports whether work waits for local files that it would overwrite, or for the commit-msg hook.
func heldByClone(e queue.Entry) bool {
	return e.Reason == api.ReasonTargetDirty || e.Reason == api.ReasonMessageRefused
}

// A Result is how a landing went.
type Result struct {
	Verdict api.Verdict `json:"verdict"`
	// Error is set unless the verdict is PASS.
	*api.Error
	// Target is the branch, and TargetSHA its commit at the end.
	Target    string        `json:"target"`
	TargetSHA string        `json:"target_sha"`
	ChecksRun int           `json:"checks_run"`
	Items     []queue.Entry `json:"items"`
	Warnings  api.Warnings  `json:"warnings"`
	DryRun    bool          `json:"dry_run,omitempty"`
}

// conclude gives the verdict. stop is what ended the landing early, if anything did.
// reviews is set if the landing made a review itself, and so answers for one that came to no verdict.
func (r *Result) conclude(stop *api.Error, reviews bool) {
	if stop != nil {
		r.stopFor(stop)
		return
	}
	var returned []string
	var blocked, unreviewed *queue.Entry
	moved := false
	for at, e := range r.Items {
		moved = moved || e.Outcome != queue.Waiting
		switch {
		case e.Outcome.Returned():
			returned = append(returned, e.ID)
		case heldByClone(e):
			blocked = &r.Items[at]
		case e.Reason == api.ReasonReviewFailed && reviews:
			unreviewed = &r.Items[at]
		}
	}
	switch {
	case unreviewed != nil:
		r.Verdict = api.NotVerified
		r.Error = api.Fail(api.Unverified, api.ReasonReviewFailed, unreviewed.ID+" cannot land: "+unreviewed.Message, "%s", unreviewed.Hint)
	case len(returned) > 0:
		verb := " returned: "
		hint := api.Advise("%s resumes returned work on its branch, with the feedback", api.Run("next"))
		if r.DryRun {
			verb = " would be returned: "
			hint = api.Advise("%s lands the rest, and returns the failing work to an agent", api.Run("land"))
		}
		r.Verdict = api.Failed
		r.Error = api.Fail(api.Refused, api.ReasonReturned, plain.Count(len(returned), "item")+verb+plain.Some(returned, 5), "%s", hint)
	case blocked != nil && !moved:
		r.Verdict = api.NotVerified
		r.Error = inTheWay(*blocked)
	default:
		r.Verdict = api.Pass
	}
}

// stopFor gives the reason of an early stop to the landing, and to the items that it did not get to.
func (r *Result) stopFor(stop *api.Error) {
	r.Verdict = api.NotVerified
	r.Error = stop
	for at := range r.Items {
		e := &r.Items[at]
		if e.Reason == api.ReasonQueued {
			e.Reason = stop.Reason
			e.Message = "it is not at fault, and waits for the next landing"
			e.Hint = nil
		}
	}
}
