package land

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/worktree"
)

// landChain lands the start of the chain that passes, and returns the work after it that does not.
func (r *round) landChain(c *checker, chain []link) error {
	found, err := r.search(c, chain)
	if err != nil {
		return err
	}
	if err := r.confirmOpen(chain); err != nil {
		return err
	}
	if found.broken {
		return r.landFix(c, chain)
	}
	good := chain[:found.good]
	if found.flaky && !c.flakyBySetUp() {
		message := "the check failed and then passed on the same commit, so it is flaky; see " + c.lastFailure.Log
		r.results.Warn(api.ReasonFlaky, message)
		r.noteFlaky(good, message)
	}
	if len(good) > 0 {
		last := good[len(good)-1]
		if err := r.land(good, c.ran[last.commit].Log); err != nil {
			return err
		}
	}
	if len(good) == len(chain) {
		return nil
	}
	culprit := chain[len(good)]
	return r.returnFailed(culprit, c.ran[culprit.commit])
}

// noteFlaky adds a finding to work whose commits were made before it was known.
func (r *round) noteFlaky(links []link, message string) {
	for _, l := range links {
		l.Testimony = l.Testimony.With(flakyFinding(message))
		if err := testimony.Keep(r.ws.Repo, l.commit, l.Testimony); err != nil {
			r.results.Warn(api.ReasonStateUnusable, "the report will not say which work passed only on a second try: "+err.Error())
		}
	}
}

// search finds how much of the chain passes. Before it calls the target broken, it makes
// sure that the fault is not in ignored files which an earlier check left.
func (r *round) search(c *checker, chain []link) (finding, error) {
	base := r.v.Target.SHA
	passes := func(n int) (bool, error) { return c.passes(base, chain[:n]) }
	found, err := bisect(len(chain), passes)
	if err != nil || !found.broken || r.triedOnBroken() != nil {
		return found, err
	}
	sound, err := c.passesAfresh(base)
	if err != nil || !sound {
		return found, err
	}
	r.results.Warn(api.ReasonFlaky, "a check left ignored files that made the next one fail, so they were removed")
	return bisect(len(chain), passes)
}

// triedOnBroken returns the commits of the work that a run has already found not to fix the target as it is.
func (r *round) triedOnBroken() []string {
	stop := LastStop(r.ws)
	if r.req.Fleet && stop != nil && stop.TargetSHA == r.v.Target.SHA {
		return stop.Tried
	}
	return nil
}

// landFix lands a piece of work that alone makes a broken target pass, if there is one.
func (r *round) landFix(c *checker, chain []link) error {
	failure := c.ran[r.v.Target.SHA]
	tried := r.triedOnBroken()
	for _, l := range chain {
		// A chain of one link has just been checked alone.
		if len(chain) > 1 && !slices.Contains(tried, l.Tip) {
			fixed, err := r.landAlone(c, l.Work)
			if fixed || err != nil {
				return err
			}
		}
		tried = append(tried, l.Tip)
	}
	return &brokenTarget{c.blameTarget(failure), tried}
}

// landAlone lands one piece of work if it merges and passes by itself, and reports whether it did.
func (r *round) landAlone(c *checker, w *queue.Work) (bool, error) {
	base := r.v.Target.SHA
	alone, _, err := r.merge(base, w)
	if err != nil || alone == nil {
		return false, err
	}
	links := []link{*alone}
	passed, err := c.passes(base, links)
	if err != nil || !passed {
		return false, err
	}
	if err := r.confirmOpen(links); err != nil {
		return false, err
	}
	return true, r.land(links, c.ran[alone.commit].Log)
}

// returnFailed sends back the work of a link on which a command failed, with the end of its output.
func (r *round) returnFailed(l link, ran worktree.Ran) error {
	what := "the " + ran.Kind
	e := queue.Entry{Outcome: queue.CheckFailed, Log: ran.Log, Message: what + " " + r.describe(ran)}
	feedback := "With this work merged into " + r.v.Target.Branch + ", " + what + " " + ran.Failure + "."
	if ran.Kind != verifyKind {
		feedback += " Without it, it passes."
	}
	if others := r.back.LandedSince(l.Work, l.onto, nil); len(others) > 0 {
		feedback += " Landed since the branch was made: " + plain.Some(others, 10) + "."
	}
	output := secrets.Hide(r.ctx, r.ws, ran.Tail)
	return r.back.SendBack(l.Work, e, feedback+"\n\n"+lease.FitEnd(cmp.Or(output, "It printed nothing.")))
}

// describe words a failure in one line, which may leave the clone.
func (r *round) describe(ran worktree.Ran) string {
	if ran.LastLine == "" {
		return ran.Failure
	}
	return ran.Failure + ": " + plain.Clip(secrets.Hide(r.ctx, r.ws, ran.LastLine), 200)
}
