package progress

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/gitstore/landing"
)

// Undoings returns the commits in the target that lately took landed work back, newest first.
func (in *Inspector) Undoings() ([]landing.Undoing, error) {
	if in.undoings == nil && in.target.SHA != "" {
		found, err := in.git().Undoings(in.ctx, in.target.SHA, in.ws.Now().Add(-mergesKept))
		if err != nil {
			return nil, err
		}
		in.undoings = append([]landing.Undoing{}, found...)
	}
	return in.undoings, nil
}

// LastUndo returns the latest of [Inspector.Undoings] that took an item back, or "".
func (in *Inspector) LastUndo(id string) (string, error) {
	undoings, err := in.Undoings()
	for _, u := range undoings {
		if in.names(u, id) {
			return u.SHA, nil
		}
	}
	return "", err
}

func (in *Inspector) names(u landing.Undoing, id string) bool {
	return slices.ContainsFunc(u.Items, func(undone string) bool { return in.ws.Board.Key(undone) == in.ws.Board.Key(id) })
}

// UndoLackedBy returns the last undo of an item if a commit does not have it, and otherwise "". Such a
// commit still has the undone work, of which a merge with the target would drop whatever was not changed since.
func (in *Inspector) UndoLackedBy(commit, id string) (string, error) {
	undo, err := in.LastUndo(id)
	if undo == "" {
		return "", err
	}
	has, err := in.ws.Repo.Reaches(in.ctx, commit, undo)
	if has || err != nil {
		return "", err
	}
	return undo, nil
}

// BroughtBack returns an undo of other items than ids that merging tip would take back in turn, or nil. Git does
// that unasked where the branch was made from the undone work, and that landed as a squash. files are the branch's.
func (in *Inspector) BroughtBack(tip string, files, ids []string) (*landing.Undoing, error) {
	undoings, err := in.Undoings()
	if err != nil {
		return nil, err
	}
	t := trail{in: in}
	for _, u := range undoings {
		if slices.ContainsFunc(ids, func(id string) bool { return in.names(u, id) }) {
			continue
		}
		for _, commit := range u.Reverted {
			code, _ := t.codeBetween(commit+"^", commit) // a rewritten history may lack it
			if 2*len(plain.Without(code, files)) >= len(code) {
				continue
			}
			merged, conflicts, err := in.git().Merge(in.ctx, in.target.SHA, tip, PageMerger(in.ctx, in.ws))
			if err != nil || len(conflicts) > 0 {
				return nil, err // it does not land as it is
			}
			if t.bringsMostLines(in.target.SHA, merged, commit+"^", commit, code) {
				return &u, nil
			}
		}
	}
	return nil, nil
}
