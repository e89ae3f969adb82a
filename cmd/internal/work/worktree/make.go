package worktree

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/spare"
	"pullwork/gitstore/sparse"
	"pullwork/gitstore/state"
)

// Make makes the planned worktree for the item id, and binds it to its holder. The main
// worktree is everybody's, and is never bound. If a spare cannot be used, Spare is cleared.
func (p *Plan) Make(v *backlog.View, id string, warnings *api.Warnings) error {
	h := p.Holder
	if p.Create {
		if err := p.checkOut(v.Ctx, v.WS, id); err != nil {
			return err
		}
		includeBoard(v.Ctx, v.WS.Board, h.Worktree, warnings)
		if p.unwritable != "" {
			carryOver(v.Ctx, v.WS.Repo, p.unwritable, h.Worktree, warnings)
		}
	}
	handedOver := p.Create || p.Former != nil
	if !h.Linked || !handedOver {
		return nil
	}
	return workspace.Bind(v.Ctx, h, p.Former)
}

// checkOut checks the holder's branch out, in a spare or in a new worktree.
func (p *Plan) checkOut(ctx context.Context, ws *workspace.Workspace, id string) error {
	h := p.Holder
	trees := progress.JobTrees(ws.Repo)
	tree, _ := progress.JobTreeAt(ws.Repo, h.Worktree)
	tree.Slot = p.slot
	tree.Vacated = ""
	tree.Landed = slices.DeleteFunc(tree.Landed, func(branch string) bool { return branch == h.Branch })
	if p.Spare {
		if err := recordMade(ws, h, id); err != nil {
			return err
		}
		if err := spare.Occupy(ctx, h.Worktree, h.Branch, p.start); err == nil {
			return trees.Put(h.Worktree, tree)
		}
		// It held nothing, and making it anew either works or says what is wrong.
		if err := p.discardSpare(ctx, ws); err != nil {
			return worktreeFailure(err)
		}
		p.Spare = false
	}
	tree.Recipe = p.recipe
	tree.SetUpAt = p.start
	if p.recipe != "" {
		if err := trees.Put(h.Worktree, tree); err != nil {
			return err
		}
	}
	if err := recordMade(ws, h, id); err != nil {
		return err
	}
	if err := ws.Repo.AddWorktree(ctx, h.Worktree, h.Branch, p.start); err != nil {
		return worktreeFailure(err)
	}
	return nil
}

// discardSpare removes a spare whose checkout failed, and the branch if that checkout made it.
func (p *Plan) discardSpare(ctx context.Context, ws *workspace.Workspace) error {
	h := p.Holder
	if err := Discard(ctx, ws, h.Worktree); err != nil {
		return err
	}
	if tip, err := ws.Repo.BranchTip(ctx, h.Branch); tip != p.start {
		return err
	}
	return ws.Repo.RemoveWorktree(ctx, "", h.Branch)
}

// includeBoard checks the board out in a new worktree that is sparse, so that its
// holder can read and finish the page.
func includeBoard(ctx context.Context, items board.Board, worktree string, warnings *api.Warnings) {
	dir := items.Dir()
	if items.Copies(ctx) == nil || board.Exists(worktree, dir) {
		return
	}
	if err := sparse.Include(ctx, worktree, dir); err != nil {
		warnings.Add(api.ReasonPageBehind, dir+" could not be added to the sparse checkout in "+worktree+": "+err.Error())
	}
}

// worktreeFailure gives an error the hint for the step at which making a worktree failed.
func worktreeFailure(err error) error {
	hint := api.Advise("fix the cause")
	if failure, ok := errors.AsType[*gitstore.WorktreeError](err); ok {
		switch failure.Step {
		case gitstore.StepName:
			hint = api.Advise("git cannot have both a branch a and a branch a/b; rename the existing branch with `git branch -m`")
		case gitstore.StepBranch:
			hint = api.Advise("git would not create the branch; fix the hook or the lock that its message names")
		case gitstore.StepFolder:
			hint = api.Advise("set `worktree_dir` to a folder that you can write to")
		case gitstore.StepFiles:
			hint = api.Advise("git could not check the files out; fix the filter, fetch or disk problem that its message names")
		case gitstore.StepHook:
			hint = api.Advise("the repository's post-checkout hook failed in the new worktree; fix that hook")
		}
	}
	if damaged, ok := errors.AsType[*state.Error](err); ok {
		hint = api.StateFailure(damaged).Hint
	} else if errors.Is(err, gitstore.ErrUnwritable) {
		hint = api.UnwritableHint()
	}
	return api.Fail(api.Unverified, api.ReasonWorktreeFailed, "cannot make a worktree, so nothing is claimed: "+err.Error(),
		"%s, or leave out %s", hint, api.Flag("worktree"))
}
