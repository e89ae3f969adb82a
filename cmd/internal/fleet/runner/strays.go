package runner

import (
	"context"
	"io"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// runWatched runs the command, and notices if it leaves its worktree. One that has none of its own
// is meant to work where people do, and a person may go where they like.
func (a *attempt) runWatched() {
	if a.taken.Worktree == "" || selection.IsPerson(a.taken.Actor) {
		a.run()
		return
	}
	first := a.taken.Items[0]
	job := strays.Job{
		Mark: a.mark, ID: first.ID, Worktree: a.taken.Worktree, Branch: first.Claim.Branch,
		RunBegan: a.fleet.watchedSince, Confined: a.fleet.Settings.Sandbox,
	}
	for i, item := range a.taken.Items {
		job.Items = append(job.Items, strays.Item{Key: a.keepers[i].Key().Item, Path: item.Claim.Path, Scope: item.Scope})
	}
	var deeds []strays.Deed
	var err error
	a.watch, err = strays.Begin(a.ctx, a.ws, job)
	a.run()
	if err == nil {
		deeds, err = a.watch.End(a.ctx)
	}
	a.movedTarget = slices.ContainsFunc(deeds, func(deed strays.Deed) bool { return len(deed.Commits) > 0 })
	a.fleet.tellDeeds(deeds, "the agent of "+first.ID, err)
}

// alsoToWatch gives the lines of a client's transcript to the watch too.
func (a *attempt) alsoToWatch(out io.Writer) io.Writer {
	if a.watch == nil {
		return out
	}
	return io.MultiWriter(out, a.watch)
}

// recoverStrays has the attempts of killed runs judged, before a new one can change what they left.
func (f *fleet) recoverStrays(ctx context.Context, ws *workspace.Workspace) {
	deeds, err := strays.Recover(context.WithoutCancel(ctx), ws)
	f.tellDeeds(deeds, "an agent of a run that was killed", err)
	f.watchedSince = time.Now()
}

func (f *fleet) finishStrays(ctx context.Context, ws *workspace.Workspace) {
	f.tellDeeds(nil, "each agent", strays.Finish(ctx, ws))
}

func (f *fleet) tellDeeds(deeds []strays.Deed, who string, err error) {
	for _, deed := range deeds {
		f.Observer.Note("strayed", deed.ID+": "+deed.Message)
	}
	if err != nil {
		f.Observer.Note("warning", "it is not known whether "+who+" stayed in its worktree: "+api.AsError(err).Error())
	}
}
