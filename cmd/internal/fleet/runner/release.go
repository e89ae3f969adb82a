package runner

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

// release ends each lease that the command left standing, fills in the results, and
// removes a worktree or a branch that came to nothing.
func (a *attempt) release(run context.Context) {
	// A new workspace sees what the command did to the repository. If it broke the
	// config, the old one can still end the lease.
	ws := a.ws
	if fresh, err := workspace.Open(ws.Options); err == nil {
		defer fresh.Close()
		ws = fresh
	}
	a.unlock(ws)
	a.boardLimited = ws.BoardLimitedSince(a.taken.Items[0].Claim.ClaimedAt)
	setupFailed := a.failedBy(api.ReasonSetupFailed)
	tidy := a.fleet.rules.Pauses()
	if a.taken.NewWorktree && setupFailed && a.steered == "" {
		_ = worktree.Discard(a.ctx, ws, a.taken.Worktree) // what is left is then reported as left
	}
	a.backUp()
	allFreed := true
	for i := range a.taken.Items {
		result := a.newResult(i)
		err := a.retryWhileDown(run, func() error { return a.endLease(ws, a.keepers[i], &result) })
		if err != nil {
			result.Error = api.AsError(err)
			a.fatal = result.Error
		}
		allFreed = allFreed && result.Outcome == lease.Freed && a.steered == ""
		a.judge(&result)
		a.excuse(&result)
		a.results = append(a.results, result)
	}
	a.warnOfLocks()
	if a.fleet.Jobs > 0 && a.fatal == nil {
		a.releaseOthers(ws)
	}
	if _, ofJob := progress.JobTreeAt(ws.Repo, a.taken.Worktree); ofJob {
		// The job goes on elsewhere, so whoever works here next is not its agent.
		_ = workspace.Unbind(a.ctx, a.taken.Worktree, a.taken.Actor) // the worktree may have gone
	}
	prunes := tidy || setupFailed
	if prunes && allFreed && a.taken.Worktree != "" {
		_, _ = worktree.PruneBranches(a.ctx, ws, a.taken.Items[0].Claim.Branch) // prune finds what is kept
	}
}

// releaseOthers ends the leases that the command took for itself, as with `next`. A job's name
// is its alone, so nobody is left to work under them, and they would keep the job from its next item.
func (a *attempt) releaseOthers(ws *workspace.Workspace) {
	since := a.taken.Items[0].Claim.ClaimedAt
	note := "the agent of " + a.taken.Items[0].ID + " took it too, and ended without finishing it"
	if err := lease.ConcludeAll(a.ctx, ws, a.taken.Actor, since, note); err != nil {
		a.fatal = api.AsError(err)
	}
}

// newResult is what is known of the attempt's ith item before its lease is ended.
func (a *attempt) newResult(i int) Result {
	item := a.taken.Items[i]
	result := Result{
		ID: item.ID, Path: item.Path, Actor: a.taken.Actor, Worktree: a.taken.Worktree, Artifact: a.taken.Artifact,
		Attempt: a.number, Model: a.model, ExitCode: a.code, Error: a.failure,
	}
	if i == 0 {
		result.Usage = a.usage
	}
	if log := a.log.Load(); log != nil {
		result.Log = log.Path
	}
	return result
}

// judge decides whether a result is a failure, and puts a failed set-up or a time limit in its outcome.
func (a *attempt) judge(result *Result) {
	// A time limit does not replace what the command achieved, a lost lease, or an unknown outcome.
	achieved := result.Outcome.Complete() || result.Outcome.Waits()
	keepsOutcome := achieved || result.Outcome == lease.Taken || result.Outcome == ""
	switch {
	case a.failedBy(api.ReasonSetupFailed):
		result.Outcome = lease.SetupFailed
	case a.failedBy(api.ReasonTimedOut) && !keepsOutcome:
		result.Outcome = lease.TimedOut
	case a.capped() && !keepsOutcome:
		result.Outcome = lease.Capped
	}
	succeeded := (a.code == 0 || a.capped()) && result.Error == nil && result.Outcome.Complete()
	result.Failed = !succeeded && !result.Outcome.Waits() && result.Outcome != lease.Capped
}

// endLease ends the lease of one item, and puts what became of the item in result.
func (a *attempt) endLease(ws *workspace.Workspace, keeper *lease.Keeper, result *Result) error {
	if loss, _ := keeper.Check(a.ctx, ws); loss != nil {
		result.Outcome = lease.Taken
		result.Error = loss.Error
		return nil
	}
	ws.ChooseLeases() // a provider asks its remote only once
	worked := a.code == 0 && a.failure == nil && a.before.head != a.after.head
	exit := lease.Exit{Note: a.note(false), Worked: worked}
	if a.fleet.interrupted() != nil {
		exit.RunEnded = selection.RunStopped
	}
	ended, err := keeper.Conclude(a.ctx, ws, exit)
	result.Outcome = ended.Outcome
	if err == nil && ended.Outcome == lease.AwaitingMerge && a.code == 0 && a.transcript != nil {
		err = lease.SuggestSummary(a.ctx, ws, keeper.Key(), a.transcript.LastMessage())
	}
	if ended.Lacks != "" && result.Error == nil {
		result.Error = api.Fail(api.Refused, api.ReasonUncommitted, "it is marked done, but not committed: "+ended.Lacks,
			"commit it in %s, or have %s return it to an agent", api.Text(a.folder()), api.Run("land"))
	}
	return err
}

// retryWhileDown tries again while a remote does not answer, in a run that waits for such things or has just woken.
func (a *attempt) retryWhileDown(run context.Context, do func() error) error {
	began := time.Now()
	limited := false
	for {
		err := do()
		if err == nil || !api.AsError(err).Unreachable() {
			return err
		}
		if failure := api.AsError(err); failure.Limited && !limited {
			limited = true
			a.fleet.Observer.Note("waiting", failure.Error())
		}
		pause, again := a.fleet.rules.RetryRelease(time.Since(began), limited)
		if !again && !a.keepers[0].Waking(a.ws) {
			return err
		}
		select {
		case <-run.Done():
			return err
		case <-time.After(pause):
		}
	}
}
