package pick

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/leftover"
	"pullwork/gitstore/spare"
	"pullwork/selection"
)

// planJobTree moves a new workplace to one of the job's spare worktrees, or else to a new
// one of the job's. It does neither where a worktree is prepared for its item.
func (p *pass) planJobTree(spot *workplace) {
	ctx := p.view.Ctx
	folder := filepath.Dir(spot.holder.Worktree)
	commands, err := p.ws.Commands(ctx)
	if err != nil || p.ws.Config.Builder || slices.ContainsFunc([]string{"KIWI_ITEM", "KIWI_PAGE", "KIWI_HANDOFF"}, func(name string) bool {
		return strings.Contains(commands.Setup, name)
	}) {
		return
	}
	spot.recipe = recipeOf(ctx, p.ws, commands.Setup)
	worktrees, _ := p.ws.Repo.Worktrees(ctx) // without the list there is no spare
	for _, w := range worktrees {
		tree, _ := progress.JobTreeAt(p.ws.Repo, w.Path)
		if tree.Slot != p.req.Job.Slot || !tree.Spare(w) || p.inUse(w.Path) {
			continue
		}
		if tree.Recipe == spot.recipe && !worktree.OutdatesSetUp(ctx, p.ws, commands.Setup, tree.SetUpAt, spot.start) && p.untouched(w) {
			spot.holder.Worktree = w.Path
			spot.spare = true
			return
		}
		_ = worktree.RemoveSpare(ctx, p.ws, w.Path) // prune says why one is kept
	}
	for n := 1; ; n++ {
		if name := progress.JobTreeName(p.req.Job.Slot, n); !board.Exists(folder, name) && !p.inUse(filepath.Join(folder, name)) {
			spot.holder.Worktree = filepath.Join(folder, name)
			return
		}
	}
}

// recipeOf is a digest of what a worktree is prepared with: the command, and the included files.
func recipeOf(ctx context.Context, ws *workspace.Workspace, setup string) string {
	sum := sha256.New()
	fmt.Fprintln(sum, setup)
	if ws.Repo.Main != "" {
		files, _ := landing.Worktree(ws.Repo.Main).Included(ctx) // copying them says what is wrong
		for _, file := range files {
			if info, err := os.Lstat(filepath.Join(ws.Repo.Main, file)); err == nil {
				fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// inUse reports whether a record still leads to a worktree's path, for work that was not landed from it.
func (p *pass) inUse(worktree string) bool {
	tree, _ := progress.JobTreeAt(p.ws.Repo, worktree)
	there := func(h selection.Holder) bool {
		return h.Worktree == worktree && !slices.Contains(tree.Landed, h.Branch)
	}
	return slices.ContainsFunc(p.view.Ledger.Records(), func(r *selection.Record) bool {
		return r.Lease != nil && there(r.Lease.Holder) || r.Merge != nil && there(r.Merge.Holder) || r.WorkPutAside() != nil && there(*r.WorkPutAside()) ||
			slices.ContainsFunc(r.Left, func(left selection.Lease) bool { return there(left.Holder) })
	})
}

// untouched reports whether nobody is in a spare, has changed it, or has locked it.
func (p *pass) untouched(w gitstore.Worktree) bool {
	return leftover.Check(p.view.Ctx, p.ws.Repo.CommonDir, w.Path) == nil && !p.ws.Repo.WorktreeLocked(w.Path)
}

// makeWorktree checks the holder's branch out, in a spare or in a new worktree.
func (p *pass) makeWorktree(spot *workplace, id string) error {
	ctx := p.view.Ctx
	h := spot.holder
	trees := progress.JobTrees(p.ws.Repo)
	tree, _ := progress.JobTreeAt(p.ws.Repo, h.Worktree)
	tree.Slot = p.req.Job.Slot
	tree.Vacated = ""
	tree.Landed = slices.DeleteFunc(tree.Landed, func(branch string) bool { return branch == h.Branch })
	if spot.spare {
		if err := worktree.RecordMade(p.ws, h, id); err != nil {
			return err
		}
		if spare.Occupy(ctx, h.Worktree, h.Branch, spot.start) == nil {
			return trees.Put(h.Worktree, tree)
		}
		// It held nothing, and making it anew either works or says what is wrong.
		if err := p.discardSpare(*spot); err != nil {
			return worktreeFailure(err)
		}
		spot.spare = false
	}
	tree.Recipe = spot.recipe
	tree.SetUpAt = spot.start
	if spot.recipe != "" {
		if err := trees.Put(h.Worktree, tree); err != nil {
			return err
		}
	}
	if err := worktree.RecordMade(p.ws, h, id); err != nil {
		return err
	}
	if err := p.ws.Repo.AddWorktree(ctx, h.Worktree, h.Branch, spot.start); err != nil {
		return worktreeFailure(err)
	}
	return nil
}

// discardSpare removes one whose checkout failed, with the branch if that made it.
func (p *pass) discardSpare(spot workplace) error {
	ctx := p.view.Ctx
	h := spot.holder
	if err := worktree.Discard(ctx, p.ws, h.Worktree); err != nil {
		return err
	}
	if tip, err := p.ws.Repo.BranchTip(ctx, h.Branch); tip != spot.start {
		return err
	}
	return p.ws.Repo.RemoveWorktree(ctx, "", h.Branch)
}
