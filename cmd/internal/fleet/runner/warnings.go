package runner

import (
	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// A recorder is an Observer that also keeps each warning for the report. A landing keeps its own.
type recorder struct {
	Observer
	options workspace.Options
}

// keepWarnings has every warning of a run with several items reach the report, since nobody may be watching.
func (f *fleet) keepWarnings() {
	if !f.Loop {
		return
	}
	f.Observer = recorder{f.Observer, f.Options}
	if f.Options.Announce != nil {
		f.Options.Announce = f.Observer.Note
	}
}

// Started implements [Observer].
func (r recorder) Started(taken *api.Selection, attempt int) {
	r.Observer.Started(taken, attempt)
	r.keep(taken.Warnings)
}

// Note implements [Observer].
func (r recorder) Note(label, text string) {
	r.Observer.Note(label, text)
	if label == "warning" {
		r.keep(api.Warnings{{Message: text}})
	}
}

// keep stores what it can. A warning that a warning was lost would be lost too.
func (r recorder) keep(given api.Warnings) {
	if len(given) == 0 {
		return
	}
	ws, err := workspace.Unconfigured(r.options)
	if err != nil {
		return
	}
	for _, w := range given {
		_ = warnings.Keep(ws.Repo, warnings.Warning{Reason: string(w.Reason), Message: w.Message, At: ws.Now()})
	}
}
