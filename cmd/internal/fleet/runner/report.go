package runner

import (
	"slices"
	"time"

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
	// Usage is what an agent's client reported. A group's is under its first item.
	Usage usage.Amount `json:"usage,omitzero"`
	// ExitCode is the command's, or 128 plus the signal that ended it.
	ExitCode int           `json:"exit_code"`
	Outcome  lease.Outcome `json:"outcome"`
	// Failed is false only if the command asked a question, recorded a blocker, or finished
	// and committed the item and exited 0.
	Failed bool `json:"failed"`
	// Interrupted is set if it failed only once the run had been told to stop.
	Interrupted bool `json:"-"`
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
	if !f.Loop && r.Error == nil {
		last := slices.DeleteFunc(slices.Clone(r.Items), func(item Result) bool { return item.Attempt < r.Items[len(r.Items)-1].Attempt })
		for _, item := range last {
			r.ExitCode = item.ExitCode
			if r.Error == nil && item.Error != nil && item.Reason != api.ReasonUncommitted {
				r.Error = item.Error
			}
		}
	}
	switch sig := f.interrupted(); {
	case r.Error != nil:
	case sig != nil && (f.Loop || len(r.Items) == 0):
		r.Error = api.Fail(api.Kind(process.StatusOf(sig)), api.ReasonInterrupted, "stopped by a signal: "+sig.String(), "")
		if f.Land != nil {
			r.Hint = api.Advise("nothing is lost: run the same command again, and it goes on where it stopped")
		}
	case f.Loop && len(r.Failed) > 0:
		r.Error = api.Fail(api.Refused, api.ReasonItemsFailed, plain.Count(len(r.Failed), "item")+" failed: "+plain.Some(r.Failed, 5),
			"see %s; run again with --reclaim to resume the work that was left", api.Run("logs", r.Failed[0]))
		if f.Land != nil {
			r.Hint = api.Advise("see %s; another run tries them again", api.Run("logs", r.Failed[0]))
		} else if at := slices.IndexFunc(r.Items, func(item Result) bool { return item.Error != nil && item.Reason == api.ReasonUncommitted }); at >= 0 {
			r.Hint = r.Items[at].Hint
		}
	case f.landingStop != nil:
		r.Error = f.landingStop
	case !f.Loop && len(r.Items) == 0 && r.Last != nil:
		r.Error = r.Last.Err()
	}
	if r.Error != nil {
		r.ExitCode = int(r.Kind)
	}
	return r
}
