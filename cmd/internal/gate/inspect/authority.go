package inspect

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/checkfiles"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// mostPageChanges bounds how far back a page's past is read.
const mostPageChanges = 50

// A mandate is what an item's page asks for, with the changes that landed work has made to that page.
type mandate struct {
	task  *backlog.Task
	edits []landedEdit
}

// A landedEdit is a page before and after a landing. Either may be nil.
type landedEdit struct{ before, after *backlog.Task }

// mandates returns those of the items that have a page on the target.
func (in *inspection) mandates(ctx context.Context) (all []mandate, err error) {
	for _, it := range in.items {
		if it.task == nil {
			continue
		}
		m := mandate{task: it.task}
		if !in.central() {
			m.edits, err = in.landedEdits(ctx, it.task)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

func (in *inspection) landedEdits(ctx context.Context, task *backlog.Task) (edits []landedEdit, err error) {
	commits, err := in.git.Changing(ctx, in.v.Target.SHA, task.Path, mostPageChanges)
	if err != nil {
		return nil, err
	}
	page := &selection.Record{Path: task.Path, ID: task.Item.ID}
	for _, c := range commits {
		if len(c.Items) == 0 || len(c.Parents) == 0 {
			continue
		}
		var edit landedEdit
		edit.before, err = backlog.TaskAt(in.v, page, c.Parents[0])
		if err != nil {
			return nil, err
		}
		edit.after, err = backlog.TaskAt(in.v, page, c.SHA)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// allows reports whether the page asks for a change to a protected file. What landed work
// wrote there does not count, or an agent could file the item that gives it leave.
func (m mandate) allows(file string, p checkfiles.Protection) bool {
	asks := func(task *backlog.Task) bool {
		if task == nil {
			return false
		}
		inScope := len(selection.Intersect(checkfiles.Narrow(scopeOf(&task.Item)), []string{file})) > 0
		return inScope || p.NamedIn(wordsOf(task), file)
	}
	return asks(m.task) && !slices.ContainsFunc(m.edits, func(e landedEdit) bool { return asks(e.after) && !asks(e.before) })
}

// wordsOf returns a page's title and text.
func wordsOf(task *backlog.Task) string {
	return task.Item.Title + " " + strings.Join(demandOf(task).Words, " ")
}
