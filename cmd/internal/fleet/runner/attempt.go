package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
)

const (
	// checkEvery is how soon the loss of a lease, or a time limit, is noticed.
	checkEvery = 500 * time.Millisecond
	// cannotRun is a shell's status for a command that was found and did not start.
	cannotRun = 126
	// timedOut is the status of timeout(1) for a command that it stopped.
	timedOut = 124
)

// An attempt is one start of the command, for what one pass took.
type attempt struct {
	fleet  *fleet
	job    *job
	taken  *api.Selection
	number int
	began  time.Time
	// model is the one to work with, or "".
	model string
	gauge *gauge
	// log is nil until the command starts.
	log atomic.Pointer[logs.Log]

	// ctx outlives a stop of the run, since an attempt always ends its leases.
	ctx     context.Context //nolint:containedctx // it lasts as long as the attempt
	ws      *workspace.Workspace
	keepers []*lease.Keeper
	mark    string
	shown   slots.Attempt
	// halt ends at a person's order, and steered is what that made of the items.
	halt    context.Context //nolint:containedctx // as ctx
	steered lease.Outcome
	// named are the ids of the items that the orders were for.
	named []string
	// watch is nil unless the command is running in a worktree of its own.
	watch *strays.Watch
	// movedTarget is set if it put commits of its own there.
	movedTarget bool
	// before and after are the worktree around the command.
	before, after snapshot
	meter         *usage.Meter
	finish        finishWatch

	// code is the command's status, and failure why it was stopped or never started.
	code    int
	failure *api.Error
	// fatal is what keeps the run from going on.
	fatal   *api.Error
	usage   usage.Amount
	results []Result
	// commands are the config's as the command starts.
	commands workspace.Commands
	// settings are the run's, with this attempt's [attempt.rights].
	settings config.Fleet
	// launched is how a preset's client was started.
	launched agents.Launch
	// wasCut is set if the command was stopped for the budget.
	wasCut bool
	// transcript is nil unless the command was a client that started.
	transcript *agents.Transcript
	// lockLeft is set if a dead git's lock was removed once the command had ended.
	lockLeft bool
	// boardLimited is set if the board met a rate limit while the command ran.
	boardLimited bool
}

// work makes the attempt. Cancelling run stops its set-up, but not its command.
func (a *attempt) work(run context.Context) {
	o := a.fleet.Options
	o.Actor = a.taken.Actor
	a.ctx = context.WithoutCancel(run)
	a.mark = rand.Text()
	var err error
	a.ws, err = workspace.Open(o)
	if err != nil {
		a.fatal = api.AsError(err)
		return
	}
	defer a.ws.Close()
	for _, item := range a.taken.Items {
		keeper := lease.KeepForAttempt(a.ws, item.Claim, a.mark)
		defer keeper.Close()
		a.keepers = append(a.keepers, keeper)
	}
	runOrHalt, done := a.takeOrders(run)
	defer done()
	if a.setUp(runOrHalt) {
		defer a.stopTiming(a.time(timeline.Agent))
		a.before = a.snapshot()
		a.runWatched()
		a.after = a.snapshot()
	}
	a.obey(run)
	a.release(run)
	a.obey(run) // an order may have come meanwhile
	if a.fatal == nil {
		a.job.slot.Clear() // otherwise the next run ends what leases are left
	}
}

// show tells other processes what the job holds.
func (a *attempt) show(unprepared bool) {
	shown := slots.Attempt{
		Actor: a.taken.Actor, Since: a.taken.Items[0].Claim.ClaimedAt, Worktree: a.folder(), Unprepared: unprepared,
		Mark: a.mark, RunPID: os.Getpid(), Lands: a.fleet.Land != nil,
	}
	for _, keeper := range a.keepers {
		shown.Items = append(shown.Items, keeper.Key().Item)
	}
	a.shown = shown
	if err := a.job.slot.Show(shown); err != nil {
		a.fleet.Observer.Note("warning", "others cannot see that "+a.taken.Items[0].ID+" is running: "+api.AsError(err).Error())
	}
}

// folder is the top of the worktree that the command works in.
func (a *attempt) folder() string { return cmp.Or(a.taken.Worktree, a.ws.Repo.Root) }

// setUp prepares a new worktree, and reports whether the command may start.
func (a *attempt) setUp(run context.Context) bool {
	if a.taken.NeedsSetUp {
		a.show(true)
		watch := a.time(timeline.SetUp)
		err := worktree.SetUp(run, a.ws, worktree.Job{
			Worktree: a.taken.Worktree, Item: a.keepers[0].Key().Item, About: a.taken.Items[0].ID, Env: a.variables(), Mark: a.mark, Lock: a.job.slot.Lock.Guard,
			Meanwhile: func() { _ = a.lost() }, // a loss is still there when the command starts
		})
		watch.Stop("", err != nil)
		if err != nil && a.halted() {
			return false
		}
		if err != nil {
			a.failure = api.Fail(api.Unverified, api.ReasonSetupFailed, api.AsError(err).Error(), "%s", api.AsError(err).Hint)
			return false
		}
	}
	a.show(false)
	return !a.halted()
}

// run starts the command, and returns once it has ended.
func (a *attempt) run() {
	f := a.fleet
	secrets.Learn(a.ctx, a.ws.Repo, a.folder())
	title := fmt.Sprintf("attempt %d of %s, as %s in %s", a.number, a.taken.Items[0].ID, a.taken.Actor, a.folder())
	a.chooseModel()
	a.meter = usage.ForAttempt(a.ws.Repo, a.keepers[0].Key().Item, a.taken.Items[0].ID)
	spec, line, err := a.command()
	if err == nil {
		var release func()
		release, err = a.confine(&spec)
		defer release()
	}
	if line != "" {
		title += ": " + line
	}
	log := logs.Of(a.ws.Repo, a.keepers[0].Key().Item).Start("attempt", title, a.ws.Now())
	a.log.Store(log)
	out := a.connect(log)
	spec.Stdout = out.stdout
	spec.Stderr = out.stderr
	f.mu.Lock()
	interrupt := f.interrupt
	var p *process.Process
	if interrupt == nil && err == nil {
		p, err = process.Start(spec)
		if err == nil {
			f.running[p] = true
		}
	}
	f.mu.Unlock()
	switch {
	case interrupt != nil:
		a.code = process.StatusOf(interrupt)
	case err != nil:
		a.code = cannotRun
		a.failure = api.Fail(cannotRun, api.ReasonCommandFailed, "cannot run "+f.Command[0]+": "+err.Error(), "")
		a.fatal = a.failure
	default:
		a.supervise(p, out)
	}
	out.close()
	a.recordUsage(out)
	a.recordDenials(out)
	if out.transcript != nil {
		a.transcript = out.transcript
		a.transcript.Exited(a.code)
	}
	a.noteReportedModel()
	switch {
	case a.failure != nil:
		log.Close(a.failure.Error())
	case a.halted():
		log.Close(process.ErrUrgent.Error())
	default:
		log.Close(fmt.Sprintf("it exited %d", a.code))
	}
}

// unchanged reports whether the command left the worktree as it found it.
func (a *attempt) unchanged() bool { return a.before.known && a.before == a.after }

func (a *attempt) failedBy(reason api.Reason) bool {
	return a.failure != nil && a.failure.Reason == reason
}
