package land

import (
	"slices"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// foreseen yields the probes that the round will probably come to, for the stations that the trials
// leave idle. It passes over one that cannot be made, since the round reports that if it does come to it.
func (t *trialRun) foreseen(yield func(*probe) bool) {
	for _, h := range t.hearings {
		if !t.foreseeHearing(h, yield) {
			return
		}
	}
	if p := t.likelyChain(); p != nil && !yield(p) {
		return
	}
	for _, dockets := range t.laterTrials() {
		view := dockets[0].View
		links, err := t.checker.mergeEach(view.Target.SHA, worksOf(dockets))
		if err != nil || len(links) < len(dockets) {
			continue
		}
		p, err := t.checker.withOldTests(view, links)
		if err == nil && !yield(p) {
			return
		}
	}
}

// foreseeHearing yields the first runs of a hearing, and reports whether more are wanted.
func (t *trialRun) foreseeHearing(h *hearing, yield func(*probe) bool) bool {
	if h.inBatch == nil {
		return yield(h.old)
	}
	base, err := t.checker.bare(h.docket.View.Target.SHA, t.commands.Check)
	return yield(h.own) && (err != nil || yield(base))
}

// likelyChain is the check of the work that will land in this round if all goes well, or nil.
func (t *trialRun) likelyChain() *probe {
	if t.follower.OpensPulls || t.broken != nil {
		return nil
	}
	var works []*queue.Work
	for _, w := range t.works {
		supported := !slices.ContainsFunc(w.Beneath, func(below *queue.Work) bool { return !slices.Contains(works, below) })
		if supported && t.likelyAdmitted(w) {
			works = append(works, w)
		}
	}
	var links []link
	onto := t.v.Target.SHA
	for _, w := range works {
		merged, err := t.checker.mergeEach(onto, []*queue.Work{w})
		if err != nil || len(merged) == 0 && bears(w, works) {
			return nil
		}
		if len(merged) > 0 {
			links = append(links, merged[0])
			onto = merged[0].commit
		}
	}
	if len(links) == 0 {
		return nil
	}
	return t.checker.of(links, t.commands.Check)
}

// bears reports whether any of some works was built on w.
func bears(w *queue.Work, works []*queue.Work) bool {
	return slices.ContainsFunc(works, func(above *queue.Work) bool { return slices.Contains(above.Beneath, w) })
}

// likelyAdmitted reports whether nothing but a trial that may well pass stands between some work and the check.
func (t *trialRun) likelyAdmitted(w *queue.Work) bool {
	at := slices.IndexFunc(t.dockets, func(d *judge.Docket) bool { return d.Work == w })
	if at < 0 {
		return slices.Contains(t.admitted, w)
	}
	d := t.dockets[at]
	return !t.suspects(w) && !slices.Contains(t.dropped, d) && t.judge.Case(d).Rule() == selection.Admit
}

func (t *trialRun) suspects(w *queue.Work) bool {
	return slices.ContainsFunc(t.hearings, func(h *hearing) bool { return h.docket.Work == w && h.inBatch != nil })
}

// laterTrials divides the pending dockets as their first runs will. It leaves out work above any that is lost or suspected.
func (t *trialRun) laterTrials() (trials [][]*judge.Docket) {
	for _, d := range t.pending {
		if t.lostBeneath(d.Work) != nil || slices.ContainsFunc(d.Work.Beneath, t.suspects) {
			continue
		}
		at := slices.IndexFunc(trials, func(others []*judge.Docket) bool {
			return others[0].View.Target.SHA == d.View.Target.SHA && !t.goesAlone(others[0])
		})
		if at < 0 || t.goesAlone(d) {
			trials = append(trials, []*judge.Docket{d})
		} else {
			trials[at] = append(trials[at], d)
		}
	}
	return trials
}
