package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/leftover"
	"pullwork/selection"
)

// useJobTree moves a new worktree's plan to one of the job's spare worktrees, or else to a
// new one of the job's. It does neither where a worktree is prepared for its item alone.
func (p *Plan) useJobTree(v *backlog.View) {
	ws := v.WS
	commands, err := ws.Commands(v.Ctx)
	if err != nil || ws.Config.Builder || dependsOnItem(commands.Setup) {
		return
	}
	p.recipe = recipeOf(v.Ctx, ws, commands.Setup)
	worktrees, _ := ws.Repo.Worktrees(v.Ctx) // without the list there is no spare
	for _, w := range worktrees {
		tree, _ := progress.JobTreeAt(ws.Repo, w.Path)
		if tree.Slot != p.slot || !tree.Spare(w) || inUse(v, w.Path) {
			continue
		}
		stillSetUp := tree.Recipe == p.recipe && !OutdatesSetUp(v.Ctx, ws, commands.Setup, tree.SetUpAt, p.start)
		if stillSetUp && untouched(v.Ctx, ws.Repo, w.Path) {
			p.Holder.Worktree = w.Path
			p.Spare = true
			return
		}
		_ = retireSpare(v.Ctx, ws, w.Path, false) // prune says why one is kept
	}
	folder := filepath.Dir(p.Holder.Worktree)
	for n := 1; ; n++ {
		name := progress.JobTreeName(p.slot, n)
		if !board.Exists(folder, name) && !inUse(v, filepath.Join(folder, name)) && !wasMovedFrom(worktrees, name) {
			p.Holder.Worktree = filepath.Join(folder, name)
			return
		}
	}
}

// wasMovedFrom reports whether git still lists, under a folder's name, a worktree that is or may be somewhere
// else now. To use that name again, git would have to forget the worktree, and it would be cut off.
func wasMovedFrom(worktrees []gitstore.Worktree, name string) bool {
	return slices.ContainsFunc(worktrees, func(w gitstore.Worktree) bool {
		if w.Missing {
			return filepath.Base(w.Path) == name
		}
		return filepath.Base(w.MovedFrom) == name
	})
}

// dependsOnItem reports whether a set-up command names a variable that differs from item to item.
func dependsOnItem(setup string) bool {
	variables := []string{"KIWI_ITEM", "KIWI_PAGE", "KIWI_HANDOFF"}
	return slices.ContainsFunc(variables, func(name string) bool { return strings.Contains(setup, name) })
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
func inUse(v *backlog.View, worktree string) bool {
	tree, _ := progress.JobTreeAt(v.WS.Repo, worktree)
	there := func(h selection.Holder) bool {
		return h.Worktree == worktree && !slices.Contains(tree.Landed, h.Branch)
	}
	return slices.ContainsFunc(v.Ledger.Records(), func(r *selection.Record) bool {
		held := r.Lease != nil && there(r.Lease.Holder)
		finished := r.Merge != nil && there(r.Merge.Holder)
		putAside := r.WorkPutAside() != nil && there(*r.WorkPutAside())
		left := slices.ContainsFunc(r.Left, func(old selection.Lease) bool { return there(old.Holder) })
		return held || finished || putAside || left
	})
}

// untouched reports whether nobody is in a spare, has changed it, or has locked it.
func untouched(ctx context.Context, repo *gitstore.Repo, worktree string) bool {
	return leftover.Check(ctx, repo.CommonDir, worktree) == nil && !repo.WorktreeLocked(worktree)
}
