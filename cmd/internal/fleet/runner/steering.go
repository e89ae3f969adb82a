package runner

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

const (
	// listenEvery is how soon an order is noticed.
	listenEvery = 100 * time.Millisecond
	// interruptGrace is how long a command has to act on Ctrl-C, as by reporting what it has used, before it is stopped.
	interruptGrace = 500 * time.Millisecond
)

// steering takes in the orders for one run. It listens beside the dispatcher and the attempts,
// since any of those may be waiting for the network.
type steering struct {
	repo *gitstore.Repo
	run  slots.LiveRun
	// asked is closed once order is set, which is the most urgent one to stop the run.
	asked chan struct{}
	order atomic.Pointer[slots.Order]
	// halts end the attempts that are under way, by their marks.
	halts sync.Map
}

// enter lets the run be found and steered, until leave is called.
func (f *fleet) enter() (leave func(), err error) {
	ws, err := workspace.Unconfigured(f.Options)
	if err != nil {
		return nil, err
	}
	f.steering = &steering{repo: ws.Repo, asked: make(chan struct{})}
	f.steering.run, leave, err = slots.Enter(ws.Repo)
	return leave, err
}

// listen acts on orders until done is called. `stop --now` ends the context that it returns.
func (f *fleet) listen(ctx context.Context) (_ context.Context, done func()) {
	ctx, hurry := context.WithCancelCause(ctx)
	f.heed(hurry) // an order may have come while the run began
	quit := make(chan struct{})
	var listening sync.WaitGroup
	listening.Go(func() {
		tick := time.NewTicker(listenEvery)
		defer tick.Stop()
		for {
			select {
			case <-tick.C:
				f.heed(hurry)
			case <-quit:
				return
			}
		}
	})
	return ctx, func() {
		close(quit)
		listening.Wait()
		hurry(context.Canceled)
	}
}

// heed acts on the orders that stand. It waits for nothing, not even for a slow reader of the run's output.
func (f *fleet) heed(hurry context.CancelCauseFunc) {
	s := f.steering
	given := slots.Orders(s.repo)
	for _, order := range given {
		if halt, found := s.halts.Load(order.To); found {
			halt.(context.CancelCauseFunc)(process.ErrUrgent)
		}
	}
	order := given.ToStop(s.run)
	before := s.order.Load()
	if order == nil || before != nil && before.Kind == order.Kind {
		return
	}
	s.order.Store(order)
	text := order.By + " stopped the run, which first finishes what it has begun"
	if order.Kind == slots.Interrupt {
		text = order.By + " stopped the run at once"
		f.interruptNow(hurry)
	}
	if before == nil {
		close(s.asked)
	}
	go f.Observer.Note("stopping", text)
}

// interruptNow does as Ctrl-C does, but waits for no command that ignores it.
func (f *fleet) interruptNow(hurry context.CancelCauseFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.interrupt = os.Interrupt
	hurry(process.ErrUrgent)
	for p := range f.running {
		p.Signal(os.Interrupt)
		time.AfterFunc(interruptGrace, p.Hurry)
	}
}

// hurryCommand is [fleet.stopCommand] for when a person waits.
func (f *fleet) hurryCommand(p *process.Process) {
	if f.Agent != nil && f.Agent.StopSignal() != nil {
		p.Signal(f.Agent.StopSignal())
		time.Sleep(interruptGrace)
	}
	p.Hurry()
}

// noticeOrder tells the policy if a person has asked the run to finish.
func (f *fleet) noticeOrder() {
	if order := f.steering.order.Load(); order != nil && order.Kind == slots.Drain && f.policy.Halted() == "" {
		f.policy.Tell(time.Now(), policy.AskedToStop{})
	}
}

// refuseClaim ends a pass that is about to claim an item, once the run has been told to stop.
func (s *steering) refuseClaim() error {
	if slots.Orders(s.repo).ToStop(s.run) == nil {
		return nil
	}
	<-s.asked
	return errors.New("the run is stopping")
}

// interruption says what ended the run as a signal does.
func (s *steering) interruption(sig os.Signal) string {
	if order := s.order.Load(); order != nil && order.Kind == slots.Interrupt {
		return order.By + " stopped the run at once"
	}
	return "stopped by a signal: " + sig.String()
}

// takeOrders has an order for the attempt end a.halt, until done is called. The context that it returns ends with run too.
func (a *attempt) takeOrders(run context.Context) (_ context.Context, done func()) {
	var halt context.CancelCauseFunc
	a.halt, halt = context.WithCancelCause(a.ctx)
	a.fleet.steering.halts.Store(a.mark, halt)
	either, cancel := context.WithCancelCause(run)
	context.AfterFunc(a.halt, func() { cancel(context.Cause(a.halt)) })
	return either, func() {
		a.fleet.steering.halts.Delete(a.mark)
		halt(context.Canceled)
	}
}

// halted reports whether a person has told the attempt to end.
func (a *attempt) halted() bool { return a.halt.Err() != nil }

// obey puts the attempt's orders on record, once its processes have ended.
func (a *attempt) obey(run context.Context) {
	given := slots.Orders(a.ws.Repo).To(a.mark)
	if a.fatal != nil || len(given) == 0 {
		return
	}
	for _, order := range given {
		a.named = append(a.named, order.ID)
	}
	err := a.retryWhileDown(run, func() error {
		return a.fleet.with(func(ws *workspace.Workspace) error {
			outcome, err := lease.Obey(a.ctx, ws, a.shown)
			if outcome != "" {
				a.steered = outcome
			}
			return err
		})
	})
	if err != nil {
		a.fatal = api.AsError(err) // so the attempt stays on record, and its orders stand
	}
	for i := range a.results {
		a.excuse(&a.results[i])
	}
}

// excuse takes the failure out of a result that a person's order brought about.
func (a *attempt) excuse(result *Result) {
	cameTooLate := a.halted() && result.Outcome.Complete()
	if a.fatal != nil || result.Outcome == lease.Taken || a.steered == "" && !cameTooLate {
		return
	}
	if a.steered != "" {
		result.Outcome = a.steered
		result.Bystander = len(a.taken.Items) > 1 && !slices.Contains(a.named, result.ID)
	}
	result.Steered = true
	result.Failed = false
	result.Error = nil
}
