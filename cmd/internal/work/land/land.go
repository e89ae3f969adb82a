package land

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

// mostRaces bounds the rounds in a row that others' changes may overtake.
const mostRaces = 20

// interrupted is a shell's status for Ctrl-C.
const interrupted = 130

// errRaced ends a round whose target or work changed while it was being checked.
var errRaced = errors.New("the round was overtaken")

// A job is one call of [Land].
type job struct {
	req      Request
	commands workspace.Commands
	by       string
	lock     *state.Lock
	result   *Result
	// chosen are the keys of the items that the first round found. Later rounds take
	// no others, so that a landing ends however fast work is finished.
	chosen []string
	// noCheck is set if the job can only follow pull requests, for want of a check.
	noCheck error
	// trouble is the first failure with a pull request. refetched are those whose merge has called for a fetch.
	trouble   error
	refetched []int
}

// A round is one look at the repository, and what is done about it.
type round struct {
	*job
	ctx context.Context //nolint:containedctx // it lasts as long as the round's view
	ws  *workspace.Workspace
	v   *backlog.View
	git landing.Worktree
	// hub is nil until it is needed. pulls are what it has been asked for.
	hub   *github.Client
	pulls map[int]*github.Pull
	// unfetched is set if the fetch of the target failed.
	unfetched bool
}

// Land merges finished work into the target. A landing that returned work or could
// not go on is still a Result, whose Error says so. The error is for a request that is
// wrong in itself, and for a fault.
func Land(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	j := &job{req: req, result: &Result{Items: []Entry{}, Warnings: api.Warnings{}, DryRun: req.DryRun, tell: req.Decided}}
	var err error
	j.commands, err = commandsFor(ctx, ws, req)
	if err != nil && api.AsError(err).Reason == api.ReasonNoCheck && hasPulls(ctx, ws) {
		j.noCheck = err
		err = nil
	}
	if err == nil {
		err = cmp.Or(j.run(ctx, ws), j.trouble)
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
	if tip, err := ws.Target(context.WithoutCancel(ctx)); err == nil {
		j.result.Target = tip.Branch
		j.result.TargetSHA = tip.SHA
	}
	for at := range j.result.Items {
		if e := &j.result.Items[at]; e.Reason == api.ReasonQueued && stop != nil {
			e.Reason = stop.Reason
			e.Message = "it is not at fault, and waits for the next landing"
			e.Hint = nil
		}
	}
	j.result.conclude(stop)
	return j.result, nil
}

// Ready returns the failure that every landing with this request would end in, or nil.
func Ready(ctx context.Context, ws *workspace.Workspace, req Request) error {
	commands, err := commandsFor(ctx, ws, req)
	if err != nil || commands.Style != config.StylePR {
		return err
	}
	return checkPushed(ctx, ws)
}

// commandsFor joins the config and the request.
func commandsFor(ctx context.Context, ws *workspace.Workspace, req Request) (workspace.Commands, error) {
	commands, err := ws.Commands(ctx)
	if err != nil {
		return commands, err
	}
	commands.Push = commands.Push || req.Push
	if req.Squash {
		commands.Style = config.StyleSquash
	} else if req.PR {
		commands.Style = config.StylePR
	}
	tip, err := ws.CommittedTarget(ctx)
	switch {
	case err != nil:
		return commands, err
	case req.Commit != "" && !regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`).MatchString(req.Commit):
		return commands, api.Usage(req.Commit+" is not a commit's id", "give at least its first 7 digits")
	case req.NoCheck && ws.Options.Check != "":
		return commands, api.Usage("--check and --no-check do not go together", "leave one out")
	case req.PR && req.Squash, commands.Style == config.StylePR && req.Push:
		return commands, api.Usage("a pull request is merged on GitHub, so it does not go with --push or --squash", "leave that out")
	case commands.Style == config.StylePR:
		commands.Push = false
		_, err := hubFor(ctx, ws, tip)
		return commands, err
	case req.NoCheck:
		commands.Check = ""
	case commands.Check == "" && !req.DryRun:
		return commands, api.Fail(api.Unverified, api.ReasonNoCheck, "there is no check to run before work lands",
			"set `check: COMMAND` in "+config.Path+", or pass %s COMMAND, or land untested with %s", api.Flag("check"), api.Flag("no-check"))
	}
	if commands.Push && (tip.Remote == "" || ws.Options.Offline) {
		if ws.Options.Offline {
			return commands, api.Fail(api.Unverified, api.ReasonPushRefused, "a landing that pushes needs the network", "leave out %s", api.Flag("offline"))
		}
		return commands, api.Fail(api.Unverified, api.ReasonPushRefused, tip.Branch+" has no upstream to push to",
			"give it one with `git push -u REMOTE %s`, or land without pushing", api.Text(tip.Branch))
	}
	return commands, nil
}

func (j *job) run(ctx context.Context, ws *workspace.Workspace) (err error) {
	if who, err := ws.Identity(ctx); err == nil { // landing needs no name
		j.by = who.Actor
	}
	if !j.req.DryRun {
		j.lock, err = folder(ws).Lock(ctx, lockName, func() { ws.Announce("waiting", "another landing is under way in this clone") })
		if err != nil {
			return err
		}
		defer j.lock.Unlock()
		guard, release := j.lock.ShareGuard()
		defer release()
		ctx = landing.KeepOpen(ctx, guard) // a git that outlived this landing would change files under the next
		rememberFlags(ws, j.req)
		defer logs.Trim(ws.Repo)
		defer func() { j.rememberEnd(ctx, ws, err) }()
	}
	for races := 0; ctx.Err() == nil; {
		again, err := j.round(ctx, ws.Options)
		switch {
		case !errors.Is(err, errRaced):
			races = 0
			if !again || err != nil {
				return err
			}
		case races == mostRaces:
			busy := api.Fail(api.Unverified, api.ReasonConflict, "the target kept moving while the check ran", "run %s again when it is quieter", api.Run("land"))
			busy.Passing = true
			return busy
		default:
			races++
			ws.Announce("again", "the target or the work changed meanwhile")
		}
	}
	return ctx.Err()
}

// round reports whether there is need of another.
func (j *job) round(ctx context.Context, o workspace.Options) (again bool, err error) {
	ws, err := workspace.Open(o)
	if err != nil {
		return false, err
	}
	defer ws.Close()
	r := &round{job: j, ctx: ctx, ws: ws, git: landing.Worktree(ws.Repo.Root), pulls: map[int]*github.Pull{}}
	if err := r.read(); err != nil {
		return false, err
	}
	merges := j.commands.Style != config.StylePR && j.noCheck == nil
	if !j.req.DryRun {
		if again, err := r.settleMerged(); again || err != nil {
			return again, err
		}
		if merges && r.needsRejoin() {
			return true, r.rejoin()
		}
		r.clearUp()
	}
	queue, err := r.queue()
	if err != nil {
		return false, err
	}
	queue, err = r.propose(queue)
	if err != nil || !merges && len(queue) == 0 {
		return false, err
	} else if !merges {
		return false, j.noCheck
	}
	chain, err := r.chain(queue)
	switch {
	case err != nil:
		return false, err
	case j.req.DryRun:
		for _, link := range chain {
			r.report(link.work, Entry{Outcome: Landed})
		}
		return false, nil
	case len(chain) == 0:
		return r.publish()
	}
	return true, r.landChain(chain)
}

// read brings the leases and the target up to date, in that order, and looks.
func (r *round) read() error {
	if err := r.ws.LearnLeases(r.ctx); err != nil {
		return err
	}
	ledger, err := r.ws.Leases.Read(r.ctx, gitstore.Query{All: true})
	if err != nil {
		return err
	}
	if err := r.fetch(); err != nil && r.commands.Push {
		return err
	} else if err != nil {
		r.unfetched = true
		r.warn(api.ReasonNotFetched, err.Error())
	}
	r.expireBoard(ledger)
	r.v, err = backlog.ReadWith(r.ctx, r.ws, ledger)
	return err
}

func (r *round) fetch() error {
	tip, err := r.ws.CommittedTarget(r.ctx)
	if err != nil || r.req.DryRun || r.ws.Options.Offline {
		return err
	}
	ttl := r.ws.Config.FetchTTL
	if r.commands.Push || r.commands.Style == config.StylePR || len(r.refetched) > 0 || r.ws.Remote != nil {
		ttl = 0
	}
	if err := r.ws.Repo.Fetch(r.ctx, tip, r.ws.Now(), ttl); err != nil {
		return api.FetchFailure(tip.Remote, err)
	}
	return nil
}

func (j *job) warn(reason api.Reason, message string) {
	if !slices.Contains(j.result.Warnings, api.Warning{Reason: reason, Message: message}) {
		j.result.Warnings.Add(reason, message)
	}
}

// report gives each item of a piece of work the same entry.
func (j *job) report(w *work, e Entry) {
	for _, entry := range w.entries(e) {
		j.result.put(entry)
	}
}
