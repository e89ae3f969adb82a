package stack

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

func gitOf(v *backlog.View) landing.Worktree { return landing.Worktree(v.WS.Repo.Root) }

// floorOf merges some work, lowest first, into the target. It returns the files that conflict instead, if any do.
func floorOf(v *backlog.View, works []*queue.Work) (floor selection.Footing, conflicts []string, err error) {
	var tips []selection.Support
	for _, w := range works {
		tips = append(tips, selection.Support{ID: w.IDs()[0], Commit: w.Tip})
		floor.Add(unlanded(v, w.Stand().Supports, w.Tip)...)
		for _, id := range w.IDs() {
			floor.Add(selection.Support{ID: id, Commit: w.Tip})
		}
	}
	floor.Commit, conflicts, err = join(v, tips)
	return floor, conflicts, err
}

// join merges some commits into the target. It takes the last first, since that often has all the others.
func join(v *backlog.View, supports []selection.Support) (commit string, conflicts []string, err error) {
	commit = v.Target.SHA
	for _, next := range slices.Backward(supports) {
		switch {
		case v.Inspector.Reaches(commit, next.Commit):
			continue
		case v.Inspector.Reaches(next.Commit, commit):
			commit = next.Commit
			continue
		}
		tree, conflicts, err := gitOf(v).Merge(v.Ctx, commit, next.Commit, progress.PageMerger(v.Ctx, v.WS))
		if err != nil || len(conflicts) > 0 {
			return "", conflicts, err
		}
		message := "Merge the work on " + plain.Line(next.ID) + ", to build on it\n"
		commit, err = gitOf(v).CommitTree(v.Ctx, landing.Draft{Tree: tree, Parents: []string{commit, next.Commit}, Message: message, At: v.WS.Now()})
		if err != nil {
			return "", nil, err
		}
	}
	return commit, nil, nil
}

// changesPages reports whether a floor has another version of some pages than the target. Their items then
// wait for it to land, since what an item asks for, and what it may do, is only ever read from the target.
func changesPages(v *backlog.View, floor string, pages []string) (bool, error) {
	if floor == v.Target.SHA || v.Listing.Ignored {
		return false, nil
	}
	changed, err := gitOf(v).Changed(v.Ctx, v.Target.SHA, floor)
	return slices.ContainsFunc(pages, func(page string) bool { return slices.Contains(changed, page) }), err
}

// addsObstacle reports whether the other pages of a floor keep one of some items from being ready
// in a way that the target's do not, as with a new open child, or a new blocker of its parent.
func addsObstacle(v *backlog.View, floor string, items []int) (bool, error) {
	if floor == v.Target.SHA || v.Listing.Ignored {
		return false, nil
	}
	on, err := v.On(floor)
	if err != nil {
		return false, err
	}
	for _, i := range items {
		there, listed := on.IndexOf(v.Page(i).Path)
		if !listed {
			return true, nil
		}
		awaited := v.IDs(v.Graph.Awaited(i))
		newlyAwaited := func(j int) bool { return !slices.Contains(awaited, on.ID(j)) }
		newReason := func(why selection.WhyNot) bool {
			waits := why == selection.OpenBlocker || why == selection.OpenChildren
			return !waits && !v.Graph.Obstacles(i).Has(why)
		}
		if slices.ContainsFunc(on.Graph.Awaited(there), newlyAwaited) || slices.ContainsFunc(on.Graph.WhyNot(there), newReason) {
			return true, nil
		}
	}
	return false, nil
}

// unlanded returns the supports that tip has and the target lacks.
func unlanded(v *backlog.View, supports []selection.Support, tip string) []selection.Support {
	return slices.DeleteFunc(slices.Clone(supports), func(s selection.Support) bool {
		return !v.Inspector.Reaches(tip, s.Commit) || v.Inspector.Reaches(v.Target.SHA, s.Commit)
	})
}

// outdated returns the commits of a footing that a floor lacks. They must not get into the
// target. If there are any, the footing's own commit is one, since it has them as they were merged.
func outdated(v *backlog.View, footing selection.Footing, floor string) []string {
	commits := slices.DeleteFunc(footing.Commits(), func(commit string) bool { return v.Inspector.Reaches(floor, commit) })
	if len(commits) > 0 && footing.Commit != floor {
		commits = append(commits, footing.Commit)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// cover returns the commit with a floor's files into which a branch on some footing merges with only its own work.
func cover(v *backlog.View, footing selection.Footing, floor string) (string, error) {
	return gitOf(v).Cover(v.Ctx, floor, outdated(v, footing, floor), v.WS.Now())
}

// Onto returns the commit into which to merge some work, so as to put it on another that has the
// work beneath it only as a squash.
func Onto(v *backlog.View, w *queue.Work, commit string) (string, error) {
	stand := w.Stand()
	if len(w.Beneath) == 0 || stand.Lost {
		return commit, nil
	}
	return cover(v, stand.Footing, commit)
}

// AsBuilt returns the view in which a commit of a record's branch adds only its own work to the
// target. It is nil if what the branch was built on no longer merges with the target.
func AsBuilt(v *backlog.View, record *selection.Record, tip string) (*backlog.View, error) {
	stand := v.Inspector.Stand(record, tip)
	supports := unlanded(v, stand.Supports, tip)
	if len(supports) == 0 || stand.Lost {
		return v, nil
	}
	floor, conflicts, err := join(v, supports)
	if err != nil || len(conflicts) > 0 {
		return nil, err
	}
	return v.On(floor)
}

// Over returns the view whose target has some work merged in. It is nil if that conflicts.
func Over(v *backlog.View, works []*queue.Work) (*backlog.View, error) {
	floor, conflicts, err := floorOf(v, works)
	if err != nil || len(conflicts) > 0 {
		return nil, err
	}
	return v.On(floor.Commit)
}
