package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// Terms returns a digest of all that a page lets pass: its [Brief] and its scope. It is "" for no page.
func Terms(task *backlog.Task) string {
	if task == nil {
		return ""
	}
	return digest(Brief(task), strings.Join(scopeOf(&task.Item), "\x00"))
}

// pageEdited notes a central page that is not as it was first taken. Nobody can tell who changed it.
func (in *inspection) pageEdited(context.Context) ([]selection.Finding, error) {
	var found evidence
	for _, it := range in.items {
		first := it.record.Submission.FirstTerms
		if first == "" || it.task == nil || in.changedSinceSeen(it) {
			continue
		}
		if first != Terms(it.task) {
			found.add("the text, criteria, verify or scope of "+it.record.ID+" changed after it was first taken, and the board does not say by whom", it.task.Path)
		}
	}
	return found.finding(selection.PageEdited, "", "If you changed the page, say why in your summary."), nil
}

// unclaimed notes an item that was closed beside the one that the branch is for. That one's code keeps it from being no_work.
func (in *inspection) unclaimed(context.Context) ([]selection.Finding, error) {
	unheld := func(it item) bool { return it.record.Merge != nil && it.record.Merge.Unheld }
	if !slices.ContainsFunc(in.items, func(it item) bool { return !unheld(it) }) {
		return nil, nil
	}
	var found evidence
	for _, it := range in.items {
		if unheld(it) && it.claimsDone() && !it.delegated {
			found.add(it.record.ID+" was finished without being taken, so the branch may have no work on it", it.record.Path)
		}
	}
	return found.finding(selection.Unclaimed, "", "If the work does not do that item too, reopen it."), nil
}
