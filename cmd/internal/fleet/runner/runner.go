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
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backup"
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
	timing   timing

	// boardIsFetched is set if a pass may read an old copy of the board.
	boardIsFetched bool
	// shares is set by [fleet.noteSharing].
	shares bool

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
	// reviewGauges are those of the running ones.
	reviewGauges map[string]*gauge

	// clearer recycles the worktrees of what has landed, beside the landings.
	clearer *land.Clearer

	report Report
	// watchedSince is by the system's clock.
	watchedSince time.Time
	// keys name the lease of each item that was started, by its id.
	keys map[string]gitstore.Key
	// landingStop is what ended the last landing early.
	landingStop *api.Error
	// pausedFor is why the agents are paused, while they are.
	pausedFor string
	// held is what has been said of the items that wait for a person.
	held []string
	// branches are those of the attempts, to prune at the end.
	branches []string

	mu sync.Mutex
	// jobs are written by the dispatcher, under mu.
	jobs    []*job
	counts  Status
	running map[*process.Process]bool
	// warned is what [fleet.warnOnce] has said.
	warned []string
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
		reviewGauges: map[string]*gauge{},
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
	stopRenewing := wire.KeepTokenFresh(ctx, func(err error) { f.Observer.Note("warning", err.Error()) })
	defer stopRenewing()
	if err := f.with(func(ws *workspace.Workspace) error { return f.noteSharing(ctx, ws) }); err != nil {
		return nil, err
	}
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
	defer process.SuspendTogether()()

	f.Observer.Began(f.status)
	f.show("")
	f.startNotifier(ctx, f.report.Began)
	f.policy = policy.New(f.rules, time.Now())
	f.clearer = land.NewClearer(ctx, f.Options, true)
	f.dispatch(ctx)
	f.backUp(ctx, backup.Request{Queued: true, Last: true})
	f.stopTiming()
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

// clearUp prunes the branches that others landed, or that came to nothing.
func (f *fleet) clearUp(ctx context.Context, ws *workspace.Workspace) error {
	logs.Trim(ws.Repo)
	models.Trim(ws.Repo)
	timeline.Trim(ws.Repo)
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

// abort lets running commands end, and starts no more.
func (f *fleet) abort(why *api.Error) {
	f.report.Error = cmp.Or(f.report.Error, why)
	f.stop()
}
