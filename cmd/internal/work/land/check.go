package land

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"strconv"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

// A checker runs the check on commits, in the clone's one checkout for that.
type checker struct {
	ctx      context.Context //nolint:containedctx // it lasts as long as the round's view
	ws       *workspace.Workspace
	target   gitstore.Target
	commands workspace.Commands
	// lock is the landing's. The commands keep it held for as long as they live.
	lock    *state.Lock
	results *queue.Results

	checkout landing.Checkout
	slot     *slots.Slot
	// ran has the last run on each commit.
	ran         map[string]worktree.Ran
	lastFailure worktree.Ran
	// setUps counts the runs of the set-up, and setUpsAtFailure those before the first failure.
	setUps, setUpsAtFailure int
	// checks counts the runs of the check.
	checks int
	// alwaysClear is set once ignored files that a check left have made another fail. Each check then gets none.
	alwaysClear bool
	// targetFailures has, by shell line, how it went on the bare target.
	targetFailures map[string]error
}

// flakyBySetUp reports whether a pass after a failure may be owed to a newer set-up.
func (c *checker) flakyBySetUp() bool { return c.setUps > c.setUpsAtFailure }

// prepared is what the set-up last did in the checkout.
type prepared struct {
	Setup  string `json:"setup"`
	Commit string `json:"commit"`
	// Made are the files that it left and that git does not ignore.
	Made []string `json:"made,omitempty"`
}

func preparations(ws *workspace.Workspace) state.Table[prepared] {
	return state.Table[prepared]{Folder: ws.Repo.State().Folder("landing/prepared")}
}

// withChecker lends a checker, and counts the checks that it ran.
func (r *round) withChecker(use func(*checker) error) error {
	slot, err := slots.Take(r.ws.Repo)
	if err != nil {
		return err
	}
	c := &checker{
		ctx:      r.ctx,
		ws:       r.ws,
		target:   r.v.Target,
		commands: r.commands,
		lock:     r.lock,
		results:  r.results,
		checkout: checkoutOf(r.ws),
		slot:     slot,
		ran:      map[string]worktree.Ran{},

		targetFailures: map[string]error{},
	}
	defer c.close()
	err = use(c)
	r.checksRun += c.checks
	return err
}

// checkoutOf is where a clone's checks run.
func checkoutOf(ws *workspace.Workspace) landing.Checkout {
	return landing.Checkout{
		Dir:       ws.PrivateFolder("land"),
		GitDir:    filepath.Join(folder(ws).Path, "git"),
		CommonDir: ws.Repo.CommonDir,
	}
}

func (c *checker) close() {
	if c.alwaysClear {
		c.checkout.Clear()
	}
	c.slot.Lock.Unlock()
}

// passesAfresh runs the check once more on a commit that failed, without the ignored files that earlier checks left.
func (c *checker) passesAfresh(commit string) (passed bool, err error) {
	c.alwaysClear = true
	passed, err = c.passes(commit, nil)
	c.alwaysClear = passed
	return passed, err
}

// passes runs the check on base with links on top of it, and then the commands that their pages ask for.
func (c *checker) passes(base string, links []link) (bool, error) {
	commit := base
	var verify []verification
	for _, l := range links {
		commit = l.commit
		verify = append(verify, l.verify...)
	}
	if c.commands.Check == "" && len(verify) == 0 {
		return true, nil
	}
	ran, err := c.run(commit, c.begin(links), verify)
	c.ran[commit] = ran
	if ran.Failure != "" {
		if c.lastFailure.Failure == "" {
			c.setUpsAtFailure = c.setUps
		}
		c.lastFailure = ran
	}
	return err == nil && ran.Failure == "", err
}

// run returns the first command that fails on a commit, or else the check.
func (c *checker) run(commit string, job worktree.Job, verify []verification) (worktree.Ran, error) {
	ran, err := c.prepare(commit, job)
	if err != nil || ran.Failure != "" {
		return ran, err
	}
	if c.commands.Check != "" {
		c.checks++
		ran, err = worktree.RunLogged(c.ctx, c.ws, job, "check", c.commands.Check)
		if err != nil || ran.Failure != "" {
			return ran, err
		}
		c.warnOfChanges()
	}
	failed, err := c.verify(job, verify)
	if err != nil || failed.Failure != "" {
		return failed, err
	}
	return ran, nil
}

// begin clears the checkout of what must not be there for the next run, and returns the job of one on some links.
func (c *checker) begin(links []link) worktree.Job {
	ids := []string{}
	for _, l := range links {
		ids = append(ids, l.IDs()...)
	}
	job := worktree.Job{
		Worktree: c.checkout.Dir, Item: logs.Target, Commands: c.commands, Mark: rand.Text(), Lock: c.lock.Guard,
		Env: []string{"KIWI_SLOT=" + strconv.Itoa(c.slot.Number)}, About: c.target.Branch + " alone",
	}
	if len(ids) > 0 {
		job.About = c.target.Branch + " with " + plain.Some(ids, 3)
	}
	job.Started = func(kind, log string) {
		activity := Activity{Step: kind, Items: ids, Log: log, Since: c.ws.Now(), Mark: job.Mark}
		_ = activities(c.ws).Put(current, activity) // it is only for those who watch
	}
	if last, found := activities(c.ws).Get(current); found {
		process.KillMarked(last.Mark) // what a landing that was killed may have left
	}
	if c.alwaysClear {
		c.checkout.Clear()
	}
	// A cache that goes by a file's size and its time in seconds, as Python's does, must not take one version for another.
	c.checkout.AwaitNewTimes(c.ctx)
	return job
}

// outdates reports whether a commit needs the set-up again, after it ran on another. Nobody is
// to be blamed for what an old set-up left, so once a check has failed every commit does.
func (c *checker) outdates(prepared, commit string) bool {
	if prepared == commit {
		return false
	}
	if c.lastFailure.Failure != "" {
		return true
	}
	return worktree.OutdatesSetUp(c.ctx, c.ws, c.commands.Setup, prepared, commit)
}

// prepare puts a commit in the checkout, and runs the set-up if that needs it.
func (c *checker) prepare(commit string, job worktree.Job) (worktree.Ran, error) {
	table := preparations(c.ws)
	last, known := table.Get(current)
	known = known && c.checkout.Exists() && last.Setup == c.commands.Setup
	if known && last.Setup != "" {
		known = !c.outdates(last.Commit, commit)
	}
	if !known {
		table.Delete(current)
	}
	if err := c.reset(commit, last.Made); err != nil {
		return worktree.Ran{}, err
	}
	if known {
		return worktree.Ran{}, worktree.CopyIncluded(c.ctx, c.ws, c.checkout.Dir)
	}
	if c.commands.Setup != "" {
		c.setUps++
	}
	ran, err := worktree.RunSetUp(c.ctx, c.ws, job)
	if err != nil || ran.Failure != "" {
		return ran, err
	}
	made, err := c.checkout.Untracked(c.ctx)
	if err == nil {
		err = table.Put(current, prepared{c.commands.Setup, commit, made})
	}
	if err == nil && c.commands.Setup != "" {
		err = c.checkout.Reset(c.ctx, commit, made) // the check is of the commit, whatever the set-up changed
	}
	return worktree.Ran{}, err
}

// reset makes the checkout's files those of a commit, and keeps what the set-up made.
func (c *checker) reset(commit string, made []string) error {
	if err := c.checkout.Reset(c.ctx, commit, made); err != nil {
		return api.Fail(api.Unverified, api.ReasonWorktreeFailed, "cannot check out the work in "+c.checkout.Dir+": "+err.Error(),
			"make that folder writable, or remove it, or set worktree_dir in "+config.Path)
	}
	return nil
}

func (c *checker) warnOfChanges() {
	if files, err := c.checkout.Edited(c.ctx); err == nil && len(files) > 0 {
		c.results.Warn(api.ReasonCheckChangedFiles, "the check changed "+plain.Some(files, 3)+"; such changes are not landed")
	}
}

// blameTarget is the error for a command that fails on the target with no new work in it.
func (c *checker) blameTarget(ran worktree.Ran) *api.Error {
	reason := api.ReasonTargetBroken
	if ran.Kind != "check" {
		reason = api.ReasonSetupFailed
	}
	return api.Fail(api.Unverified, reason,
		"on "+c.target.Ref+" itself the "+ran.Kind+" "+ran.Failure+": "+plain.Clip(cmp.Or(ran.LastLine, "it printed nothing"), 200),
		"read its output with %s; mend that, then run %s", api.Run("logs"), api.Run("land"))
}

// mustPass fails unless a commit that has no new work passes, at the first try or afresh.
func (c *checker) mustPass(commit string) error {
	passed, err := c.passes(commit, nil)
	if passed || err != nil {
		return err
	}
	passed, err = c.passesAfresh(commit)
	if passed || err != nil {
		return err
	}
	return c.blameTarget(c.lastFailure)
}

// checkAlone fails unless a commit that has no new work passes.
func (r *round) checkAlone(commit string) error {
	return r.withChecker(func(c *checker) error { return c.mustPass(commit) })
}
