package progress

import (
	"slices"
	"strings"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// mostCommits bounds how much of a line of commits is searched for the one that closed a page.
const mostCommits = 10000

// codeOfPage says whether the target has the code of work whose page it shows. The page
// proves nothing, since anybody may have edited it there.
func (in *Inspector) codeOfPage(r *selection.Record, merge selection.Merge) selection.Code {
	h := merge.Holder
	detached := h.Branch == "" && h.Linked
	noCodeIsWanted := merge.Status == selection.Cancelled || merge.Status == selection.Deleted
	if noCodeIsWanted || !in.OwnBranch(h) && !detached {
		return selection.CodePresent
	}
	place := in.Locate(h)
	tip := in.Tip(h)
	if detached {
		tip = place.Worktree.Head
	}
	// A pushed copy of the branch may be older than what was squashed into the target.
	switch {
	case tip != "" && in.ws.InOtherClone(h):
		return presentIf(in.hasCommitted(r, merge, tip) || in.closedByItsWork(r, merge.Tip))
	case place.Pushed:
		return presentIf(in.hasCommitted(r, merge, tip) || in.closedWithCode(r, merge.Tip))
	case tip != "":
		return presentIf(in.hasCommitted(r, merge, tip) && !in.leftUncommitted(r, h, place.Worktree, tip))
	case in.closedWithCode(r, merge.Tip):
		return selection.CodePresent
	case in.ws.InOtherClone(h):
		return selection.CodeElsewhere
	}
	return selection.CodeDropped
}

// hasCommitted reports whether the target has the item's code that is committed at tip.
func (in *Inspector) hasCommitted(r *selection.Record, merge selection.Merge, tip string) bool {
	if in.contains(tip) {
		return true
	}
	fork, err := in.ws.Repo.MergeBase(in.ctx, tip, in.target.SHA)
	if err != nil || fork == "" {
		return false
	}
	code, err := in.codeBetween(fork, tip)
	if err != nil {
		return false
	}
	return len(code) == 0 || in.mergedByHand(r, fork, tip, code) || in.wentOnAfterMerge(r, merge, fork, tip)
}

// contains reports whether the target has all that a commit has, by a merge, a rebase or a squash.
func (in *Inspector) contains(commit string) bool {
	return in.WorkAt(Place{Commit: commit}) == ""
}

// codeBetween returns the files other than pages that differ between two commits or trees.
func (in *Inspector) codeBetween(from, to string) ([]string, error) {
	files, err := in.git().Changed(in.ctx, from, to)
	return slices.DeleteFunc(files, in.ws.Board.IsPage), err
}

func (in *Inspector) git() landing.Worktree { return landing.Worktree(in.ws.Repo.Root) }

// closings returns the commits that changed a record's page, on the first-parent line from
// base to tip, newest first. Where git cannot tell, there are none.
func (in *Inspector) closings(r *selection.Record, base, tip string) []landing.Commit {
	commits, _ := in.git().Log(in.ctx, base, tip, time.Time{}, mostCommits)
	return slices.DeleteFunc(commits, func(c landing.Commit) bool { return !slices.Contains(c.Files, r.Path) })
}

// names reports whether a commit says by its trailer that it is the work on a record's item.
func (in *Inspector) names(c landing.Commit, r *selection.Record) bool {
	return slices.ContainsFunc(c.Items, func(id string) bool { return in.ws.Board.Key(strings.TrimSpace(id)) == r.Item })
}

// closedWithCode reports whether the page reached the target, after base, in a commit that
// looks like the merge of its work. That is all there is to go by without the branch.
func (in *Inspector) closedWithCode(r *selection.Record, base string) bool {
	isCode := func(file string) bool { return !in.ws.Board.IsPage(file) }
	return base != "" && slices.ContainsFunc(in.closings(r, base, in.target.SHA), func(c landing.Commit) bool {
		unclaimed := len(c.Items) == 0 && slices.ContainsFunc(c.Files, isCode)
		return (unclaimed || in.names(c, r)) && in.StatusAt(r, c.SHA).Delivered()
	})
}

// closedByItsWork reports whether the page reached the target, after base, in a commit that
// says it is the item's, as a landing's does.
func (in *Inspector) closedByItsWork(r *selection.Record, base string) bool {
	return base != "" && slices.ContainsFunc(in.closings(r, base, in.target.SHA), func(c landing.Commit) bool {
		return in.names(c, r) && in.StatusAt(r, c.SHA).Delivered()
	})
}

// mergedByHand reports whether the code came into the target in a form that git does not
// know for it: with another page, or with its conflicts resolved in the commit that closed the page.
func (in *Inspector) mergedByHand(r *selection.Record, fork, tip string, code []string) bool {
	if adds, conflicts := in.tryMerge(in.target.SHA, tip, code); !adds && !conflicts {
		return true
	}
	return slices.ContainsFunc(in.closings(r, fork, in.target.SHA), func(c landing.Commit) bool {
		adds, conflicts := in.tryMerge(c.SHA, tip, code)
		resolvedThere := len(selection.Intersect(c.Files, code)) > 0 && (len(c.Items) == 0 || in.names(c, r))
		return !adds && (!conflicts || resolvedThere)
	})
}

// tryMerge reports whether merging tip into onto would add any of its code cleanly, and
// whether any of it conflicts. In doubt it adds some.
func (in *Inspector) tryMerge(onto, tip string, code []string) (adds, conflicts bool) {
	if differ, err := in.codeBetween(onto, tip); err == nil && len(selection.Intersect(code, differ)) == 0 {
		return false, false
	}
	tree, _, err := in.git().Merge(in.ctx, onto, tip, func(path string, _, ours, _ []byte) []byte {
		conflicts = conflicts || !in.ws.Board.IsPage(path)
		return ours
	})
	if err != nil || tree == "" {
		return true, conflicts
	}
	added, err := in.codeBetween(onto, tree)
	return len(added) > 0 || err != nil, conflicts
}

// wentOnAfterMerge reports whether the item was merged as it was finished, so that what the
// target lacks of the branch is later work. Returned work was finished more than once, and
// only all of it counts.
func (in *Inspector) wentOnAfterMerge(r *selection.Record, merge selection.Merge, fork, tip string) bool {
	if r.Return != nil {
		return false
	}
	if merge.ShownBy(in.StatusAt(r, fork)) {
		return in.closedWithCode(r, merge.Tip)
	}
	for _, c := range slices.Backward(in.closings(r, fork, tip)) {
		if merge.ShownBy(in.StatusAt(r, c.SHA)) {
			code, err := in.codeBetween(fork, c.SHA)
			return err == nil && len(code) > 0 && in.contains(c.SHA)
		}
	}
	return false
}

// leftUncommitted reports whether h's worktree has code that is in no commit. Once the
// finish itself is committed, what else lies there is no part of the work.
func (in *Inspector) leftUncommitted(r *selection.Record, h selection.Holder, tree gitstore.Worktree, tip string) bool {
	isHolders := tree.Path != "" && !tree.Main && tree.Branch == h.Branch
	if !isHolders || in.StatusAt(r, tip).Delivered() {
		return false
	}
	dirty, err := in.ws.Repo.Dirty(in.ctx, tree.Path)
	return err != nil || len(slices.DeleteFunc(dirty, in.ws.Board.IsPage)) > 0
}
