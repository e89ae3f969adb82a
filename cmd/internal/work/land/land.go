package land

import (
	"cmp"
	"context"
	"errors"
	"regexp"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/gate/review"
	"pullwork/cmd/internal/github/pulls"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/confine"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// mostRaces bounds the rounds in a row that others' changes may overtake.
const mostRaces = 20

// fleetActor lands for a run that has no name of its own. Whoever started the run has not seen what it lands.
const fleetActor = "fleet"

// interrupted is a shell's status for Ctrl-C.
const interrupted = 130

// A job is one call of [Land].
type job struct {
	req      Request
	commands workspace.Commands
	// by is the actor that lands, or "" if it has no name.
	by   string
	lock *state.Lock
	// noCheck is set if the job can only follow pull requests, for want of a check.
	noCheck error
	// reviewer is nil if work is not reviewed. reviewed are the keys of the reviews that the job has made.
	reviewer *review.Reviewer
	reviewed []string
	// hookAnswers are those of the commit-msg hook, by a digest of the message.
	hookAnswers map[string]hookAnswer
	// losses counts the rounds that were made again because git had pruned their objects.
	losses int

	clearer   *Clearer
	intake    *queue.Intake
	follower  *pulls.Follower
	results   *queue.Results
	memo      *Memo
	checksRun int
	// searched is set once a batch has been checked, and its work landed or returned.
	searched bool
}

func newJob(req Request) *job {
	return &job{req: req, results: queue.NewResults(req.Decided), memo: cmp.Or(req.Memo, &Memo{})}
}

// Land merges finished work into the target. A landing that returned work or could
// not go on is still a Result, whose Error says so. The error is for a request that is
// wrong in itself, and for a fault.
func Land(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	j := newJob(req)
	defer j.memo.endLanding()
	j.clearer = cmp.Or(req.Clearer, NewClearer(ctx, ws.Options, req.Fleet))
	err := j.prepare(ctx, ws)
	if err == nil {
		err = j.run(ctx, ws)
	}
	j.endClearing()
	if err == nil {
		err = j.follower.Err()
	}
	var stop *api.Error
	if ctx.Err() != nil {
		stop = api.Fail(interrupted, api.ReasonInterrupted, "stopped by a signal", "nothing is lost: run it again")
	} else if err != nil {
		stop = api.AsError(err)
		if stop.Kind != api.Unverified {
			return nil, stop
		}
	}
	result := &Result{ChecksRun: j.checksRun, Items: j.results.Entries, Warnings: j.results.Warnings, DryRun: req.DryRun}
	if tip, err := ws.Target(context.WithoutCancel(ctx)); err == nil {
		result.Target = tip.Branch
		result.TargetSHA = tip.SHA
	}
	result.conclude(stop, len(j.reviewed) > 0)
	if !req.DryRun {
		keepWarnings(ws, result.Warnings)
	}
	return result, nil
}

// Ready returns the failure that every landing with this request would end in, or nil. byPull is
// set if those landings go through pull requests.
func Ready(ctx context.Context, ws *workspace.Workspace, req Request) (byPull bool, err error) {
	if err := refuseAgent(ctx, ws, req); err != nil {
		return false, err
	}
	commands, err := commandsFor(ctx, ws, req)
	if err != nil {
		return false, err
	}
	if _, err := reviewerFor(req, commands); err != nil || commands.Style != config.StylePR {
		return false, err
	}
	return true, pulls.CheckPushed(ctx, ws)
}

// refuseAgent keeps an agent that a run supervises from approving work. If its run lands, it
// may not land at all, since it could do so with another check or with no review.
func refuseAgent(ctx context.Context, ws *workspace.Workspace, req Request) error {
	attempt := lease.Supervision(ctx, ws)
	switch {
	case attempt == nil || req.DryRun:
		return nil
	case len(req.Items) > 0:
		return lease.RefuseSupervised(ctx, ws, "land work by name")
	case attempt.Lands:
		return lease.RefuseSupervised(ctx, ws, "land work beside that run")
	}
	return nil
}

// reviewerFor returns who reviews for a request, or nil. It refuses a client that is not installed.
func reviewerFor(req Request, commands workspace.Commands) (*review.Reviewer, error) {
	reviewer, err := judge.ChooseReviewer(req.Review, commands.Review, req.Worker)
	if reviewer == nil || req.DryRun {
		return reviewer, err
	}
	return reviewer, reviewer.Check()
}

// keepWarnings stores a landing's warnings for the report.
func keepWarnings(ws *workspace.Workspace, given api.Warnings) {
	for _, w := range given {
		_ = warnings.Keep(ws.Repo, warnings.Warning{Reason: string(w.Reason), Message: w.Message, At: ws.Now()}) // the caller still gets it
	}
}

// commandsFor joins the config and the request, and refuses what cannot work.
func commandsFor(ctx context.Context, ws *workspace.Workspace, req Request) (workspace.Commands, error) {
	commands, err := ws.Commands(ctx)
	if err != nil {
		return commands, err
	}
	commands.Push = commands.Push || req.Push
	commands.Checks = cmp.Or(req.Checks, commands.Checks)
	if req.Squash {
		commands.Style = config.StyleSquash
	} else if req.PR {
		commands.Style = config.StylePR
	}
	tip, err := ws.CommittedTarget(ctx)
	byPull := commands.Style == config.StylePR
	switch {
	case err != nil:
		return commands, err
	case req.Commit != "" && !regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`).MatchString(req.Commit):
		return commands, api.Usage(req.Commit+" is not a commit's id", "give at least its first 7 characters")
	case req.NoCheck && ws.Options.Check != "":
		return commands, api.Usage("--check and --no-check do not go together", "leave one out")
	case req.PR && req.Squash, byPull && req.Push:
		return commands, api.Usage("a pull request is merged on GitHub, so --push and --squash cannot be used with it", "leave that flag out")
	case byPull:
		commands.Push = false
		return commands, pulls.Available(ctx, ws, tip)
	case req.NoCheck:
		commands.Check = ""
	case commands.Check == "" && !req.DryRun:
		return commands, api.Fail(api.Unverified, api.ReasonNoCheck, "there is no check (a test command) to run before work lands",
			"set `check: COMMAND` in "+config.Path+", or pass %s COMMAND, or land untested with %s", api.Flag("check"), api.Flag("no-check"))
	}
	if commands.Push && ws.Options.Offline {
		return commands, api.Fail(api.Unverified, api.ReasonPushRefused, "a landing that pushes needs the network", "leave out %s", api.Flag("offline"))
	}
	if commands.Push && tip.Remote == "" {
		return commands, api.Fail(api.Unverified, api.ReasonPushRefused, tip.Branch+" has no upstream to push to",
			"give it one with `git push -u REMOTE %s`, or land without pushing", api.Text(tip.Branch))
	}
	return commands, api.CheckLine("the check", commands.Check)
}

// prepare works out what the job is to run, and as whom.
func (j *job) prepare(ctx context.Context, ws *workspace.Workspace) (err error) {
	if !j.req.Fleet { // a run asks once, before it has agents of its own
		if err := refuseAgent(ctx, ws, j.req); err != nil {
			return err
		}
	}
	j.commands, err = commandsFor(ctx, ws, j.req)
	if err != nil {
		canFollowPulls := api.AsError(err).Reason == api.ReasonNoCheck && pulls.AnyOnRecord(ctx, ws)
		if !canFollowPulls {
			return err
		}
		j.noCheck = err
	}
	if !j.req.Fleet && !j.req.DryRun { // a run has seen to it
		if err := confine.Ready(ctx, ws, j.commands.Fleet); err != nil {
			return err
		}
	}
	j.reviewer, err = reviewerFor(j.req, j.commands)
	if err != nil {
		return err
	}
	if who, err := ws.Identity(ctx); err == nil { // landing needs no name
		j.by = who.Actor
	}
	if j.req.Fleet && (j.by == "" || selection.IsPerson(j.by)) {
		j.by = fleetActor
	}
	j.intake = &queue.Intake{
		Names: j.req.Items, Only: j.req.Only, Commit: j.req.Commit, Company: j.req.Company,
		AvoidConflicts: j.req.Fleet, DryRun: j.req.DryRun, Results: j.results,
	}
	j.follower = &pulls.Follower{
		OpensPulls: j.commands.Style == config.StylePR, DryRun: j.req.DryRun, Polls: j.req.Fleet,
		KeepsUnpushed: j.req.KeepUnpushed, By: j.by, Results: j.results, Retries: &j.memo.retries,
	}
	return nil
}

// outage is the failure of a landing that has left some work only because the board did not answer, or nil.
func (j *job) outage() error {
	for _, e := range j.results.Entries {
		if e.Outage != nil {
			return e.Outage
		}
	}
	return nil
}

// rememberFlags keeps the job's flags for the hints that a person gets. Those of a run's agent are no advice.
func (j *job) rememberFlags(ctx context.Context, ws *workspace.Workspace) {
	byAgent := !j.req.Fleet && lease.Supervision(ctx, ws) != nil
	if byAgent || j.req.agentsRun {
		return
	}
	backlog.RememberLandFlags(ws, backlog.LandFlags{
		Check: ws.Options.Check, Setup: ws.Options.Setup, Sandbox: j.commands.Fleet.Sandbox,
		NoCheck: j.req.NoCheck, Push: j.req.Push, Squash: j.req.Squash, PR: j.req.PR,
	})
}

// run makes rounds until nothing is left to do. It holds the clone's lock on landings meanwhile.
func (j *job) run(ctx context.Context, ws *workspace.Workspace) (err error) {
	if !j.req.DryRun {
		j.lock, err = folder(ws).Lock(ctx, lockName, func() { ws.Announce("waiting", "another landing is under way in this clone") })
		if err != nil {
			return err
		}
		defer j.lock.Unlock()
		guard, release := j.lock.ShareGuard()
		defer release()
		ctx = landing.KeepOpen(ctx, guard) // a git that outlived this landing would change files under the next
		j.rememberFlags(ctx, ws)
		defer logs.Trim(ws.Repo)
		defer func() { j.rememberEnd(ctx, ws, err) }()
		j.recoverStrays(ctx, ws)
	}
	for races := 0; ctx.Err() == nil; {
		again, err := j.runRound(ctx, ws.Options)
		switch {
		case !errors.Is(err, queue.ErrRaced):
			races = 0
			if err != nil {
				return err
			}
			if !again {
				return j.outage()
			}
		case races == mostRaces:
			busy := targetKeptMoving()
			busy.Passing = true
			return busy
		default:
			races++
			ws.Announce("again", "the target or the work changed meanwhile")
		}
	}
	return ctx.Err()
}
