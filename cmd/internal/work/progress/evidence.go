package progress

import (
	"cmp"
	"slices"

	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
	"pullwork/selection"
)

// Storage says where the board keeps its items.
func (in *Inspector) Storage() selection.Storage {
	switch {
	case in.copies != nil:
		return selection.InGit
	case in.ws.Mirror() != nil:
		return selection.OnServer
	}
	return selection.SharedFolder
}

// An inquiry is one question to [Inspector.Evidence].
type inquiry struct {
	path  string
	merge selection.Merge
}

// Evidence implements [selection.Inspector]. It is the only function that says whether work is merged.
func (in *Inspector) Evidence(r *selection.Record, merge selection.Merge) selection.Evidence {
	evidence, known := in.evidence[inquiry{r.Path, merge}]
	if !known {
		evidence = in.findEvidence(r, merge)
		in.evidence[inquiry{r.Path, merge}] = evidence
	}
	return evidence
}

func (in *Inspector) findEvidence(r *selection.Record, merge selection.Merge) selection.Evidence {
	if in.copies == nil {
		// Other clones have their own copy of an ignored folder, which nothing updates.
		_, isFolder := in.ws.Board.(board.Files)
		code := in.codeOfCentralItem(merge)
		if code == selection.CodePresent && in.stillOwed(r, merge) {
			code = selection.CodeLacking
		}
		return selection.Evidence{Page: true, Code: code, Shared: in.ws.Remote == nil || !isFolder}
	}
	if in.undone(r, merge) || in.vanished(r, merge) {
		return selection.Evidence{Undone: true}
	}
	if in.target.SHA == "" || !in.shows(r, merge, in.target.SHA) {
		return selection.Evidence{}
	}
	evidence := selection.Evidence{Page: true, Code: in.codeOfPage(r, merge)}
	if status := in.StatusAt(r, in.target.SHA); status.Finished() || status == selection.Deleted {
		evidence.ClosedAs = status
	}
	// A local branch that diverges makes the target step back to its upstream.
	upstream := in.target.UpstreamSHA
	evidence.Shared = upstream == "" || upstream == in.target.SHA || in.shows(r, merge, upstream)
	return evidence
}

// shows reports whether a commit's page has the finish, or once had it.
func (in *Inspector) shows(r *selection.Record, merge selection.Merge, commit string) bool {
	status := in.StatusAt(r, commit)
	moved := merge.Tip != "" && merge.Tip != commit
	if status == selection.Deleted {
		// A page that never reached the commit is absent too, so look for the deletion.
		if merge.OnTarget || merge.Tip == "" {
			last, err := in.copies.LastCommit(in.ctx, commit, r.Path)
			return err == nil && last != ""
		}
		if !moved {
			return false
		}
		touched, err := in.copies.Touched(in.ctx, merge.Tip, commit, r.Path)
		return err == nil && touched
	}
	if merge.ShownBy(status) {
		return true
	}
	if !moved {
		return false
	}
	// Work that was merged and then reopened on the target is no longer awaited.
	versions, err := in.copies.Versions(in.ctx, merge.Tip, commit, r.Path)
	return err == nil && slices.ContainsFunc(versions, func(item markdown.Item) bool {
		return merge.ShownBy(selection.Status(item.Status))
	})
}

// undone reports whether a finish was only an edit of the page, which has since been
// taken back where it was made.
func (in *Inspector) undone(r *selection.Record, merge selection.Merge) bool {
	if !merge.Unheld || in.copies == nil || merge.Branch != in.target.Branch {
		return false
	}
	tree := in.Locate(merge.Holder).Worktree
	if tree.Path == "" || tree.Branch != merge.Branch {
		return false
	}
	status := StateOf(in.copies.FindPage(in.ctx, tree.Path, r.Path, r.ID))
	return status != "" && status != selection.Deleted && !merge.ShownBy(status)
}

// vanished reports whether a finish was only an edit of a page that the target never had, and that is now
// nowhere. A branch may still have code for an item that is done, so there it has to be cancelled.
func (in *Inspector) vanished(r *selection.Record, merge selection.Merge) bool {
	mayHaveCode := merge.Branch != in.target.Branch && merge.Status != selection.Cancelled
	if !merge.Unheld || merge.OnTarget || mayHaveCode {
		return false
	}
	at := in.Locate(merge.Holder)
	if at.lost {
		return false
	}
	_, found := in.copies.FindPage(in.ctx, cmp.Or(at.Worktree.Path, merge.Worktree), r.Path, r.ID)
	hasPage := func(commit string) bool { return commit != "" && in.StatusAt(r, commit) != selection.Deleted }
	return !found && !hasPage(in.target.SHA) && !hasPage(at.Commit)
}

// Awaited completes the record of work that h has just finished. It returns nil
// if the target has the work already.
func (in *Inspector) Awaited(r *selection.Record, h selection.Holder, status selection.Status) *selection.Merge {
	return in.awaited(r, h, status, true)
}

func (in *Inspector) awaited(r *selection.Record, h selection.Holder, status selection.Status, byHolder bool) *selection.Merge {
	unheld := r.Lease == nil && len(r.Left) == 0
	neverClaimed := unheld && r.Merge == nil && r.WorkPutAside() == nil
	if neverClaimed && in.ws.Mirror() != nil && !in.OwnBranch(h) {
		return nil // no change here is its work
	}
	merge := selection.Merge{Holder: h, Status: status, At: in.ws.Now(), Tip: in.target.SHA}
	if in.target.SHA != "" && in.copies != nil {
		merge.OnTarget = in.StatusAt(r, in.target.SHA) != selection.Deleted
	}
	if in.copies == nil && in.followsCode(h) {
		merge.Commit = in.Unlanded(h)
	}
	merge.OwesWork = byHolder && in.owesWork(r, merge)
	evidence := in.Evidence(r, merge)
	closedBefore := evidence.ClosedAs != "" && evidence.Shared
	if evidence.Merged() || neverClaimed && closedBefore {
		return nil
	}
	merge.Sample = in.sampleOf(r, h)
	merge.Unheld = unheld && (r.Merge == nil || r.Merge.Unheld)
	return &merge
}

// AwaitedByPage is Awaited for work that only a central board's page shows finished. No
// finish closes an issue, so there somebody else did, and h owes nothing.
func (in *Inspector) AwaitedByPage(r *selection.Record, h selection.Holder, status selection.Status) *selection.Merge {
	return in.awaited(r, h, status, in.ws.Mirror() == nil)
}
