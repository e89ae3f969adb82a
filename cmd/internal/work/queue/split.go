package queue

import (
	"slices"
	"strings"
	"sync"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// split finds commits for the work that its branch lacks, as when an agent made a branch or
// a worktree of its own. The tool cannot tell whether they are the work or an experiment.
func (w *Work) split(v *backlog.View) *Entry {
	if w.Named || w.Pull() != nil {
		return nil
	}
	places, err := w.elsewhere(v)
	if err != nil {
		return Waits(api.ReasonOtherBranch, "git cannot tell whether another branch has work on it: "+err.Error(), "run %s again", api.Run("land"))
	}
	if len(places) == 0 {
		return nil
	}
	first := w.Items[0].Record.ID
	there := plain.Some(places, 5)
	mend := api.Run("reject", first).Set("feedback", "Your branch lacks the commits on "+there+". Merge them if they are part of the work, or else ask.")
	e := Waits(api.ReasonOtherBranch, "it was finished on "+w.Holder.Branch+", which lacks the commits for it on "+there,
		"have an agent merge them with %s, or land without them with %s", mend, backlog.LandCommand(v.Ctx, v.WS, first))
	e.Mend = &mend
	return e
}

// elsewhere names the other branches, and the commits on none, that have unmerged work on the items.
func (w *Work) elsewhere(v *backlog.View) (places []string, err error) {
	strays, err := w.strays()
	if err != nil {
		return nil, err
	}
	detours, err := w.detours(v)
	if err != nil {
		return nil, err
	}
	strays = slices.DeleteFunc(slices.Clone(strays), func(s landing.Stray) bool { return !w.isFor(v, s) })
	ownHistory := sync.OnceValues(func() ([]landing.RefChange, error) {
		return landing.Worktree(v.WS.Repo.Root).Reflog(v.Ctx, "refs/heads/"+w.Holder.Branch)
	})
	seen := map[string]bool{w.Holder.Branch: true}
	for _, s := range slices.Concat(strays, detours) {
		if seen[s.Branch] {
			continue
		}
		seen[s.Branch] = true
		history, err := ownHistory()
		if err != nil {
			return nil, err
		}
		if w.leftBehind(v, s, history) || !lacks(v, w.Tip, s.SHA) {
			continue
		}
		// The branches were read after the view, and the work may have landed in between.
		target, err := v.WS.Target(v.Ctx)
		if err != nil {
			return nil, err
		}
		if lacks(v, target.SHA, s.SHA) {
			places = append(places, placeOf(s))
		}
	}
	return places, nil
}

// isFor reports whether a commit's trailer names one of the items.
func (w *Work) isFor(v *backlog.View, s landing.Stray) bool {
	return slices.ContainsFunc(w.Items, func(it Item) bool { return it.Record.Item == v.WS.Board.Key(s.Item) })
}

// leftBehind reports whether a commit was given up on purpose: it is an earlier version of the
// work's branch, whose history is given, or belongs to an earlier start on the item.
func (w *Work) leftBehind(v *backlog.View, s landing.Stray, history []landing.RefChange) bool {
	if slices.ContainsFunc(history, func(c landing.RefChange) bool { return c.SHA == s.SHA }) {
		return true
	}
	startedAnew := v.WS.InOtherClone(w.Holder) || worktree.MadeByPass(v.WS, w.Holder.Branch)
	older := len(history) > 0 && !s.At.IsZero() && s.At.Before(history[0].At)
	return startedAnew && (older || worktree.MadeByPass(v.WS, s.Branch))
}

// lacks reports whether commit has changes that tip does not. It is true too where git cannot tell.
func lacks(v *backlog.View, tip, commit string) bool {
	unmerged, err := v.WS.Repo.Unmerged(v.Ctx, commit, tip)
	return unmerged || err != nil
}

// placeOf names where a commit is: its branch, or else its own short id.
func placeOf(s landing.Stray) string {
	if isCommit(s.Branch) {
		return s.Branch[:12]
	}
	return s.Branch
}

// isCommit tells a commit's whole id from the name of a branch.
func isCommit(name string) bool {
	return len(name) >= 40 && strings.Trim(name, "0123456789abcdef") == ""
}

// findStrays finds, by their trailers, the commits for any item on a branch or at a detached HEAD.
func findStrays(v *backlog.View) ([]landing.Stray, error) {
	trees, err := v.WS.Repo.Worktrees(v.Ctx)
	if err != nil {
		return nil, err
	}
	var detached []string
	for _, tree := range trees {
		if tree.Branch == "" && tree.Head != "" && !tree.Missing {
			detached = append(detached, tree.Head)
		}
	}
	return landing.Worktree(v.WS.Repo.Root).Strays(v.Ctx, v.Target.SHA, detached...)
}

// detours finds what was committed in the work's own worktree between leaving its branch and
// coming back. That needs no trailer. A branch that has been deleted, or is another item's, is none.
func (w *Work) detours(v *backlog.View) (found []landing.Stray, err error) {
	tree := v.Inspector.Locate(w.Holder).Worktree
	if tree.Path == "" || tree.Main || !landing.Worktree(tree.Path).MayHaveSwitched(v.Ctx) {
		return nil, nil
	}
	log, err := landing.Worktree(tree.Path).Reflog(v.Ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	// An agent may have made the work's branch itself, after it began on the one that it was given.
	given := func(branch string) bool {
		return !worktree.MadeByPass(v.WS, w.Holder.Branch) && worktree.MadeByPass(v.WS, branch)
	}
	for _, place := range committedAway(log, w.Holder.Branch, given) {
		s := landing.Stray{Branch: place, SHA: place}
		if !isCommit(place) {
			s.SHA, err = v.WS.Repo.BranchTip(v.Ctx, place)
			if err != nil {
				return nil, err
			}
		}
		if s.SHA != "" && place != v.Target.Branch && !belongsToItem(v, place) {
			found = append(found, s)
		}
	}
	return found, nil
}

// committedAway reads a worktree's reflog, oldest first. It returns the branches and detached
// commits on which something was committed after the worktree left home, or a branch that
// isStart accepts, and before it next came to home.
func committedAway(log []landing.RefChange, home string, isStart func(branch string) bool) (places []string) {
	var trip []string
	away := false
	committed := false
	for _, change := range log {
		move, moved := strings.CutPrefix(change.Action, "checkout: moving from ")
		if !moved {
			committed = committed || strings.HasPrefix(change.Action, "commit")
			continue
		}
		from, to, _ := strings.Cut(move, " to ")
		away = away || from == home || isStart(from)
		if away && committed && from != home {
			trip = append(trip, from)
		}
		committed = false
		if to == home {
			places = append(places, trip...)
			trip = nil
			away = false
		}
	}
	return places
}

// belongsToItem reports whether some item is at work, finished or put aside on a branch.
func belongsToItem(v *backlog.View, branch string) bool {
	return slices.ContainsFunc(v.Ledger.Records(), func(r *selection.Record) bool {
		aside := r.WorkPutAside()
		atWork := r.Lease != nil && r.Lease.Branch == branch
		finished := r.Merge != nil && r.Merge.Branch == branch
		putAside := aside != nil && aside.Branch == branch
		return atWork || finished || putAside
	})
}
