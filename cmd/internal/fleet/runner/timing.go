package runner

import (
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
)

// timing puts a run on the clone's timeline. Only the dispatcher uses it.
type timing struct {
	start func(timeline.Span) *timeline.Stopwatch
	run   *timeline.Stopwatch
	// pauses are those that go on, by what is paused: agents or reviews.
	pauses map[timeline.Kind]*timeline.Stopwatch
}

// startTiming begins the span of the whole run, once it has its jobs.
func (f *fleet) startTiming(ws *workspace.Workspace) {
	repo := ws.Repo
	clock := ws.Clock()
	f.timing.start = func(span timeline.Span) *timeline.Stopwatch { return timeline.Start(repo, clock, span) }
	span := timeline.Span{Kind: timeline.Run, RunID: f.steering.run.ID, Budget: timeline.Spend(f.rules.Budget)}
	for _, j := range f.jobs {
		span.Jobs = append(span.Jobs, j.actor)
	}
	f.timing.pauses = map[timeline.Kind]*timeline.Stopwatch{}
	f.timing.run = f.timing.start(span)
}

func (f *fleet) stopTiming() {
	f.timing.endPause(timeline.Agent)
	f.timing.endPause(timeline.Review)
	if len(f.report.Items) == 0 && len(f.report.Landings) == 0 {
		f.timing.run.MarkIdle()
	}
	_, why := f.whyStopped()
	f.timing.run.Stop(why, f.report.Error != nil)
}

// beginPause times a pause, unless that goes on already.
func (t *timing) beginPause(of timeline.Kind, why string) {
	if t.pauses[of] == nil {
		t.pauses[of] = t.start(timeline.Span{Kind: timeline.Pause, Outcome: why})
	}
}

func (t *timing) endPause(of timeline.Kind) {
	t.pauses[of].Stop("", false)
	delete(t.pauses, of)
}

// time begins a span of the attempt's job.
func (a *attempt) time(kind timeline.Kind) *timeline.Stopwatch {
	span := timeline.Span{Kind: kind, RunID: a.fleet.steering.run.ID, Jobs: []string{a.job.actor}}
	for _, item := range a.taken.Items {
		span.Items = append(span.Items, item.ID)
	}
	return timeline.Start(a.ws.Repo, a.ws.Clock(), span)
}

// stopTiming ends the span of the attempt's command, with what became of its first item.
func (a *attempt) stopTiming(watch *timeline.Stopwatch) {
	if len(a.results) == 0 {
		watch.Stop("", true)
		return
	}
	result := a.results[0]
	words, known := outcomeWords[result.Outcome]
	if !known || result.uncommitted() {
		words = "left it unfinished"
	}
	watch.Stop(words, result.Failed)
}

var outcomeWords = map[lease.Outcome]string{
	lease.Finished: "finished", lease.AwaitingMerge: "finished", lease.Asked: "asked a question", lease.Blocked: "found a blocker",
	lease.Taken: "lost its lease", lease.TimedOut: "ran out of time", lease.Capped: "used up its part of the budget",
	lease.Stopped: "was stopped", lease.Redirected: "was sent feedback",
}
