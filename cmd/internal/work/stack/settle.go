package stack

import (
	"errors"
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore/changes"
	"pullwork/selection"
)

// A Settler puts the work of one round on what is beneath it now. It lasts as long as its view.
type Settler struct {
	View *backlog.View
	// Back returns work, and knows whether this is a dry run.
	Back *queue.Returner
	// Squashes is set if work lands as a squash. It then has to have the very commits beneath it.
	Squashes bool

	// Rebuilt is set once a branch has been moved, so that the view is out of date.
	Rebuilt bool
	// floors has the commit that each piece of work is judged against, and firm whether others may be judged on it.
	floors map[*queue.Work]string
	firm   map[*queue.Work]bool
}

// Settle returns the work that can be judged now, in the same order. The rest waits or is returned.
func (s *Settler) Settle(works []*queue.Work) (settled []*queue.Work, err error) {
	s.floors = map[*queue.Work]string{}
	s.firm = map[*queue.Work]bool{}
	for _, w := range works {
		s.firm[w], err = s.settle(w)
		if err != nil {
			return nil, err
		}
		if s.firm[w] {
			settled = append(settled, w)
		}
	}
	return settled, nil
}

// ViewOf returns the view in which settled work is judged: its target has the work beneath it merged in.
func (s *Settler) ViewOf(w *queue.Work) (*backlog.View, error) { return s.View.On(s.floors[w]) }

func (s *Settler) settle(w *queue.Work) (bool, error) {
	v := s.View
	stand := w.Stand()
	s.floors[w] = v.Target.SHA
	if stand.Commit == "" {
		return true, nil
	}
	for _, below := range w.Beneath {
		firm, err := s.isFirm(below)
		if !firm {
			s.Back.Results.PutWork(w, *queue.WaitsFor(below))
			return false, err
		}
	}
	floor, usable, err := floorBeneath(v, w)
	if err != nil {
		return false, err
	}
	if !usable {
		s.Back.Results.PutWork(w, *queue.WaitsFor(w.Beneath[0]))
		return false, nil
	}
	s.floors[w] = floor.Commit
	unwanted, err := s.unwanted(w, stand, floor.Commit)
	switch {
	case err != nil:
		return false, err
	case len(unwanted) > 0 || s.Squashes && s.lacksMend(w):
		return s.rebuild(w, stand, floor, unwanted)
	case len(w.Withdrawn) > 0:
		return false, s.returnUnsupported(w, nil)
	}
	return true, nil
}

// floorBeneath returns the footing that w would be given now, and whether it can be judged on that.
func floorBeneath(v *backlog.View, w *queue.Work) (floor selection.Footing, usable bool, err error) {
	floor, conflicts, err := floorOf(v, w.Beneath)
	if err != nil || len(conflicts) > 0 { // one of those beneath it is returned for that
		return floor, false, err
	}
	floor = floor.MadeFor(w.Stand().Needs)
	var pages []string
	var items []int
	for _, it := range w.Items {
		pages = append(pages, it.Record.Path)
		if i, listed := v.IndexOf(it.Record.Path); listed {
			items = append(items, i)
		}
	}
	changed, err := changesPages(v, floor.Commit, pages)
	if changed || err != nil {
		return floor, false, err
	}
	added, err := addsObstacle(v, floor.Commit, items)
	return floor, !added, err
}

// isFirm reports whether work may be judged on top of some that is beneath it, which may not be this landing's.
func (s *Settler) isFirm(below *queue.Work) (firm bool, err error) {
	firm, known := s.firm[below]
	if !known {
		firm, err = below.Firm()
		s.firm[below] = firm
	}
	return firm, err
}

// lacksMend reports whether some work beneath w has commits that w does not.
func (s *Settler) lacksMend(w *queue.Work) bool {
	return slices.ContainsFunc(w.Beneath, func(below *queue.Work) bool { return !s.View.Inspector.Reaches(w.Tip, below.Tip) })
}

// unwanted returns the commits whose changes the work has of its footing, and that a floor lacks.
func (s *Settler) unwanted(w *queue.Work, stand progress.Stand, floor string) (commits []string, err error) {
	v := s.View
	// A blocker that has since been finished on this branch is part of the work.
	footing := stand.Footing
	footing.Supports = slices.DeleteFunc(slices.Clone(footing.Supports), func(s selection.Support) bool {
		return slices.Contains(w.IDs(), s.ID) || stand.Lost && s.Cover
	})
	if !stand.Lost {
		return outdated(v, footing, floor), nil
	}
	// Of one that this clone never had it cannot say what to leave out, but inspection sees its page.
	present, err := changes.In(v.WS.Repo).Present(v.Ctx, footing.Commits())
	if err != nil {
		return nil, err
	}
	for _, commit := range present {
		if v.Inspector.Reaches(w.Tip, commit) && v.Inspector.Reaches(floor, commit) {
			continue
		}
		copied, err := gitOf(v).HasCopy(v.Ctx, w.Tip, floor, commit)
		if err != nil {
			return nil, err
		}
		lacks, err := v.WS.Repo.Unmerged(v.Ctx, commit, w.Tip)
		if err != nil {
			return nil, err
		}
		if copied || !lacks {
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// returnUnsupported sends back work that was built on some which is not wanted any more.
func (s *Settler) returnUnsupported(w *queue.Work, conflicts []string) error {
	gone := plain.Some(w.Withdrawn, 5)
	e := queue.Entry{Outcome: queue.Conflict, Files: conflicts, Message: "it was built on " + gone + ", which was cancelled or deleted"}
	return s.Back.SendBack(w, e, "This work was built on that of "+gone+", which has been cancelled or deleted, and must not land. "+
		"It has been taken out of the branch, or is by the merge in progress. Make the work whole without it, or ask if that cannot be done.")
}

// rebuild makes the work's own commits anew on a floor, without some others.
func (s *Settler) rebuild(w *queue.Work, stand progress.Stand, floor selection.Footing, unwanted []string) (bool, error) {
	v := s.View
	if v.WS.InOtherClone(w.Holder) {
		s.Back.Results.PutWork(w, *queue.Waits(api.ReasonStacked, "it is built on work that has changed since, and only "+w.Holder.Host+" can move its branch",
			"there, run %s", api.Run("land").With("push")))
		return false, nil
	}
	commit, conflicts, err := replay(v, w.Tip, floor.Commit, unwanted, stand.Lost)
	switch {
	case err != nil:
		return false, err
	case len(conflicts) > 0 && len(w.Withdrawn) > 0:
		return false, s.returnUnsupported(w, conflicts)
	case len(conflicts) > 0:
		return false, s.Back.ReturnConflict(w, floor.Commit, conflicts)
	case s.Back.DryRun && len(w.Withdrawn) > 0:
		return false, s.returnUnsupported(w, nil)
	}
	for _, id := range w.Withdrawn {
		floor.Add(selection.Support{ID: id}) // the next round returns it for that
	}
	fork, err := v.Inspector.Fork(w.Stacked(), w.Tip)
	if err != nil {
		return false, err
	}
	step := selection.Rebuild{From: w.Tip, To: commit, Fork: fork}
	if !s.Back.DryRun {
		err := moveBranch(v, w, stand.Footing, floor, step)
		if errors.Is(err, errStuck) {
			s.Back.Results.PutWork(w, *queue.Waits(api.ReasonTargetDirty, err.Error(), "fix that, then run %s", api.Run("land")))
			return false, nil
		}
		if err != nil {
			return false, err
		}
		s.Rebuilt = true
	}
	return true, w.MoveTo(stand.Footing, floor, step)
}
