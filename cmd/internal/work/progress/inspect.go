package progress

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// An Inspector answers selection's questions about ended leases and merges from
// the repository. When it cannot tell, it gives the answer that protects work:
// something may have been left, and nothing has been merged.
type Inspector struct {
	ws     *workspace.Workspace
	ctx    context.Context //nolint:containedctx // an inspector lasts one call, and selection's callbacks take none
	target gitstore.Target
	// copies is nil for a central board.
	copies board.Copies
	// Listing is the board, and Seen returns the target's version of a page, if they
	// have been read already.
	Listing *pages.Board
	Seen    func(*selection.Record) *pages.Page
	// Delegated reports whether an item's children did its work, if the board has been read.
	Delegated func(*selection.Record) bool

	worktrees []gitstore.Worktree
	work      map[Place]string
	evidence  map[inquiry]selection.Evidence
	working   map[workingFile]*pages.Page
	reaches   map[[2]string]bool
	attempts  []slots.Attempt
	undoings  []landing.Undoing
	// clean are the worktrees in which LookInto found nothing.
	clean map[string]bool
}

// Inspect starts to look at the repository, with the target at tip.
func Inspect(ctx context.Context, ws *workspace.Workspace, tip gitstore.Target) *Inspector {
	return &Inspector{
		ws: ws, ctx: ctx, target: tip, copies: ws.Board.Copies(ctx),
		Seen:      func(*selection.Record) *pages.Page { return nil },
		Delegated: func(*selection.Record) bool { return false },
		reaches:   map[[2]string]bool{},
		work:      map[Place]string{}, evidence: map[inquiry]selection.Evidence{}, working: map[workingFile]*pages.Page{},
	}
}

// A Place is what remains of where a holder worked.
type Place struct {
	Worktree gitstore.Worktree // zero if it is gone, or in use for something else
	Branch   string
	Commit   string // the branch's tip; empty if it is gone
	// Pushed is set when only a remote-tracking branch is left.
	Pushed bool
	// lost is set when the place cannot be examined.
	lost bool
}

// Locate finds where h worked.
func (in *Inspector) Locate(h selection.Holder) Place {
	if in.ws.InOtherClone(h) {
		return Place{lost: true}
	}
	var err error
	if in.worktrees == nil {
		in.worktrees, err = in.ws.Repo.Worktrees(in.ctx)
		if err != nil {
			return Place{lost: true}
		}
	}
	at := Place{Branch: h.Branch}
	if h.Branch != "" {
		at.Commit, err = in.ws.Repo.BranchTip(in.ctx, h.Branch)
		if err != nil {
			return Place{lost: true}
		}
		if at.Commit == "" {
			at.Commit = in.ws.Repo.PushedTip(in.ctx, h.Branch)
			at.Pushed = at.Commit != ""
		}
	}
	onTarget := h.Branch == in.target.Branch
	// The branch says most, since worktrees move. The main worktree is
	// everybody's, so on another branch it is no longer the holder's, unless
	// the holder started on the target and may have branched off since.
	for _, fits := range []func(gitstore.Worktree) bool{
		func(w gitstore.Worktree) bool { return h.Branch != "" && !onTarget && w.Branch == h.Branch },
		func(w gitstore.Worktree) bool { return h.Linked && w.Path == h.Worktree && !in.handedOn(w, h) },
		func(w gitstore.Worktree) bool { return !h.Linked && w.Main && (onTarget || h.Branch == "") },
	} {
		if found := slices.IndexFunc(in.worktrees, func(w gitstore.Worktree) bool { return !w.Missing && fits(w) }); found >= 0 {
			at.Worktree = in.worktrees[found]
			break
		}
	}
	at.lost = h.Branch == "" && at.Worktree.Path == ""
	return at
}

// Trace implements [selection.Inspector].
func (in *Inspector) Trace(r *selection.Record, lease selection.Lease) selection.Trace {
	if in.ws.InOtherClone(lease.Holder) {
		backup := r.BackupOf(lease.Branch)
		if lease.GivenUp && backup.Commit != "" && !backup.HasSecret {
			return selection.Trace{Unsure: true, Work: "it worked on " + lease.Host + ", and pushed " + lease.Branch}
		}
		return selection.Trace{Unsure: true, Work: "it worked in another clone, on " + lease.Host + ", so there is no telling what it left"}
	}
	at := in.Locate(lease.Holder)
	if finish, delivered := in.Delivered(r, lease.Holder, at); delivered {
		return selection.Trace{Finish: &finish}
	}
	if lease.Branch == in.target.Branch && !lease.GivenUp {
		return selection.Trace{Unsure: true, Work: "it worked on " + lease.Branch + " itself, so there is no telling what it left"}
	}
	work := in.WorkAt(at)
	if path := in.MissingWorktree(lease.Holder); work == "" && path != "" {
		return selection.Trace{Unsure: true, Work: MissingWorktreeAdvice(path)}
	}
	return selection.Trace{Work: work, Unsure: work == unknownWork}
}

const unknownWork = "work that cannot be examined from here"

// WorkAt says what a place has that the target lacks, or "" if nothing.
func (in *Inspector) WorkAt(at Place) string {
	work, known := in.work[at]
	if !known {
		work = in.findWork(at)
		in.work[at] = work
	}
	return work
}

func (in *Inspector) findWork(at Place) string {
	if at.lost {
		return unknownWork
	}
	type head struct{ branch, commit string }
	for _, head := range slices.Compact([]head{{at.Branch, at.Commit}, {at.Worktree.Branch, at.Worktree.Head}}) {
		if head.commit == "" || head.commit == in.target.SHA || head.branch == in.target.Branch {
			continue
		}
		switch unmerged, err := in.ws.Repo.Unmerged(in.ctx, head.commit, in.target.SHA); {
		case err != nil:
			return unknownWork
		case unmerged && head.branch == "":
			return "unmerged commits in " + at.Worktree.Path
		case unmerged:
			return "unmerged commits on " + head.branch
		}
	}
	if at.Worktree.Path == "" {
		return ""
	}
	uncommitted := "uncommitted changes in " + at.Worktree.Path
	if !at.Worktree.Main && at.Worktree.Path == in.ws.Repo.Root && in.editedHere() {
		return uncommitted
	}
	dirty, err := in.ws.Repo.Dirty(in.ctx, at.Worktree.Path)
	if err != nil {
		return unknownWork
	}
	// In the main worktree, edits to the board and the config are anybody's.
	if slices.ContainsFunc(dirty, func(path string) bool {
		return !at.Worktree.Main || !strings.HasPrefix(path, in.ws.Board.Dir()+"/") && !strings.HasPrefix(path, ".kiwi/")
	}) {
		return uncommitted
	}
	return ""
}

// editedHere reports whether the board view shows an uncommitted page, which
// saves git status a walk of the whole worktree. It can tell only on a branch
// with no commits of its own, where every change here is uncommitted.
func (in *Inspector) editedHere() bool {
	if in.Listing == nil || in.copies == nil {
		return false
	}
	_, head, err := in.ws.Repo.Head(in.ctx)
	if err != nil {
		return false
	}
	if fork, err := in.ws.Repo.MergeBase(in.ctx, head, in.target.SHA); err != nil || fork != head {
		return false
	}
	for i := range in.Listing.Pages {
		// A page that the target lacks may be one that git ignores.
		if page := &in.Listing.Pages[i]; page.OnTarget && (page.Source == pages.Here || page.Source == pages.Both) {
			return true
		}
	}
	return false
}
