package land

import (
	"slices"

	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/selection"
)

func flakyFinding(message string) selection.Finding {
	return selection.Finding{Kind: selection.Flaky, Files: []string{}, Message: message}
}

// warnOfFlake warns of a failure that no culprit explains, and returns what it said.
func (c *checker) warnOfFlake(p *probe) string {
	failure := c.memo.lastFailure(p)
	what := "the " + failure.Kind
	if failure.Kind == station.VerifyKind {
		what = "a verify command"
	}
	if p.order.Kind == worktree.OldTestsKind {
		what = "with the old tests, " + what
	}
	message := what + " failed and then passed on the same commit, so it is flaky"
	if !c.memo.tally(p).Passed {
		message = what + " failed on " + plain.Some(p.ids(), 3) + " and passed with more work merged, so either it is flaky or it needs that other work"
	}
	message += "; see " + c.shelve(p, failure.Log)
	c.results.Warn(api.ReasonFlaky, message)
	return message
}

// reportFlake warns of a probe's failure, if it has one, and keeps a finding for each of its works. It is said only once.
func (c *checker) reportFlake(p *probe) {
	if c.memo.tally(p).Failures == 0 {
		return
	}
	message := c.warnOfFlake(p)
	for _, l := range p.links {
		c.memo.noteFlaky(l.Tip, message)
	}
	c.memo.forgive(p)
}

// testifyToFlakes adds a finding to work whose commits were made before its flake was known.
func (r *round) testifyToFlakes(links []link) {
	for _, l := range links {
		message := r.memo.flaky[l.Tip]
		if message == "" || slices.ContainsFunc(l.Testimony.Findings, func(f selection.Finding) bool { return f.Kind == selection.Flaky }) {
			continue
		}
		l.Testimony = l.Testimony.With(flakyFinding(message))
		if err := testimony.Keep(r.ws.Repo, l.commit, l.Testimony); err != nil {
			r.results.Warn(api.ReasonStateUnusable, "the report will not say which work passed only on a second try: "+err.Error())
		}
	}
}

// returnFlaky sends back work whose own test failed in a probe, and passed later.
func (b *batch) returnFlaky(w *queue.Work, p *probe) error {
	failure := b.memo.lastFailure(p)
	at := slices.IndexFunc(p.links, func(l link) bool { return l.Work == w })
	test, err := b.namedTest(p.links[at], signs.FailuresIn(outputOf(failure)))
	if err != nil {
		return err
	}
	b.warnOfFlake(p)
	for _, other := range b.seen {
		if slices.Contains(other.tips(), w.Tip) {
			b.memo.taint(other, failure, b.ws.Now()) // or the same work would land on that pass, if it were finished again
		}
	}
	test = plain.Clip(plain.Line(test), 200)
	e := queue.Entry{Outcome: queue.CheckFailed, Log: failure.Log}
	e.Message = "the " + failure.Kind + " failed and then passed, and its output names " + test + ", which this work changed"
	e.Findings = []selection.Finding{flakyFinding(e.Message)}
	feedback := "With this work merged into " + b.v.Target.Branch + ", the " + failure.Kind + " " + failure.Failure + ", and later passed. " +
		"The failure names " + test + ", which this work changed, so that test is flaky. " +
		"Make it pass every time: look for what depends on time, order, chance or a shared port or file."
	return b.sendBackWithOutput(w, e, feedback, failure)
}
