package importer

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/briefing"
	"pullwork/cmd/internal/work/edit"
	"pullwork/markdown"
	"pullwork/selection"
)

// A drafter puts tasks in the terms of the board.
type drafter struct {
	*importing
	// pending are the files that will change when the import is merged, sorted.
	pending []string
	// stale and takes remember answers: for an entry of a scope, and for a key and its value.
	stale map[string]bool
	takes map[[2]string]bool
}

// pendingFiles returns the plan's own file, and those that differ here from the
// target: a plan is often written with its specs, on a branch or uncommitted.
func (im *importing) pendingFiles(ctx context.Context) ([]string, error) {
	if im.target.SHA == "" || !slices.ContainsFunc(im.fresh, func(task newTask) bool { return len(task.Scope) > 0 }) {
		return nil, nil
	}
	files, err := im.ws.Repo.Dirty(ctx, im.ws.Repo.Root)
	if err != nil {
		return nil, err
	}
	// A branch that is unborn, or shares no history with the target, adds none.
	if _, head, err := im.ws.Repo.Head(ctx); err == nil && head != im.target.SHA {
		if fork, err := im.ws.Repo.MergeBase(ctx, head, im.target.SHA); err == nil && fork != "" {
			ahead, err := im.ws.History.Changed(ctx, fork, head)
			if err != nil {
				return nil, err
			}
			files = append(files, ahead...)
		}
	}
	if im.origin.path != "" {
		files = append(files, im.origin.path)
	}
	slices.Sort(files)
	return files, nil
}

// fields are the keys of one page.
type fields struct {
	changes []markdown.Change
	// parked has the reasons that the board has no other way to state.
	parked []string
}

func (f *fields) set(key string, values ...string) {
	if joined := strings.Join(values, ""); joined != "" {
		f.changes = append(f.changes, markdown.Change{Key: key, Values: values})
	}
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func (d *drafter) draft(task newTask) markdown.Draft {
	f := &fields{}
	f.set("ref", task.ref)
	d.status(f, task)
	f.set("priority", number(task.Priority))
	f.set("order", number(task.Order))
	d.links(f, task)
	f.set("labels", oneLines(task.Labels)...)
	f.set("milestone", plan.OneLine(task.Milestone))
	if assignees := oneLines(task.Assignees); len(assignees) > 1 && !d.boardTakes("assignee", "a, b") {
		d.plan.Skip(task.Line, "this board allows only one assignee for an item, so %s has only %s", task.ID, assignees[0])
		f.set("assignee", assignees[0])
	} else {
		f.set("assignee", assignees...)
	}
	f.set("blocked", strings.Join(f.parked, "; "))
	if _, ofIssues := d.ws.Board.(board.Fetched); ofIssues {
		f.set(board.CopiedFromStranger, task.Stranger)
	}
	d.scope(f, task)
	f.set("verify", task.Verify...)
	if d.target.SHA != "" {
		f.changes = append(f.changes, edit.Stamp(d.target, d.ws.Now())...)
	}
	return markdown.Draft{ID: d.ids[task.ID], Title: task.Title, Body: d.body(task), Criteria: task.Criteria, Fields: f.changes, At: d.ws.Now()}
}

func oneLines(texts []string) []string {
	var lines []string
	for _, text := range texts {
		if line := plan.OneLine(text); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (d *drafter) boardTakes(key, value string) bool {
	question := [2]string{key, value}
	if _, asked := d.takes[question]; !asked {
		d.takes[question] = d.batch.Takes(key, value)
	}
	return d.takes[question]
}

// status never lets a board's lack of a word make a task ready, or unfinished.
func (d *drafter) status(f *fields, task newTask) {
	switch status := string(task.Status); {
	case task.Status == selection.Todo:
	case d.boardTakes("status", status):
		f.set("status", status)
	case task.Status.Finished():
		d.plan.Skip(task.Line, "this board has no status %s, so %s is done", status, task.ID)
		f.set("status", string(selection.Done))
	default:
		d.plan.Skip(task.Line, "this board has no status %s, so %s is parked", status, task.ID)
		f.parked = append(f.parked, "its status in the plan is "+status)
	}
}

func (d *drafter) links(f *fields, task newTask) {
	if parent, found := d.find(task.Parent); found && task.Parent != "" {
		f.set("parent", parent)
	} else if task.Parent != "" {
		d.plan.Skip(task.Line, "the parent of %s, %s, is not in the plan or on the board", task.ID, plan.Quote(task.Parent))
	}
	var blockers []string
	for _, name := range task.BlockedBy {
		id, found := d.find(name)
		if !found {
			id = d.unknownBlocker(f, task, name)
		}
		if id != "" {
			blockers = append(blockers, id)
		}
	}
	// Stated even when they are empty, so that no sentence of the text is read as them.
	f.changes = append(f.changes, markdown.Change{Key: "blocked_by", Values: blockers}, markdown.Change{Key: "blocks"})
}

// unknownBlocker holds a task back. It returns the ref that the blocker would get
// from a later import, if the board can link to that.
func (d *drafter) unknownBlocker(f *fields, task newTask, name string) string {
	unknown := "unknown blocker: " + task.ID + " waits on " + plan.Quote(name) + ", which is not in the plan or on the board"
	if task.Status.Finished() {
		d.plan.Skip(task.Line, "%s; it is finished, so the link is left out", unknown)
		return ""
	}
	d.plan.Skip(task.Line, "%s, so it is held back", unknown)
	if ref := refOf(d.plan.Prefix, plan.ShortSlug(name)); d.boardTakes("blocked_by", ref) {
		return ref
	}
	f.parked = append(f.parked, "it waits on "+plan.Quote(name))
	return ""
}

// scope leaves out of a plan's scope what is about to change, which would make
// the plan stale as soon as it is merged. The work is still expected there.
func (d *drafter) scope(f *fields, task newTask) {
	named := slices.DeleteFunc(slices.Clone(task.Scope), func(entry string) bool { return entry == d.origin.path })
	steady := slices.DeleteFunc(slices.Clone(named), func(entry string) bool {
		if _, asked := d.stale[entry]; !asked {
			d.stale[entry] = len(selection.Intersect([]string{entry}, d.pending)) > 0
		}
		return d.stale[entry]
	})
	f.set("planning_scope_refs", steady...)
	if len(steady) < len(named) {
		f.set("expected_files", named...)
	}
}

func (d *drafter) body(task newTask) string {
	var lead []string
	if d.origin.path != "" {
		lead = append(lead, "Imported from `"+d.origin.path+"`, line "+strconv.Itoa(task.Line)+".")
	}
	if len(d.documents) > 0 {
		lead = append(lead, "Before you start, read what the plan rests on: `"+strings.Join(d.documents, "`, `")+"`.")
	}
	return plan.Paragraphs(strings.Join(lead, " "), asText(task.Body), asText(plan.Section(briefing.SharedHeading, d.plan.Shared)))
}

// markup matches what a board would take for its own: its comments, and the
// marks of a merge conflict.
var markup = plan.Pattern(`(?m)<!-- ?(?:pull-work|[A-Z:_]+:(?:BEGIN|END))|^(?:<{7}|>{7})`)

// asText keeps a source's text from steering the page or a terminal.
func asText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, plan.Uncoloured(text))
	if !strings.Contains(text, "<") && !strings.Contains(text, ">>") {
		return text
	}
	return markup().ReplaceAllStringFunc(text, func(found string) string {
		return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(found[:1]) + found[1:]
	})
}
