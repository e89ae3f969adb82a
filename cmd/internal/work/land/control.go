package land

import (
	"cmp"
	"fmt"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

// A pass is a commit of the target, and a shell line that it passed. It only spares the next command the run
// which shows that a failure with the target's tests is not the target's own. Nothing lands or is returned on its word.
type pass struct {
	Commit string `json:"commit"`
	Line   string `json:"line"`
}

func lastPass(ws *workspace.Workspace) state.Table[pass] {
	return state.Table[pass]{Folder: ws.Repo.State().Folder("landing/passed")}
}

func notePass(ws *workspace.Workspace, commit, line string) {
	_ = lastPass(ws).Put(current, pass{commit, secret.Hide(line)}) // otherwise the line is run again
}

// passes reports whether a probe passes, at the first try or the second. It reports a flake.
func (c *checker) passes(p *probe) (bool, error) {
	if err := c.settle(p); err != nil || !c.memo.tally(p).Passed {
		return false, err
	}
	c.reportFlake(p)
	return true, nil
}

// passesOwnTests reports whether a commit with no new work passes the line that is run with its tests.
func (c *checker) passesOwnTests(commit string) (bool, error) {
	line := oldTestsLine(c.commands)
	if last, _ := lastPass(c.ws).Get(current); last == (pass{commit, secret.Hide(line)}) {
		return true, nil
	}
	p, err := c.bare(commit, line)
	if err != nil {
		return false, err
	}
	passed, err := c.passes(p)
	if commit != c.v.Target.SHA || err != nil {
		return passed, err
	}
	if passed {
		notePass(c.ws, commit, line)
	} else {
		c.memo.targetFailed = true
	}
	return passed, nil
}

// checkAlone fails unless a commit that has no new work passes.
func (r *round) checkAlone(commit string) error {
	return r.withChecker(func(c *checker) error {
		p, err := c.bare(commit, r.commands.Check)
		if err != nil {
			return err
		}
		passed, err := c.passes(p)
		if passed || err != nil {
			return err
		}
		r.memo.targetFailed = true
		return r.blameTarget(r.memo.lastFailure(p))
	})
}

// blameTarget is the error for a command that fails on the target with no new work in it.
func (r *round) blameTarget(ran worktree.Ran) *api.Error {
	reason := api.ReasonTargetBroken
	if ran.Kind != "check" {
		reason = api.ReasonSetupFailed
	}
	return api.Fail(api.Unverified, reason,
		"on "+r.v.Target.Ref+" itself, with no new work merged, the "+ran.Kind+" "+ran.Failure+": "+plain.Clip(cmp.Or(ran.LastLine, "it printed nothing"), 200),
		"read its output with %s; fix the cause, then run %s", api.Run("logs"), backlog.LandCommand(r.ctx, r.ws))
}

// blameDisk returns an error if a command has just failed for want of room, which says nothing of the work.
func (r *round) blameDisk(ran worktree.Ran) error {
	folder := r.ws.PrivateFolder("land") // the other stations lie beside it
	if ran.Failure == "" || !landing.RanOutOfRoom(folder, outputOf(ran)+ran.Tail) {
		return nil
	}
	return notFollowed(fmt.Errorf("%w at %s, where the %s %s", landing.ErrDiskFull, folder, ran.Kind, r.describe(ran)))
}
