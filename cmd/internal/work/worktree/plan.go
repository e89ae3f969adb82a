package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A Request says who needs a place to work, and of what kind.
type Request struct {
	// Holder is the caller, where it is now.
	Holder selection.Holder
	// New asks for a new worktree if there is no work to resume.
	New bool
	// Start is the commit at which a new worktree's branch begins, if that is not the target's.
	Start string
	// Slot, unless it is zero, is the job of a run whose worktrees are used again.
	Slot int
	// Sandboxed asks for a place in which an agent can be confined.
	Sandboxed bool
	// NoFetch forbids looking for the branch that a holder in another clone pushed.
	NoFetch bool
	// CheckPushed, unless it is nil, is given the tip of such a branch before a worktree is
	// planned on it. [Choose] returns its error.
	CheckPushed func(chosen *backlog.Choice, tip string) error
}

// A Plan is where the caller will work on what it takes.
type Plan struct {
	// Holder is the caller in that place.
	Holder selection.Holder
	// Create is set if the holder's branch has to be checked out there.
	Create bool
	// Spare is set if the worktree is a job's that is there already, and set up.
	Spare bool
	// Former is whose work is being resumed, or nil.
	Former *selection.Holder

	// start is the commit to make the branch at. It is empty for a branch that exists.
	start string
	// slot is the request's, and recipe is set if the worktree is that job's.
	slot   int
	recipe string
	// unwritable is the former holder's worktree, if the caller cannot work in it.
	unwritable string
	// detached is set if the former holder left its worktree off the branch.
	detached bool
}

// NeedsSetUp reports whether the worktree is new, or had its set-up cut short.
func (p *Plan) NeedsSetUp(ctx context.Context, ws *workspace.Workspace) bool {
	isNew := p.Create && !p.Spare
	return isNew || p.Former != nil && isUnprepared(ctx, ws, p.Holder.Worktree)
}

// Tip is the commit that the holder's branch is at, or is to be made at.
func (p *Plan) Tip(v *backlog.View) string {
	if p.start != "" {
		return p.start
	}
	return v.Inspector.Tip(p.Holder)
}

// Choose plans one place for a group of items: where the work on one of them was left,
// or else a new worktree if the request asks for one, or else where the caller is.
// What it has to say about an item, it adds to that item's warnings.
func Choose(v *backlog.View, group []*backlog.Choice, req Request) (*Plan, error) {
	p := planner{view: v, req: req, plan: &Plan{Holder: req.Holder, slot: req.Slot}}
	for _, chosen := range group {
		resumed, err := p.resume(chosen)
		if err != nil {
			return nil, err
		}
		if resumed {
			return p.plan, nil
		}
	}
	if !req.New {
		return p.plan, nil
	}
	p.plan.start = cmp.Or(req.Start, v.Target.SHA)
	if err := p.nameNew(group[0]); err != nil {
		return nil, err
	}
	if req.Slot != 0 {
		p.plan.useJobTree(v)
	}
	return p.plan, nil
}

// A planner fills in one plan.
type planner struct {
	view *backlog.View
	req  Request
	plan *Plan
}

// nameNew names a new worktree and its branch after an item. A name that is in use gets
// a number, so nothing that exists is touched.
func (p *planner) nameNew(chosen *backlog.Choice) error {
	v := p.view
	folder := resolved(v.WS.WorktreeFolder())
	actor := shortSlug(v.Caller)
	item := shortSlug(v.ID(chosen.Index))
	for n := 1; ; n++ {
		name := item
		if n > 1 {
			name += "-" + strconv.Itoa(n)
		}
		branch := "agent/" + actor + "/" + name
		taken, err := v.WS.Repo.BranchTip(v.Ctx, branch)
		if err != nil {
			return err
		}
		if taken == "" && !board.Exists(folder, actor+"-"+name) {
			p.plan.Create = true
			p.plan.Holder.Worktree = filepath.Join(folder, actor+"-"+name)
			p.plan.Holder.Branch = branch
			p.plan.Holder.Linked = true
			return nil
		}
	}
}

// resolved resolves the links in as much of a path as exists.
func resolved(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
