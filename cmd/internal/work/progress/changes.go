package progress

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// OwnBranch reports whether h works on a branch, and one other than the target.
func (in *Inspector) OwnBranch(h selection.Holder) bool {
	return h.Branch != "" && h.Branch != in.target.Branch && in.target.SHA != ""
}

// Tip is the last commit of h's branch that this clone knows of, or "".
func (in *Inspector) Tip(h selection.Holder) string {
	if in.ws.InOtherClone(h) && h.Branch != "" {
		return in.ws.Repo.PushedTip(in.ctx, h.Branch)
	}
	return in.Locate(h).Commit
}

// Fetch gets the work that h did in another clone, if it was pushed.
func (in *Inspector) Fetch(h selection.Holder) error {
	remote := in.target.Remote
	elsewhere := in.ws.InOtherClone(h) && in.OwnBranch(h)
	if !elsewhere || remote == "" || in.ws.Options.Offline {
		return nil
	}
	if _, err := in.ws.Repo.FetchBranch(in.ctx, remote, h.Branch); err != nil {
		return api.FetchFailure(remote, err)
	}
	return nil
}

// Unlanded is Tip, if the target lacks some of it, and otherwise "".
func (in *Inspector) Unlanded(h selection.Holder) string {
	if tip := in.Tip(h); in.OwnBranch(h) && in.WorkAt(Place{Branch: h.Branch, Commit: tip}) != "" {
		return tip
	}
	return ""
}

// Committed returns the code that h's branch has changed for a record since its [Inspector.Fork],
// in order. It is advice, so it is empty where that cannot be told.
func (in *Inspector) Committed(r *selection.Record, h selection.Holder) []string {
	files, _ := in.changedBy(r, in.Tip(h), in.ws.History.Changed)
	return files
}

// ChangedBy is Committed for a commit, and with the pages and the config that it changed too.
// With no record, it has the changes of what the commit is built on as well.
func (in *Inspector) ChangedBy(r *selection.Record, tip string) ([]string, error) {
	return in.changedBy(r, tip, in.git().Changed)
}

func (in *Inspector) changedBy(r *selection.Record, tip string, changed func(ctx context.Context, from, to string) ([]string, error)) ([]string, error) {
	if tip == "" || tip == in.target.SHA {
		return nil, nil
	}
	fork, err := in.Fork(r, tip)
	if err != nil || fork == "" || fork == tip {
		return nil, err
	}
	return changed(in.ctx, fork, tip)
}

// ownWorktree is the linked worktree that has h's branch checked out, or "".
func (in *Inspector) ownWorktree(h selection.Holder) string {
	if tree := in.Locate(h).Worktree; !tree.Main && tree.Branch == h.Branch {
		return tree.Path
	}
	return ""
}

// LookInto has git look at the worktrees of some holders side by side. [Inspector.Uncommitted]
// then need not, for those that were clean.
func (in *Inspector) LookInto(holders []selection.Holder) {
	clean := make([]string, len(holders))
	var looking errgroup.Group
	looking.SetLimit(runtime.GOMAXPROCS(0))
	for at, h := range holders {
		path := in.ownWorktree(h)
		if path == "" {
			continue
		}
		looking.Go(func() error {
			dirty, err := in.ws.Repo.Dirty(in.ctx, path)
			if err == nil && len(dirty) == 0 {
				clean[at] = path
			}
			return err
		})
	}
	_ = looking.Wait() // Uncommitted asks again, and says what is wrong
	in.clean = map[string]bool{}
	for _, path := range clean {
		in.clean[path] = true
	}
}

// Uncommitted says what h's branch lacks of an item that h has finished, or "" if
// nothing. Changes in the main worktree are anybody's, and do not count.
func (in *Inspector) Uncommitted(r *selection.Record, h selection.Holder) (string, error) {
	if path := in.ownWorktree(h); path != "" && !in.clean[path] {
		dirty, err := in.ws.Repo.Dirty(in.ctx, path)
		if err != nil || len(dirty) > 0 {
			return "its worktree has uncommitted changes in " + plain.Some(dirty, 10), err
		}
	}
	if in.copies == nil && !h.Linked && in.Unlanded(h) == "" {
		return "nothing is committed on " + h.Branch, nil
	}
	// In this order, a commit made meanwhile is not taken for none.
	if tip := in.Tip(h); in.copies != nil && tip != "" {
		if status := in.StatusAt(r, tip); !status.Delivered() && status != selection.Deleted {
			return "no commit on " + h.Branch + " marks it done", nil
		}
	}
	return "", nil
}

// PageMerger resolves the conflicts in pages that are none: edits to different keys,
// and lines that both sides added.
func PageMerger(ctx context.Context, ws *workspace.Workspace) landing.Resolver {
	files, inFiles := ws.Board.(board.Files)
	takes := func(path string) bool { return inFiles && ws.Board.IsPage(path) }
	merge := func(path string, base, ours, theirs []byte) []byte {
		if !takes(path) {
			return nil
		}
		merged := board.MergeEdits(base, ours, theirs, func(base, ours, theirs []byte) []byte {
			return landing.Worktree(ws.Repo.Root).MergeLines(ctx, base, ours, theirs)
		})
		if _, err := files.Dialect().Parse(path, merged); err != nil {
			return nil
		}
		return merged
	}
	return landing.Resolver{Takes: takes, Merge: merge}
}

// IgnoresRejection reports whether a commit is just what a person rejected of a record's item.
func (in *Inspector) IgnoresRejection(r *selection.Record, tip string) bool {
	rejected := r.RejectedCommit()
	if rejected == "" || tip == "" {
		return false
	}
	onto := in.target.SHA
	if stand := in.Stand(r, tip); stand.Commit != "" && !stand.Lost {
		onto = stand.Commit // a mend of what it is built on is none of its own
	}
	if since, err := in.git().Messages(in.ctx, tip, rejected, in.target.SHA, onto); err != nil || len(since) > 0 {
		return false
	}
	now, _, _ := in.git().Merge(in.ctx, onto, tip, PageMerger(in.ctx, in.ws)) // a merge may have the mend
	then, _, _ := in.git().Merge(in.ctx, onto, rejected, PageMerger(in.ctx, in.ws))
	return now != "" && now == then
}

// HasHandedIn reports whether an actor that may still be running has finished a record's item,
// with `done` or on its page, and has committed all of its work. Asking a question counts too.
func (in *Inspector) HasHandedIn(r *selection.Record, actor string) bool {
	var h selection.Holder
	switch {
	case r.HeldBy(actor):
		h = r.Lease.Holder
		if _, delivered := in.Delivered(r, h, in.Locate(h)); !delivered {
			return false
		}
	case r.OpenQuestion() != nil:
		return r.OpenQuestion().Holder.Actor == actor
	case r.Merge != nil && r.Merge.Actor == actor:
		h = r.Merge.Holder
	default:
		return false
	}
	lacks, err := in.Uncommitted(r, h)
	return lacks == "" && err == nil
}
