package runner

import (
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
)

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
