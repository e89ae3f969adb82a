// Package backup pushes agents' unlanded work to the target's remote, so that the work outlives
// the machine that did it. Another clone that shares the leases can then land it or continue it.
//
// It changes no local branch and no worktree, and pushes nothing that has a secret.
package backup

import (
	"context"
	"errors"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A Request says which work to push. The zero value is for what this clone has returned, put aside or held for a person.
type Request struct {
	// Ending, unless it is empty, has the keys of the only items to look at. The caller supervises
	// them, and their command has ended.
	Ending []string
	// Queued adds the finished work that this clone would land by itself. Other clones then compete to land it.
	Queued bool
	// Last says that this clone may go away, so nobody is to wait for work that has a secret.
	Last bool
}

// A Result says what was pushed, and what could not be.
type Result struct {
	Branches []string
	Warnings api.Warnings
}

// Push pushes the branches of the work that the request asks for, unless the remote has them already.
// A branch that cannot be pushed is a warning.
func Push(ctx context.Context, ws *workspace.Workspace, req Request) (*Result, error) {
	lock, err := ws.Repo.State().Folder("landing").Lock(ctx, "backup", func() {})
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	if req.Queued {
		v, err = returnUncommitted(v)
		if err != nil {
			return nil, err
		}
	}
	result := &Result{}
	for _, b := range branchesOf(v, req) {
		if err := b.push(req, result); err != nil {
			result.Warnings.Add(api.ReasonBranchNotPushed, b.onlyHere(api.AsError(err).Error()))
		}
	}
	return result, nil
}

// returnUncommitted returns the finished work that its branch does not have whole, since no other clone could
// tell that. It returns a view that shows this.
func returnUncommitted(v *backlog.View) (*backlog.View, error) {
	back := &queue.Returner{View: v, Results: queue.NewResults(nil)}
	returned, err := back.ReturnUncommitted(func(h selection.Holder) bool { return isAgentsHere(v, h) })
	if err != nil && !errors.Is(err, queue.ErrRaced) {
		return nil, err
	}
	if !returned {
		return v, nil
	}
	return backlog.ReadEvenWithoutBoard(v.Ctx, v.WS)
}

// branchesOf returns the branches to push, each with all of its items.
func branchesOf(v *backlog.View, req Request) (branches []*branch) {
	for _, record := range v.Ledger.Records() {
		holder := placeOf(v, record)
		if holder == nil || !isAgentsHere(v, *holder) || !req.covers(v, record) {
			continue
		}
		at := slices.IndexFunc(branches, func(b *branch) bool { return b.holder.Branch == holder.Branch })
		if at < 0 {
			at = len(branches)
			branches = append(branches, &branch{v: v, holder: *holder})
		}
		branches[at].records = append(branches[at].records, record)
	}
	return branches
}

// placeOf returns who did the latest work on a record's item, or nil. A pull request has its work already.
func placeOf(v *backlog.View, record *selection.Record) *selection.Holder {
	switch {
	case record.Item == "" || record.Pull != nil:
		return nil
	case record.Merge != nil && v.Unlanded(record) == nil:
		return nil
	case record.Merge != nil:
		return &record.Merge.Holder
	case record.Lease != nil:
		return &record.Lease.Holder
	}
	return record.WorkPutAside()
}

// isAgentsHere reports whether h is an agent with a worktree and a branch of its own in this clone.
func isAgentsHere(v *backlog.View, h selection.Holder) bool {
	ownPlace := h.Linked && v.Inspector.OwnBranch(h)
	return ownPlace && !selection.IsPerson(h.Actor) && !v.WS.InOtherClone(h)
}

func (req Request) covers(v *backlog.View, record *selection.Record) bool {
	if len(req.Ending) > 0 {
		return slices.Contains(req.Ending, record.Item) && record.Merge == nil
	}
	if record.Lease.Live(v.Now) || v.Inspector.Running(record) {
		return false
	}
	return req.Queued || record.Merge == nil || record.Submission.Held != nil
}
