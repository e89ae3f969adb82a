package land

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
)

// A Change is a commit for the target that is nobody's finished work, such as an undo.
type Change interface {
	// Propose works the change out for the view's target, anew in each round. It returns nil if the target has it already.
	Propose(v *backlog.View) (*Proposal, error)
	// Holds reports whether the last proposal is still right, with the leases as they are after the check.
	Holds(ledger *gitstore.Ledger) bool
	// Arrived is called, under the landing's lock, once the target has the change.
	Arrived(ctx context.Context) error
}

// A Proposal is a commit to make on the target. About names it in a few words.
type Proposal struct{ Tree, Message, About string }

// Applied is how far a change got.
type Applied struct {
	// Commit is empty unless the target was moved to it.
	Commit    string
	ChecksRun int
	Warnings  api.Warnings
}

// A CheckFailure is a change on which the check or the set-up fails.
type CheckFailure struct {
	worktree.Ran
	// Before is set if it fails on the target as it is, too.
	Before bool
}

func (f *CheckFailure) Error() string { return "the " + f.Kind + " " + f.Failure }

// Apply takes a change through the queue: it waits for its turn, runs the check, and moves the
// target as a landing does. Of req it reads NoCheck, Push and DryRun. The error may be a *[CheckFailure].
func Apply(ctx context.Context, ws *workspace.Workspace, req Request, change Change) (Applied, error) {
	req.Review = config.Review{Off: true} // it is no agent's work, so no reviewer has to be installed
	a := &applier{job: newJob(req), change: change}
	err := a.prepare(ctx, ws)
	if err == nil {
		err = a.noCheck
	}
	if err == nil {
		err = a.runRounds(ctx, ws)
	}
	if err != nil && ctx.Err() != nil {
		err = api.Fail(interrupted, api.ReasonInterrupted, "stopped by a signal", "nothing is lost: run it again")
	}
	keepWarnings(ws, slices.DeleteFunc(slices.Clone(a.results.Warnings), func(w api.Warning) bool { return w.Reason != api.ReasonFlaky }))
	return Applied{Commit: a.commit, ChecksRun: a.checksRun, Warnings: a.results.Warnings}, err
}

// An applier is one call of [Apply].
type applier struct {
	*job
	change Change
	commit string
}

func (a *applier) runRounds(ctx context.Context, ws *workspace.Workspace) (err error) {
	if !a.req.DryRun {
		a.lock, err = folder(ws).Lock(ctx, lockName, func() { ws.Announce("waiting", "a landing is under way in this clone") })
		if err != nil {
			return err
		}
		defer a.lock.Unlock()
		guard, release := a.lock.ShareGuard()
		defer release()
		ctx = landing.KeepOpen(ctx, guard)
		defer logs.Trim(ws.Repo)
		defer activities(ws).Delete(current)
	}
	for range mostRaces {
		err := a.tryRound(ctx, ws.Options)
		if !errors.Is(err, queue.ErrRaced) {
			return err
		}
		ws.Announce("again", "the target or the work changed meanwhile")
	}
	return targetKeptMoving()
}

func (a *applier) tryRound(ctx context.Context, o workspace.Options) error {
	ws, err := workspace.Open(o)
	if err != nil {
		return err
	}
	defer ws.Close()
	return a.shelter(ctx, ws, func(ctx context.Context) error { return a.readAndApply(ctx, ws) })
}

func (a *applier) readAndApply(ctx context.Context, ws *workspace.Workspace) error {
	v, fetched, err := a.read(ctx, ws)
	if err != nil {
		return err
	}
	tip := v.Target
	if tip.Diverged && !a.commands.Push {
		return api.Fail(api.Unverified, api.ReasonTargetDiverged, tip.Branch+" and "+tip.Ref+" have diverged",
			"run `git pull --no-rebase` on %s, then %s", api.Text(tip.Branch), api.Run("land"))
	}
	r := &round{job: a.job, ctx: ctx, ws: ws, v: v, git: landing.Worktree(ws.Repo.Root)}
	r.local = &localClone{ctx: ctx, ws: ws, target: tip, results: a.results}
	if !a.req.DryRun {
		// Only GitHub knows whose work the commit of a pull request is.
		back := &queue.Returner{View: v, Results: a.results, By: a.by}
		again, err := a.follower.Round(v, back, fetched).FinishMerged(r.local)
		if err != nil {
			return err
		} else if again {
			return queue.ErrRaced
		}
	}
	proposal, err := a.change.Propose(v)
	switch {
	case err != nil || a.req.DryRun:
		return err
	case proposal == nil:
		err = a.catchUp(r)
	default:
		err = a.landProposal(r, proposal)
	}
	if err != nil {
		return err
	}
	return a.change.Arrived(context.WithoutCancel(ctx))
}

// catchUp levels the local branch and its upstream, of which only one may have got the change.
func (a *applier) catchUp(r *round) error {
	tip := r.v.Target
	if !a.commands.Push {
		return nil
	}
	if tip.SHA == tip.UpstreamSHA {
		r.local.CatchUp(tip.SHA)
		return nil
	}
	if err := r.checkAlone(tip.SHA); err != nil {
		return err
	}
	return r.push(tip.SHA)
}

func (a *applier) landProposal(r *round, p *Proposal) error {
	commit, err := r.git.CommitTree(r.ctx, landing.Draft{Tree: p.Tree, Parents: []string{r.v.Target.SHA}, Message: p.Message, At: r.ws.Now()})
	if err != nil {
		return commitFailed(err)
	}
	if err := r.refuseEditsInTheWay(commit); err != nil {
		return err
	}
	if err := r.withChecker(func(c *checker) error { return c.checkProposal(commit, p.About) }); err != nil {
		return err
	}
	r.ws.ChooseLeases() // a provider asks its remote only once
	ledger, err := readLeases(r.ctx, r.ws)
	if err != nil {
		return err
	}
	if !a.change.Holds(ledger) {
		return queue.ErrRaced
	}
	if err := r.move(commit, nil); err != nil {
		return err
	}
	a.commit = commit
	return nil
}

// refuseEditsInTheWay spares the check of a commit that the target's worktree could not follow.
func (r *round) refuseEditsInTheWay(commit string) error {
	if r.commands.Push {
		return nil // the worktree may stay behind
	}
	where, edited, err := r.local.edits()
	if err != nil || where == "" {
		return err
	}
	changed, err := r.git.Changed(r.ctx, r.v.Target.SHA, commit)
	if err != nil {
		return err
	}
	if e := r.local.editsInTheWay(where, commit, "would change", changed, edited); e != nil {
		return &api.Error{Kind: api.Unverified, Reason: e.Reason, Message: e.Message, Hint: e.Hint}
	}
	return nil
}

// checkProposal is a *[CheckFailure] unless a commit passes, at the first try or the second. The
// target need not pass, since the commit may be what mends it.
func (c *checker) checkProposal(commit, about string) error {
	proposed, err := c.bare(commit, c.commands.Check)
	if err != nil {
		return err
	}
	proposed.order.About = about
	passed, err := c.passes(proposed)
	if passed || err != nil {
		return err
	}
	target, err := c.bare(c.v.Target.SHA, c.commands.Check)
	if err != nil {
		return err
	}
	passed, err = c.passes(target)
	if err != nil {
		return err
	}
	return &CheckFailure{Ran: c.memo.lastFailure(proposed), Before: !passed}
}
