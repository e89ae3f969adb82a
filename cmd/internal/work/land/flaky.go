package land

import (
	"os"
	"path"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// largestTest is the size of the largest file in which the names of tests are looked for.
const largestTest = 1 << 20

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
	if p.order.Kind == oldTestsKind {
		what = "with the target's tests, " + what
	}
	message := what + " failed and then passed on the same commit, so it is flaky"
	if !c.memo.tally(p).Passed {
		message = what + " failed on " + plain.Some(p.ids(), 3) + " and passed with more work merged, so it is flaky, or needs that work"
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

// complaintsOf reads the whole output of a failure, or its end if the log has gone.
func complaintsOf(failure worktree.Ran) signs.Complaints {
	data, err := os.ReadFile(failure.Log)
	if err != nil {
		return signs.ComplaintsIn(failure.Tail)
	}
	_, output, _ := strings.Cut(string(data), "\n") // the title has the command line
	return signs.ComplaintsIn(plain.Text(output))
}

// namedTest returns a test, or a file of tests, that a link changes and that a failure complains of. It is "" if there is none.
func (r *round) namedTest(l link, complaints signs.Complaints) (named string, err error) {
	git := changes.In(r.ws.Repo)
	files, err := git.Between(r.ctx, l.onto, l.commit)
	if err != nil {
		return "", err
	}
	checks := checkfiles.New([]string{r.commands.Check}, r.commands.Tests)
	isTest := func(file string) bool { return checks.Role(file) == checkfiles.Test && !r.ws.Board.IsPage(file) }
	files = slices.DeleteFunc(files, func(f changes.File) bool {
		mayHaveTests := isTest(f.Path) || path.Ext(f.Path) == ".rs" // Rust's lie beside the code
		return !mayHaveTests || !f.New.IsFile()
	})
	err = git.ReadAll(r.ctx, files, largestTest, func(text changes.Text) {
		names := signs.TouchedTests(text.Before, text.After)
		if at := slices.IndexFunc(names, complaints.NameTest); at >= 0 {
			named = names[at]
		} else if named == "" && isTest(text.Path) && complaints.NameFile(text.Path) {
			named = text.Path
		}
	})
	return named, err
}

// returnFlaky sends back work whose own test failed in a probe, and passed later.
func (b *batch) returnFlaky(w *queue.Work, p *probe) error {
	failure := b.memo.lastFailure(p)
	at := slices.IndexFunc(p.links, func(l link) bool { return l.Work == w })
	test, err := b.namedTest(p.links[at], complaintsOf(failure))
	if err != nil {
		return err
	}
	b.warnOfFlake(p)
	for _, other := range b.seen {
		if slices.Contains(other.tips(), w.Tip) {
			b.memo.taint(other, failure) // or the same work would land on that pass, if it were finished again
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
