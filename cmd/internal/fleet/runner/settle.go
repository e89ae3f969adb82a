package runner

import (
	"context"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
)

// settle ends each lease that the command left standing, and fills in the results.
func (a *attempt) settle(run context.Context) {
	// A new workspace sees what the command did to the repository. If it broke the
	// config, the old one can still end the lease.
	ws := a.ws
	if fresh, err := workspace.Open(ws.Options); err == nil {
		defer fresh.Close()
		ws = fresh
	}
	setupFailed := a.failedBy(api.ReasonSetupFailed)
	tidy := a.fleet.rules.Pauses()
	if a.taken.NewWorktree && (setupFailed || tidy && a.unchanged() && a.before.dirty != "" && a.code != 0) {
		_ = lease.Discard(a.ctx, ws, a.taken.Worktree) // what is left is then reported as left
	}
	freed := true
	for i, item := range a.taken.Items {
		result := Result{
			ID: item.ID, Path: item.Path, Actor: a.taken.Actor, Worktree: a.taken.Worktree, Artifact: a.taken.Artifact,
			Attempt: a.number, ExitCode: a.code, Error: a.failure,
		}
		if i == 0 {
			result.Usage = a.usage
		}
		if log := a.log.Load(); log != nil {
			result.Log = log.Path
		}
		if err := a.retryWhileDown(run, func() error { return a.settleOne(ws, a.keepers[i], &result) }); err != nil {
			result.Error = api.AsError(err)
			a.fatal = result.Error
		}
		freed = freed && result.Outcome == lease.Freed
		switch stands := result.Outcome.Complete() || result.Outcome.Waits() || result.Outcome == lease.Taken || result.Outcome == ""; {
		case setupFailed:
			result.Outcome = lease.SetupFailed
		case a.failedBy(api.ReasonTimedOut) && !stands:
			result.Outcome = lease.TimedOut
		}
		result.Failed = !result.Outcome.Waits() && (a.code != 0 || result.Error != nil || !result.Outcome.Complete())
		a.results = append(a.results, result)
	}
	if _, ofJob := progress.JobTreeAt(ws.Repo, a.taken.Worktree); ofJob {
		// The job goes on elsewhere, so whoever works here next is not its agent.
		_ = workspace.Unbind(a.ctx, a.taken.Worktree, a.taken.Actor) // the worktree may have gone
	}
	if freed && (tidy || setupFailed) && a.taken.Worktree != "" {
		_, _ = lease.PruneBranches(a.ctx, ws, a.taken.Items[0].Claim.Branch) // prune finds what is kept
	}
}

func (a *attempt) settleOne(ws *workspace.Workspace, keeper *lease.Keeper, result *Result) (err error) {
	if loss, _ := keeper.Check(a.ctx, ws); loss != nil {
		result.Outcome = lease.Taken
		result.Error = loss.Error
		return nil
	}
	ws.ChooseLeases() // a provider asks its remote only once
	worked := a.code == 0 && a.failure == nil && a.before.head != a.after.head
	settled, err := keeper.Conclude(a.ctx, ws, a.note(false), worked)
	result.Outcome = settled.Outcome
	if settled.Lacks != "" && result.Error == nil {
		result.Error = api.Fail(api.Refused, api.ReasonUncommitted, "it is marked done, but not committed: "+settled.Lacks,
			"commit it in %s, or have %s return it to an agent", api.Text(a.folder()), api.Run("land"))
	}
	return err
}

// retryWhileDown tries again while a remote does not answer, in a run that waits for such things.
func (a *attempt) retryWhileDown(run context.Context, do func() error) error {
	began := time.Now()
	for {
		err := do()
		if err == nil || !api.AsError(err).Unreachable() {
			return err
		}
		pause, again := a.fleet.rules.RetryRelease(time.Since(began))
		if !again {
			return err
		}
		select {
		case <-run.Done():
			return err
		case <-time.After(pause):
		}
	}
}
