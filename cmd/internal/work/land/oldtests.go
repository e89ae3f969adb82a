package land

import (
	"cmp"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A trial is how one commit of a branch fared with the target's tests in the place of its own.
type trial struct {
	// Failure is empty if it passed.
	Failure string `json:"failure,omitempty"`
	// Confirmed is set if it failed twice, and the check passes with the work's own tests.
	Confirmed bool `json:"confirmed,omitempty"`
	// Flaky is set if it passed only on a second try.
	Flaky bool `json:"flaky,omitempty"`
	// BrokenTarget is the target's commit, if that failed by itself.
	BrokenTarget string `json:"broken_target,omitempty"`
}

// trialsKept is how long a trial stands for work that waits, as for a review or a person.
const trialsKept = 7 * 24 * time.Hour

func trials(ws *workspace.Workspace) state.Table[trial] {
	return state.Table[trial]{Folder: ws.Repo.State().Folder("landing/trials")}
}

// oldTestsLine is the shell line that is run with the target's tests. It is empty if nothing is checked.
func oldTestsLine(commands workspace.Commands) string {
	if commands.Check == "" {
		return ""
	}
	return cmp.Or(commands.OldTestsCheck, commands.Check)
}

func (p *passage) trialKey(d *judge.Docket) string {
	return d.Work.Original() + "\n" + p.commands.Setup + "\n" + oldTestsLine(p.commands)
}

// tryOldTests adds to each docket what the target's own tests say of its work. It returns those
// that can be ruled on. The others were returned for failing the check, or wait for a broken target
// or for work that they were built on.
func (p *passage) tryOldTests(dockets []*judge.Docket) ([]*judge.Docket, error) {
	pending := slices.DeleteFunc(slices.Clone(dockets), func(d *judge.Docket) bool {
		return !p.needsTrial(d) || p.recall(d) || p.req.DryRun
	})
	if len(pending) == 0 {
		return dockets, nil
	}
	trials(p.ws).Trim(trialsKept)
	t := &trialRun{passage: p, dockets: dockets, pending: pending, tried: p.triedOnBroken()}
	err := p.withChecker(func(c *checker) error {
		t.checker = c
		return t.tryAll()
	})
	return slices.DeleteFunc(dockets, func(d *judge.Docket) bool { return slices.Contains(t.dropped, d) }), err
}

func (p *passage) needsTrial(d *judge.Docket) bool {
	goesBackAnyway := p.judge.Case(d).Rule() == selection.Refuse
	return oldTestsLine(p.commands) != "" && d.Inspection.NeedsOldTests() && !goesBackAnyway
}

// recall adds what an earlier landing found of the same commit, and reports whether that still serves.
func (p *passage) recall(d *judge.Docket) bool {
	t, known := trials(p.ws).Get(p.trialKey(d))
	targetMayBeMended := t.BrokenTarget != "" && t.BrokenTarget != p.v.Target.SHA
	if !known || targetMayBeMended || p.needsConfirming(d, t) {
		return false
	}
	d.Findings = p.findingsAfter(d, t)
	return true
}

// needsConfirming reports whether one failure alone would keep work back. Nobody is blamed for one.
func (p *passage) needsConfirming(d *judge.Docket, t trial) bool {
	if t.Failure == "" || t.Confirmed {
		return false
	}
	after := *d
	after.Findings = p.findingsAfter(d, t)
	ruling := p.judge.Case(&after).Rule()
	return ruling == selection.Refuse || ruling == selection.HoldForFindings
}

func (p *passage) findingsAfter(d *judge.Docket, t trial) []selection.Finding {
	findings := slices.Clone(d.Inspection.Findings)
	if t.Failure != "" {
		findings = d.Inspection.WithOldTestsFailing(t.Failure)
	}
	for at, f := range findings {
		aboutOldTests := f.Kind == selection.TestsChanged || f.Kind == selection.CheckChanged
		if aboutOldTests && t.BrokenTarget != "" {
			findings[at].ForPerson = true
			findings[at].Message += "; the check also fails without this work, so the work may have fixed a test or only silenced it"
		}
	}
	if t.Flaky {
		findings = append(findings, flakyFinding(cmp.Or(p.memo.flaky[d.Work.Tip], "the check failed and then passed on the same commit")))
	}
	selection.SortFindings(findings)
	return findings
}
