package runner

import (
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
)

// A Result is what one start of the command did for one item.
type Result struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Actor    string `json:"actor"`
	Worktree string `json:"worktree,omitempty"`
	Artifact string `json:"artifact"`
	// Attempt counts the item's starts in this run. Log has what this one printed.
	Attempt int    `json:"attempt"`
	Log     string `json:"log,omitempty"`
	// Model is the one that the run chose, if it did.
	Model string `json:"model,omitempty"`
	// Usage is what an agent's client reported. A group's is under its first item.
	Usage usage.Amount `json:"usage,omitzero"`
	// ExitCode is the command's, or 128 plus the signal that ended it.
	ExitCode int           `json:"exit_code"`
	Outcome  lease.Outcome `json:"outcome"`
	// Failed is false only if the command asked a question, recorded a blocker, was capped, or finished
	// and committed the item and exited 0.
	Failed bool `json:"failed"`
	// Interrupted is set if it failed only once the run had been told to stop.
	Interrupted bool `json:"-"`
	// Steered is set if a person's order ended the command, so that its exit code says nothing.
	Steered bool `json:"-"`
	// Bystander is set if that order was for another item of its group.
	Bystander bool `json:"-"`
	// Error is set if the lease was lost, the command was stopped or did not commit, or
	// the set-up, the command or the release failed to run.
	*api.Error
}

// A Report is how a run went.
type Report struct {
	Items []Result `json:"items"`
	// Landings are the items that were landed or returned, in order, and Failed the ids
	// of those that ended failed.
	Landings []queue.Entry `json:"landings,omitempty"`
	Failed   []string      `json:"failed,omitempty"`
	// Stopped is why it ended with work left, if a bound or a person is why.
	Stopped policy.Halt `json:"stopped,omitempty"`
	// FollowUpsLeft are the ids of the items that agents filed beyond its limit.
	FollowUpsLeft []string `json:"follow_ups_left,omitempty"`
	// Began is by the workspace's clock.
	Began time.Time `json:"-"`
	// Last is the last pass that took nothing, if there was one.
	Last *api.Selection `json:"-"`
	// Error is why the run failed, and nil where only the command did.
	*api.Error
	ExitCode int `json:"exit_code"`
}

// conclude gives the report the error and the exit code of the whole run.
func (f *fleet) conclude() *Report {
	r := &f.report
	r.Failed = f.policy.Failed()
	r.Stopped = f.policy.Halted()
	if !f.Loop && r.Error == nil {
		r.adoptLastAttempt()
	}
	if r.Error == nil {
		r.Error = f.failure()
	}
	if r.Error != nil {
		r.ExitCode = int(r.Kind)
	}
	return r
}

// adoptLastAttempt makes a run for one item end as its last attempt did.
func (r *Report) adoptLastAttempt() {
	for _, item := range r.Items {
		if item.Attempt < r.Items[len(r.Items)-1].Attempt || item.Steered {
			continue
		}
		if item.Outcome != lease.Capped {
			r.ExitCode = item.ExitCode
		}
		if r.Error == nil && !item.uncommitted() {
			r.Error = item.Error
		}
	}
}

// uncommitted reports whether the command marked the item done, and did not commit it.
func (r Result) uncommitted() bool { return r.Error != nil && r.Reason == api.ReasonUncommitted }

// failure is why a run that was not aborted has failed, or nil.
func (f *fleet) failure() *api.Error {
	r := &f.report
	sig := f.interrupted()
	startedNothing := len(r.Items) == 0
	foundNothing := startedNothing && r.Last != nil && r.Stopped == ""
	switch {
	case sig != nil && (f.Loop || startedNothing):
		failure := api.Fail(api.Kind(process.StatusOf(sig)), api.ReasonInterrupted, f.steering.interruption(sig), "")
		if f.Land != nil {
			failure.Hint = api.Advise("nothing is lost: run the same command again, and it goes on where it stopped")
		}
		return failure
	case f.Loop && len(r.Failed) > 0:
		failure := api.Fail(api.Refused, api.ReasonItemsFailed, plain.Count(len(r.Failed), "item")+" failed: "+plain.Some(r.Failed, 5),
			"see %s; run again with --reclaim to resume the work that was left", api.Run("logs", r.Failed[0]))
		if f.Land != nil {
			failure.Hint = api.Advise("see %s; the next run tries failed items again", api.Run("logs", r.Failed[0]))
		} else if at := slices.IndexFunc(r.Items, Result.uncommitted); at >= 0 {
			failure.Hint = r.Items[at].Hint
		}
		return failure
	case f.landingStop != nil:
		return f.landingStop
	case len(f.policy.Unreviewed()) > 0:
		ids := f.policy.Unreviewed()
		return api.Fail(api.Unverified, api.ReasonReviewFailed, "the review of "+plain.Some(ids, 5)+" came to no verdict",
			"see %s; the next run tries the review again", api.Run("logs", ids[0]))
	case !f.Loop && foundNothing:
		return r.Last.Err()
	}
	return nil
}
