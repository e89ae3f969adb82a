package runner

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"sync"
	"time"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/fleet/notify"
	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/lineage"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
)

// A job runs one attempt at a time, under its own name.
type job struct {
	actor string
	slot  *slots.Slot
	// attempt is nil while the job is free.
	attempt *attempt
}

// A fleet is one run. Only the dispatcher uses it, except for what mu guards.
type fleet struct {
	Plan
	program string
	// announce prints how the agent is started.
	announce sync.Once
	// stop ends the waits, the set-ups and the landing, but never a pass or a release.
	stop context.CancelFunc

	steering *steering
	notifier *notify.Notifier

	rules  policy.Rules
	policy *policy.Fleet
	// lineage is nil unless the run is a loop. roles let a page name its model by a role.
	lineage *lineage.Tracker
	roles   flowagents.Roles
	// Attempts and landings tell the dispatcher how they went.
	ended     chan *attempt
	decisions chan queue.Entry
	landed    chan landingEnd
	// Landings tell it of the reviews that they want, and those of how they ended.
	wanted   chan *judge.Review
	reviewed chan reviewEnd
	// reviews are those that are wanted or running, by their keys.
	reviews map[string]*judge.Review

	// clearer recycles the worktrees of what has landed, beside the landings.
	clearer *land.Clearer

	report Report
	// watchedSince is by the system's clock.
	watchedSince time.Time
	// keys name the lease of each item that was started, by its id.
	keys map[string]gitstore.Key
	// landingStop is what ended the last landing early.
	landingStop *api.Error
	// held is what has been said of the items that wait for a person.
	held []string
	// branches are those of the attempts, to prune at the end.
	branches []string

	mu sync.Mutex
	// jobs are written by the dispatcher, under mu.
	jobs    []*job
	counts  Status
	running map[*process.Process]bool
	// interrupt is the signal that stopped the run.
	interrupt os.Signal
}

// Run carries the plan out. The error is for one that could not begin.
func Run(ctx context.Context, plan Plan) (report *Report, err error) {
	plan.Complete()
	f := &fleet{
		Plan: plan, report: Report{Items: []Result{}},
		keys: map[string]gitstore.Key{}, running: map[*process.Process]bool{},
		ended: make(chan *attempt), decisions: make(chan queue.Entry), landed: make(chan landingEnd),
		wanted: make(chan *judge.Review), reviewed: make(chan reviewEnd), reviews: map[string]*judge.Review{},
	}
	f.keepWarnings()
	defer func() { f.notifyEnd(ctx, report, err) }() // last, when the run no longer counts as alive
	f.program, err = plan.findProgram()
	if err != nil {
		return nil, err
	}
	leave, err := f.enter()
	if err != nil {
		return nil, err
	}
	defer leave()
	defer func() {
		for _, j := range f.jobs {
			j.slot.Lock.Unlock()
		}
	}()
	if err := f.with(func(ws *workspace.Workspace) error { return f.begin(ctx, ws) }); err != nil {
		return nil, err
	}

	ctx, stopListening := f.listen(ctx)
	defer stopListening()
	ctx, f.stop = context.WithCancel(ctx)
	defer f.stop()
	signals := make(chan os.Signal, 8)
	process.CatchSignals(signals)
	defer close(signals)
	defer signal.Stop(signals)
	go f.relay(signals)

	f.Observer.Began(f.status)
	f.show("")
	f.startNotifier(ctx, f.report.Began)
	f.policy = policy.New(f.rules, time.Now())
	f.clearer = land.NewClearer(ctx, f.Options, true)
	f.dispatch(ctx)
	f.showEnd()
	f.showRemainder()
	_ = f.with(func(ws *workspace.Workspace) error { return f.clearUp(context.WithoutCancel(ctx), ws) }) // prune finds what is left
	return f.conclude(), nil
}

// with lends a workspace that sees the repository as it is now.
func (f *fleet) with(do func(*workspace.Workspace) error) error {
	ws, err := workspace.Open(f.Options)
	if err != nil {
		return err
	}
	defer ws.Close()
	return do(ws)
}

// seemsAliveFor is how long a run that was killed may seem to live. A child that it had just forked
// has its locks until that has started its own program.
const seemsAliveFor = 500 * time.Millisecond

// begin refuses a run that could land nothing, ends the leases that killed runs left, and makes the jobs.
func (f *fleet) begin(ctx context.Context, ws *workspace.Workspace) (err error) {
	commands, err := f.settle(ctx, ws)
	if err != nil {
		return err
	}
	if err := f.readySandbox(ctx, ws); err != nil {
		return err
	}
	if err := f.checkMeasurable(commands); err != nil {
		return err
	}
	if f.Loop {
		f.lineage = &lineage.Tracker{InWorktrees: f.Request.Worktree}
	}
	if f.Land != nil {
		byPull, err := land.Ready(ctx, ws, *f.Land)
		if err != nil {
			return err
		}
		if byPull {
			f.Stack = 0 // a pull request would show its blockers' work as its own
		}
		slots.ForgetEndedRuns(ws.Repo)
		run, item := f.limits().Sentences()
		f.Observer.Note("limits", run+"; "+item)
	}
	if err := f.warnOfNamed(ctx, ws); err != nil {
		return err
	}
	if f.Loop {
		slots.ForgetRemainders(ws.Repo)
		f.Line = secrets.Hide(ctx, ws, f.Line)
	}
	if err := f.checkAllowed(); err != nil {
		return err
	}
	f.report.Began = ws.Now().Truncate(time.Second)
	f.recoverDead(ctx, ws)
	if len(slots.Attempts(ws.Repo)) > 0 {
		time.Sleep(seemsAliveFor)
		f.recoverDead(ctx, ws)
	}
	f.recoverStrays(ctx, ws)
	actors := []string{f.Options.Actor}
	if f.Jobs > 0 {
		actors, err = ws.FleetActors(ctx, f.Jobs)
		if err != nil {
			return err
		}
	} else if who, err := ws.Identity(ctx); err == nil { // otherwise the pass says so
		actors[0] = who.Actor
	}
	for _, actor := range actors {
		slot, err := slots.Take(ws.Repo)
		if err != nil {
			return err
		}
		f.jobs = append(f.jobs, &job{actor: actor, slot: slot})
	}
	return nil
}

// show records the run and any trouble, so that the report can tell of it even if the run is killed.
func (f *fleet) show(trouble string) {
	if f.Land == nil {
		return
	}
	if err := f.jobs[0].slot.ShowRun(slots.Run{Line: f.Line, Trouble: trouble}); err != nil {
		f.Observer.Note("warning", "the report will not show how this run went: "+api.AsError(err).Error())
	}
}

// showEnd keeps the record of a run that gave up, unless the report has its failed items to show.
func (f *fleet) showEnd() {
	switch why := f.report.Error; {
	case why != nil && why.Reason != api.ReasonTooManyFailures:
		f.show(why.Error())
	case f.interrupted() == nil || !f.policy.Paused():
		f.jobs[0].slot.ClearRun()
	}
}

func (f *fleet) recoverDead(ctx context.Context, ws *workspace.Workspace) {
	if err := lease.RecoverDead(ctx, ws); err != nil && ctx.Err() == nil {
		f.Observer.Note("warning", "the leases of a run that was killed are left to lapse: "+api.AsError(err).Error())
	}
}

// clearUp prunes the branches that others landed, or that came to nothing.
func (f *fleet) clearUp(ctx context.Context, ws *workspace.Workspace) error {
	logs.Trim(ws.Repo)
	models.Trim(ws.Repo)
	f.finishStrays(ctx, ws)
	if f.Land == nil {
		return nil
	}
	f.Observer.Warned(f.clearer.Finish(ws))
	if _, err := worktree.PruneBranches(ctx, ws, f.branches...); err != nil {
		return err
	}
	var numbers []int
	for _, j := range f.jobs {
		numbers = append(numbers, j.slot.Number)
	}
	spares, err := worktree.RemoveSpares(ctx, ws, false, numbers...)
	if err != nil {
		return err
	}
	for _, spare := range spares {
		if spare.Reason != "" {
			f.Observer.Note("kept", spare.Worktree+": "+spare.Message)
		}
	}
	_, err = lease.Sweep(ctx, ws)
	return err
}

// relay passes signals on to the commands, and stops the run at one that terminates.
func (f *fleet) relay(signals <-chan os.Signal) {
	for sig := range signals {
		f.mu.Lock()
		again := f.interrupt != nil
		if process.Terminates(sig) {
			f.interrupt = sig
			f.stop()
		}
		for p := range f.running {
			if f.Land != nil && process.Terminates(sig) && !again {
				go f.stopCommand(p) // nobody may be there to press Ctrl-C again
			} else {
				p.Signal(sig)
			}
		}
		f.mu.Unlock()
	}
}

func (f *fleet) interrupted() os.Signal {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.interrupt
}

// abort lets running commands end, and starts no more.
func (f *fleet) abort(why *api.Error) {
	f.report.Error = cmp.Or(f.report.Error, why)
	f.stop()
}

func (f *fleet) count(change func(*Status)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.counts)
}

func (f *fleet) status() Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	status := f.counts
	for _, j := range f.jobs {
		row := JobStatus{Slot: j.slot.Number}
		if a := j.attempt; a != nil {
			row.Item = a.taken.Items[0].ID
			row.Since = a.began
			row.LastLine = "setting up"
			if log := a.log.Load(); log != nil {
				row.LastLine = log.LastLine()
			}
		}
		status.Jobs = append(status.Jobs, row)
	}
	return status
}
