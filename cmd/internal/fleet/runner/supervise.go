package runner

import (
	"cmp"
	"context"
	"os"
	"time"

	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
)

// supervise waits for the command, and stops it if a lease is lost or a time limit is reached.
func (a *attempt) supervise(p *process.Process, out *output) {
	defer context.AfterFunc(a.halt, func() { a.fleet.hurryCommand(p) })() // this loop may be waiting for the network
	check := time.NewTicker(checkEvery)
	defer check.Stop()
	started := time.Now()
	lingered := false
	for alive := true; alive && a.failure == nil && !a.wasCut && !lingered; {
		select {
		case <-p.Ended():
			alive = false
		case <-check.C:
			a.failure = cmp.Or(a.lost(), a.overdue(started, out))
			a.meterUse(out)
			lingered = a.lingers(out)
		}
	}
	f := a.fleet
	if a.failure != nil || a.wasCut || lingered {
		f.stopCommand(p)
	}
	a.code = p.Status()
	if lingered {
		f.Observer.Note("stopped", "the agent of "+a.taken.Items[0].ID+", which had nothing left to do, but did not exit")
		a.code = 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.running, p)
	// Ctrl-C reaches only a command that has the terminal, but is meant for the loop too.
	if p.HadTerminal() && a.code == process.StatusOf(os.Interrupt) {
		f.interrupt = os.Interrupt
		f.stop()
	}
}

// lost keeps the leases alive, and returns the first loss.
func (a *attempt) lost() *api.Error {
	for _, keeper := range a.keepers {
		if loss, _ := keeper.Check(a.ctx, a.ws); loss != nil { // trouble counts once it has cost the lease
			return loss.Error
		}
	}
	return nil
}

// overdue is the time limit that the command has reached, or nil.
func (a *attempt) overdue(started time.Time, out *output) *api.Error {
	rules := a.fleet.rules
	if rules.TimedOut(out.clock.Since(started)) {
		return api.Fail(timedOut, api.ReasonTimedOut, "it was stopped after "+api.Span(rules.Timeout), "allow it longer with %s", api.Flag("timeout"))
	}
	if rules.Idled(out.quietFor()) {
		out.saw(lastChange(a.folder())) // this walks the worktree, so it comes second
	}
	if rules.Idled(out.quietFor()) {
		return api.Fail(timedOut, api.ReasonTimedOut, "it was stopped after "+api.Span(rules.Idle)+" with no output and no file changed",
			"allow it longer with %s", api.Flag("idle"))
	}
	return nil
}
