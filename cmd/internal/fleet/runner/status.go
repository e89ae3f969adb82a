package runner

import (
	"os"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
)

// show records the run and any trouble, so that the report can tell of it even if the run is killed.
func (f *fleet) show(trouble string) { f.showRun(slots.Run{Line: f.Line, Trouble: trouble}) }

func (f *fleet) showRun(run slots.Run) {
	if f.Land == nil {
		return
	}
	if err := f.jobs[0].slot.ShowRun(run); err != nil {
		f.Observer.Note("warning", "the report will not show how this run went: "+api.AsError(err).Error())
	}
}

// showEnd keeps the record of a run that gave up, unless the report has its failed items to show, and of
// one that ended with nobody there to see it.
func (f *fleet) showEnd() {
	sig := f.interrupted()
	switch why := f.report.Error; {
	case why != nil && why.Reason != api.ReasonTooManyFailures:
		f.show(why.Error())
	case sig != nil && f.policy.Paused(): // its trouble stays on record
	case sig != nil && !process.FromKeyboard(sig):
		f.showRun(slots.Run{Line: f.Line, Signal: sig.String()})
	default:
		f.jobs[0].slot.ClearRun()
	}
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

// whyStopped is the report's word for what has cut the run short, and a sentence about it. Both are "" if nothing has.
func (f *fleet) whyStopped() (word, why string) {
	sig := f.interrupted()
	halt := f.policy.Halted()
	order := f.steering.order.Load()
	switch {
	case order != nil && order.Kind == slots.Interrupt:
		return string(policy.AsAsked), order.By + " stopped the run at once"
	case sig == os.Interrupt:
		return string(api.ReasonInterrupted), "the run was stopped by Ctrl-C"
	case sig != nil:
		return string(api.ReasonInterrupted), "the run was stopped by a signal (" + sig.String() + ")"
	case halt != "":
		return string(halt), "the run " + f.whyHalted(halt)
	}
	return "", ""
}
