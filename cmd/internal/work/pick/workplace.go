package pick

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/sparse"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A workplace is where the caller will work on what it takes.
type workplace struct {
	holder selection.Holder
	// create is set if the worktree has to be made, from start or, where that is
	// empty, from the holder's existing branch.
	create bool
	start  string
	// recipe is set for one of a job's worktrees, and spare if that is there and set up.
	recipe string
	spare  bool
	// former is whose work is being resumed there.
	former *selection.Holder
	// unwritable is that holder's worktree, if the caller cannot work in it.
	unwritable string
	// detached is set if that holder left its worktree off the branch.
	detached bool
	// sharedAt is the tip of that holder's branch, if other returned items are on it too.
	sharedAt string
}

// needsSetUp reports whether the worktree is new, or had its set-up cut short.
func (w *workplace) needsSetUp(ws *workspace.Workspace) bool {
	return w.create && !w.spare || w.former != nil && worktree.Unprepared(ws, w.holder.Worktree)
}

func (p *pass) chooseWorkplace(group []*backlog.Choice) (workplace, error) {
	spot := workplace{holder: p.holder}
	for _, chosen := range group {
		if old := chosen.State.Started; old != nil && p.ws.InOtherClone(old.Holder) {
			if resumed, err := p.resumeFromRemote(&spot, chosen); resumed || err != nil {
				return spot, err
			}
			continue
		}
		at := backlog.ResumePlace(p.view, chosen)
		if at == nil {
			if old := chosen.State.Started; old != nil && old.Worktree != p.holder.Worktree && !p.hadNoWork(chosen) {
				chosen.Warnings.Add(api.ReasonNothingToResume, old.Actor+" left no branch of its own here; look for its work in "+cmp.Or(old.Worktree, "its worktree"))
			}
			continue
		}
		old := &chosen.State.Started.Holder
		w := at.Worktree
		tenant := p.tenantOf(at.Worktree.Path, old.Actor)
		ownBranch := at.Commit != "" && at.Branch != p.view.Target.Branch
		if w.Path != "" && !w.Main && tenant == "" && !workspace.Writable(w.Path) {
			spot.former = old
			spot.start = w.Head
			spot.unwritable = w.Path
			chosen.Warnings.Add(api.ReasonWorktreeInUse, "you cannot write to "+w.Path+", so you get a new worktree and branch with a copy of its work")
			err := p.planWorktree(&spot, p.view.ID(chosen.Index))
			return spot, err
		}
		if ownBranch && tenant == "" && p.leftDetached(*at) {
			spot.former = old
			spot.detached = true
			spot.holder.Worktree = w.Path
			spot.holder.Branch = at.Branch
			spot.holder.Linked = true
			chosen.Warnings.Add(api.ReasonNotCaughtUp, old.Actor+" left "+w.Path+" on a detached HEAD; "+reattach(at.Branch))
			return spot, nil
		}
		// A worktree that has left the old branch is the place to go only if the
		// old holder itself moved on in it, leaving nothing on that branch.
		if w.Path != "" && tenant == "" &&
			(w.Branch == at.Branch || !ownBranch || p.view.Inspector.WorkAt(progress.Place{Branch: at.Branch, Commit: at.Commit}) == "") {
			spot.former = old
			spot.holder.Worktree = w.Path
			spot.holder.Branch = w.Branch
			spot.holder.Linked = !w.Main
			return spot, nil
		}
		if !ownBranch {
			continue
		}
		spot.former = old
		err := p.planWorktree(&spot, p.view.ID(chosen.Index))
		if w.Path != "" && w.Branch == at.Branch {
			spot.start = at.Commit
			chosen.Warnings.Add(api.ReasonWorktreeInUse, tenant+" now works in "+w.Path+", so you get a new branch from "+at.Branch)
			return spot, err
		}
		spot.holder.Branch = at.Branch
		if at.Pushed {
			spot.start = at.Commit
		}
		return spot, err
	}
	if !p.req.Worktree {
		return spot, nil
	}
	spot.start = p.view.Target.SHA
	err := p.planWorktree(&spot, p.view.ID(group[0].Index))
	if p.req.Job.Slot != 0 && err == nil {
		p.planJobTree(&spot)
	}
	return spot, err
}

// tenantOf returns an actor other than the caller and former that has a live
// lease in a worktree, or "".
func (p *pass) tenantOf(worktree, former string) string {
	for _, record := range p.view.Ledger.Records() {
		if lease := record.Lease; record.Excludes(p.view.Caller, p.view.Now) && lease.Actor != former && lease.Worktree == worktree && !p.ws.InOtherClone(lease.Holder) {
			return lease.Actor
		}
	}
	return ""
}

// newTenant returns an actor that has started to work where h would since the view was
// read, as on another item that was left on that branch, or "".
func (p *pass) newTenant(ledger *gitstore.Ledger, h selection.Holder) string {
	for _, record := range ledger.Records() {
		if !record.Excludes(p.view.Caller, p.view.Now) || p.ws.InOtherClone(record.Lease.Holder) {
			continue
		}
		now := record.Lease
		seen := p.view.Ledger.Find(gitstore.Key{Path: record.Path})
		there := now.Worktree == h.Worktree || now.Branch != "" && now.Branch == h.Branch
		if there && (seen == nil || !seen.Lease.Live(p.view.Now) || seen.Lease.Actor != now.Actor) {
			return now.Actor
		}
	}
	return ""
}

// planWorktree names a new worktree and its branch. A name that is in use gets
// a number, so nothing that exists is touched.
func (p *pass) planWorktree(spot *workplace, id string) error {
	folder := resolved(p.ws.WorktreeFolder())
	actor := worktree.ShortSlug(p.view.Caller)
	item := worktree.ShortSlug(id)
	for n := 1; ; n++ {
		name := item
		if n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		branch := "agent/" + actor + "/" + name
		taken, err := p.ws.Repo.BranchTip(p.view.Ctx, branch)
		if err != nil {
			return err
		}
		if taken == "" && !board.Exists(folder, actor+"-"+name) {
			spot.create = true
			spot.holder.Worktree = filepath.Join(folder, actor+"-"+name)
			spot.holder.Branch = branch
			spot.holder.Linked = true
			return nil
		}
	}
}

// resolved resolves the links in as much of a path as exists.
func resolved(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// prepare makes the workplace, and binds it to the caller. The main worktree is
// everybody's, and is never bound.
func (p *pass) prepare(spot *workplace, id string) error {
	h := spot.holder
	if spot.create {
		if err := p.makeWorktree(spot, id); err != nil {
			return err
		}
		p.includeBoard(h.Worktree)
		if spot.unwritable != "" {
			p.carryOver(spot.unwritable, h.Worktree)
		}
	}
	if !h.Linked || !spot.create && spot.former == nil {
		return nil
	}
	return workspace.Bind(p.view.Ctx, h, spot.former)
}

// includeBoard checks the board out in a new worktree that is sparse, so that its
// holder can read and finish the page.
func (p *pass) includeBoard(worktree string) {
	if dir := p.ws.Board.Dir(); p.ws.Board.Copies(p.view.Ctx) != nil && !board.Exists(worktree, dir) {
		if err := sparse.Include(p.view.Ctx, worktree, dir); err != nil {
			p.result.Warnings.Add(api.ReasonPageBehind, dir+" could not be added to the sparse checkout in "+worktree+": "+err.Error())
		}
	}
}

func worktreeFailure(err error) error {
	hint := api.Advise("put that right")
	if failure, ok := errors.AsType[*gitstore.WorktreeError](err); ok {
		switch failure.Step {
		case gitstore.StepName:
			hint = api.Advise("no branch's name may be a folder in another's; rename the one that exists with `git branch -m`")
		case gitstore.StepBranch:
			hint = api.Advise("git would not make the branch; mend the hook or the lock that it names")
		case gitstore.StepFolder:
			hint = api.Advise("set `worktree_dir` to a folder that you can write to")
		case gitstore.StepFiles:
			hint = api.Advise("git could not check the files out; mend the filter, the fetch or the disk that it names")
		case gitstore.StepHook:
			hint = api.Advise("the repository's post-checkout hook failed in the new worktree; mend it")
		}
	}
	if state, ok := errors.AsType[*state.Error](err); ok {
		hint = api.StateFailure(state).Hint
	} else if errors.Is(err, gitstore.ErrUnwritable) {
		hint = api.UnwritableHint()
	}
	return api.Fail(api.Unverified, api.ReasonWorktreeFailed, "cannot make a worktree, so nothing is claimed: "+err.Error(),
		"%s, or leave out %s", hint, api.Flag("worktree"))
}
