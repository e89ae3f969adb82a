package backlog

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// DoAgain says how to have closed item i done again.
func DoAgain(v *View, i int) api.Hint {
	reopen := api.Run("reopen", v.ID(i)).Set("reason", "TEXT")
	if v.Status(i) == selection.Cancelled {
		return api.Advise("to have it done after all, run %s", reopen)
	}
	return api.Advise("to take its work out and have it done again, run %s; to have more done on top of it, run %s",
		UndoCommand(v.Ctx, v.WS, v.ID(i)), reopen)
}

// A Finished is work that waits to land, as far as [HeldByUndo] needs to know it.
type Finished struct {
	IDs []string
	// Tip is its branch's commit, and Files what that changed.
	Tip   string
	Files []string
	// Named is set if a person asked for it by name.
	Named bool
}

// HeldByUndo says why an undo keeps finished work from landing. It is nil if none does.
func HeldByUndo(v *View, work Finished) (*api.Skip, error) {
	first := work.IDs[0]
	for _, id := range work.IDs {
		undo, err := v.Inspector.UndoLackedBy(work.Tip, id)
		if err != nil {
			return nil, err
		} else if undo != "" {
			return &api.Skip{
				ID: id, Reason: api.ReasonUndoneWork, Message: "its branch is older than " + undo[:7] + ", which undid the earlier work on " + id,
				Hint: api.Advise("have the new work pushed, or return it with %s", api.Run("reject", id).Set("feedback", "Do it again on top of the undo.")),
			}, nil
		}
	}
	if work.Named {
		return nil, nil
	}
	blocker, err := undoneBlocker(v, work.IDs)
	if err != nil {
		return nil, err
	} else if blocker != "" {
		return &api.Skip{ID: first, Reason: api.ReasonUndoneBlocker, Message: "it depends on " + blocker + ", which was undone and has not landed again"}, nil
	}
	undo, err := v.Inspector.BroughtBack(work.Tip, work.Files, work.IDs)
	if undo == nil {
		return nil, err
	}
	undone := plain.Some(undo.Items, 3)
	return &api.Skip{
		ID: first, Reason: api.ReasonUndoneWork, Message: "it would bring back the work on " + undone + ", which " + undo.SHA[:7] + " took out",
		Hint: api.Advise("return it with %s, or land it all the same with %s",
			api.Run("reject", first).Set("feedback", "Take the undone work on "+undone+" out of this branch."), LandCommand(v.Ctx, v.WS, first)),
	}, nil
}

// undoneBlocker returns an item that one of ids waits on, that was undone and is still open. It is "" if there is none.
func undoneBlocker(v *View, ids []string) (string, error) {
	var items []int
	for _, id := range ids {
		items = append(items, v.Graph.WithID(id)...)
	}
	for _, i := range items {
		for _, other := range slices.Concat(v.Graph.Prerequisites(i), v.Graph.Children(i)) {
			if v.Graph.Finished(other) || slices.Contains(items, other) {
				continue
			}
			if undo, err := v.Inspector.LastUndo(v.ID(other)); undo != "" || err != nil {
				return v.ID(other), err
			}
		}
	}
	return "", nil
}

// wasUndone reports whether item i waits to be done again after an undo. Git is asked only if it has the remark that an undo leaves.
func (v *View) wasUndone(i int) bool {
	if RecordOf(v, i).Remark == nil {
		return false
	}
	undo, _ := v.Inspector.LastUndo(v.ID(i)) // where git cannot tell, its plan counts as stale
	return undo != ""
}

// checkHasUndo refuses to finish item i on a branch that is older than its undo.
func (v *View) checkHasUndo(i int) error {
	// An undo changes the page and leaves a remark, so git is seldom asked.
	source := v.Page(i).Source
	pageIsOld := source == pages.Behind || source == pages.Both
	if !pageIsOld && RecordOf(v, i).Remark == nil {
		return nil
	}
	_, head, err := v.WS.Repo.Head(v.Ctx)
	if err != nil || head == "" {
		return err
	}
	undo, err := v.Inspector.UndoLackedBy(head, v.ID(i))
	if undo == "" {
		return err
	}
	return api.Fail(api.Refused, api.ReasonUndoneWork, "this branch is older than "+undo[:7]+", which undid the earlier work on "+v.ID(i),
		"commit what you have, run `git merge %s`, and finish the work on top of the result", api.Text(plain.Arg(v.Target.Ref)))
}
