package land

import (
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/state"
)

// oldTestsKind is the kind of the log of a run with the target's tests.
const oldTestsKind = "oldtests"

// A pass is a commit of the target, and a shell line that it passed. It only spares the run that
// shows that a failure is not the target's own, and never stands in for the check of what lands.
type pass struct {
	Commit string `json:"commit"`
	Line   string `json:"line"`
}

func lastPass(ws *workspace.Workspace) state.Table[pass] {
	return state.Table[pass]{Folder: ws.Repo.State().Folder("landing/passed")}
}

func notePass(ws *workspace.Workspace, commit, line string) {
	_ = lastPass(ws).Put(current, pass{commit, line}) // otherwise the line is run again
}

// runOldTests prepares the checkout for one commit, and runs the check on another, which is that
// with the target's tests. The set-up is not run again, so a new dependency stays installed.
func (c *checker) runOldTests(links []link, commit, restored string) (worktree.Ran, error) {
	job := c.begin(links)
	job.About += ", and the target's tests"
	ran, err := c.prepare(commit, job)
	if err != nil || ran.Failure != "" {
		return ran, err
	}
	made, _ := preparations(c.ws).Get(current)
	if err := c.reset(restored, made.Made); err != nil {
		return ran, err
	}
	c.checks++
	return worktree.RunLogged(c.ctx, c.ws, job, oldTestsKind, oldTestsLine(c.commands))
}

// passesInTwo reports whether a link passes the check by itself, at the first try or the second.
func (c *checker) passesInTwo(l link) (passed bool, err error) {
	for range 2 {
		passed, err = c.passes(l.onto, []link{l})
		if passed || err != nil {
			break
		}
	}
	return passed, err
}

// targetPassesOwnTests reports whether the bare target passes the line that is run with its tests.
func (c *checker) targetPassesOwnTests() (bool, error) {
	err := c.targetMust(oldTestsLine(c.commands))
	if blamesTarget(err) {
		return false, nil
	}
	return err == nil, err
}

// targetMustPass fails unless the bare target passes the check.
func (c *checker) targetMustPass() error { return c.targetMust(c.commands.Check) }

// targetMust runs a line on the bare target, unless its result is known.
func (c *checker) targetMust(line string) error {
	if last, _ := lastPass(c.ws).Get(current); last == (pass{c.target.SHA, line}) {
		return nil
	}
	if err, known := c.targetFailures[line]; known {
		return err
	}
	defer func(check string) { c.commands.Check = check }(c.commands.Check)
	c.commands.Check = line
	err := c.mustPass(c.target.SHA)
	if err == nil {
		notePass(c.ws, c.target.SHA, line)
	}
	c.targetFailures[line] = err
	return err
}

// blamesTarget reports whether an error is that of [checker.blameTarget].
func blamesTarget(err error) bool {
	if err == nil {
		return false
	}
	reason := api.AsError(err).Reason
	return reason == api.ReasonTargetBroken || reason == api.ReasonSetupFailed
}
