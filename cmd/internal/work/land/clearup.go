package land

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/state"
)

// A leftover is a branch to prune once the commit that lands it is in the target. It is
// stored before the target moves, so that a landing that is killed leaves nothing behind.
type leftover struct {
	Branch string `json:"branch"`
	Tip    string `json:"tip"`
}

// retriedFor is how long later landings try again to prune what git failed on. A fault
// may last, as when git has dropped a commit that never landed.
const retriedFor = 24 * time.Hour

// clearLockName names the lock that lets one process at a time clear up in a clone.
const clearLockName = "clear"

// leftovers are keyed by the commit that lands them.
func leftovers(ws *workspace.Workspace) state.Table[leftover] {
	return state.Table[leftover]{Folder: ws.Repo.State().Folder("landing/leftovers")}
}

// PruneLater notes a branch, which is at tip, to be removed once commit is in the target.
func (c *localClone) PruneLater(commit, branch, tip string) error {
	return leftovers(c.ws).Put(commit, leftover{Branch: branch, Tip: tip})
}

// arrived returns the commits of the leftovers that are in the target, and forgets those that
// never landed. Only the holder of the landing's lock can tell those from one that is about to.
func (c *localClone) arrived() (commits []string) {
	for commit := range leftovers(c.ws).All() {
		if landed, err := c.ws.Repo.Reaches(c.ctx, c.target.SHA, commit); landed {
			commits = append(commits, commit)
		} else if err == nil {
			leftovers(c.ws).Delete(commit)
		}
	}
	leftovers(c.ws).Trim(retriedFor)
	return commits
}

// A Clearer drops the records, worktrees and branches of what has landed. It works beside the
// landings, which do not wait for it, and holds none of their locks.
type Clearer struct {
	ctx     context.Context //nolint:containedctx // its work outlasts the call that asks for it
	options workspace.Options
	recycle bool
	working sync.WaitGroup

	mu   sync.Mutex
	busy bool
	// due are the commits whose leftovers it has yet to start on.
	due      []string
	warnings api.Warnings
}

// NewClearer returns one that stops when ctx ends, and leaves the rest to a later landing.
// With recycle, the worktrees of a run's jobs are kept for their next items.
func NewClearer(ctx context.Context, o workspace.Options, recycle bool) *Clearer {
	return &Clearer{ctx: ctx, options: o, recycle: recycle}
}

// Finish waits until all is cleared. It keeps for the report the warnings that no landing has had, and returns them.
func (c *Clearer) Finish(ws *workspace.Workspace) api.Warnings {
	c.working.Wait()
	given := c.takeWarnings()
	keepWarnings(ws, given)
	return given
}

// endClearing waits for the job's own clearer, but not for a run's, and takes its warnings so far.
func (j *job) endClearing() {
	if j.req.Clearer == nil {
		j.clearer.working.Wait()
	}
	for _, w := range j.clearer.takeWarnings() {
		j.results.Warn(w.Reason, w.Message)
	}
}

func (c *Clearer) takeWarnings() api.Warnings {
	c.mu.Lock()
	defer c.mu.Unlock()
	given := c.warnings
	c.warnings = nil
	return given
}

func (c *Clearer) warn(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() == nil {
		c.warnings.Add(api.ReasonNotPruned, message)
	}
}

// add has the leftovers of some commits cleared, and returns at once.
func (c *Clearer) add(commits []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due = append(c.due, commits...)
	if len(c.due) > 0 && !c.busy {
		c.busy = true
		c.working.Go(c.work)
	}
}

func (c *Clearer) work() {
	for commits := c.next(); len(commits) > 0; commits = c.next() {
		if err := c.clear(commits); err != nil {
			c.warn("the worktrees and branches of the landed work could not be removed: " + err.Error())
		}
	}
}

func (c *Clearer) next() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	commits := c.due
	c.due = nil
	c.busy = len(commits) > 0
	return commits
}

// clear passes over the commits whose leftovers have been cleared since they were added.
func (c *Clearer) clear(commits []string) error {
	ws, err := workspace.Open(c.options)
	if err != nil {
		return err
	}
	defer ws.Close()
	lock, err := folder(ws).Lock(c.ctx, clearLockName, func() {})
	if err != nil {
		return err
	}
	defer lock.Unlock()
	guard, release := lock.ShareGuard()
	defer release()
	ctx := landing.KeepOpen(c.ctx, guard)

	rows := leftovers(ws).All()
	maps.DeleteFunc(rows, func(commit string, _ leftover) bool { return !slices.Contains(commits, commit) })
	if len(rows) == 0 {
		return nil
	}
	kept, err := c.prune(ctx, ws, rows)
	if err != nil {
		return err
	}
	retry := map[string]bool{}
	for _, place := range kept {
		c.warn(place.Branch + " has landed, and was kept: " + place.Message)
		retry[place.Branch] = place.Reason == api.ReasonNotVerified
	}
	if _, err := lease.Sweep(ctx, ws); err != nil {
		return err
	}
	ws.Repo.EmptyTrash(ctx) // prune names what is left
	for commit, row := range rows {
		if !retry[row.Branch] {
			leftovers(ws).Delete(commit)
		}
	}
	return nil
}

// lookAgainAfter outlasts a git that a round or a pass runs in a worktree.
const lookAgainAfter = 300 * time.Millisecond

// prune returns the places that were kept. One that is in use gets a second look, since the tool itself may have been in it.
func (c *Clearer) prune(ctx context.Context, ws *workspace.Workspace, rows map[string]leftover) ([]worktree.Workplace, error) {
	tips := map[string]string{}
	for _, row := range rows {
		tips[row.Branch] = row.Tip
	}
	prune := worktree.PruneLanded
	if c.recycle {
		prune = worktree.RecycleLanded
	}
	pruned, err := prune(ctx, ws, tips)
	inUse := func(place worktree.Workplace) bool { return place.Reason == api.ReasonWorktreeInUse }
	if err == nil && slices.ContainsFunc(pruned.Kept, inUse) {
		time.Sleep(lookAgainAfter)
		pruned, err = prune(ctx, ws, tips)
	}
	if err != nil {
		return nil, err
	}
	return pruned.Kept, nil
}
