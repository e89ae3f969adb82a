package kanban

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
)

// Values are what a form's controls hold.
type Values struct {
	// Fields are spelled as [edit.Set] takes them.
	Fields []edit.Field `json:"fields"`
	// Text is nil if it cannot be changed.
	Text *string `json:"text"`
}

// A Form is an item as an edit starts from it: the copy that the caller's edit would write.
type Form struct {
	Values
	// ETag is that of the very bytes that the form shows.
	ETag string `json:"etag"`
	// Priorities are those that can be chosen, the highest first.
	Priorities []int `json:"priorities"`
	// Worktree is set if the copy is in another worktree, since the caller holds the item there.
	Worktree string `json:"worktree,omitempty"`
	// Differs is set if that copy has other values than the page that the card shows.
	Differs bool `json:"differs,omitempty"`
}

// OpenForm returns an item's form.
func OpenForm(ctx context.Context, ws *workspace.Workspace, name string) (*Form, error) {
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	return readForm(v, i)
}

// formOf is nil for an item that has no readable working copy.
func formOf(v *backlog.View, i int) *Form {
	form, _ := readForm(v, i) // OpenForm says why
	return form
}

func readForm(v *backlog.View, i int) (*Form, error) {
	if page := v.Page(i); page.Problem != nil {
		return nil, api.PageFailure(page.Path, page.Problem)
	}
	now, elsewhere, err := v.CopyToChange(i)
	if err != nil {
		return nil, err
	}
	if problem := now.Page.Problem; problem != nil {
		failure := api.PageFailure(now.Page.Path, problem)
		if elsewhere == "" {
			return nil, failure
		}
		return nil, api.Fail(api.Refused, api.ReasonOtherWorktree, "you hold "+v.ID(i)+" in "+elsewhere+", where "+failure.Error(), "correct the page there")
	}
	form := newForm(v.WS, &now.Page.Item, now.Body)
	form.ETag = now.Revision
	form.Worktree = elsewhere
	if elsewhere != "" {
		shown := newForm(v.WS, &v.Page(i).Item, new(markdown.Prose(v.Content(i))))
		form.Differs = !slices.Equal(form.Fields, shown.Fields) || markdown.Prose(now.Text) != *shown.Text
	}
	return form, nil
}

func newForm(ws *workspace.Workspace, item *markdown.Item, text *string) *Form {
	form := &Form{Priorities: edit.Priorities(ws.Board)}
	if !slices.Contains(form.Priorities, item.Priority) {
		form.Priorities = append(form.Priorities, item.Priority) // it may stay as it is
		slices.Sort(form.Priorities)
	}
	form.Text = text
	form.Fields = []edit.Field{
		{Key: "title", Value: item.Title}, {Key: "priority", Value: strconv.Itoa(item.Priority)},
		{Key: "blocked_by", Value: list(item.BlockedBy)}, {Key: "labels", Value: list(item.Labels)},
		{Key: "assignee", Value: list(item.Assignees)}, {Key: "milestone", Value: item.Milestone},
		{Key: "planning_scope_refs", Value: list(item.Scope)},
	}
	return form
}

// list quotes its members if the commas between them would otherwise be in doubt.
func list(values []string) string {
	if !slices.ContainsFunc(values, func(value string) bool { return strings.ContainsAny(value, `,"`) }) {
		return strings.Join(values, ", ")
	}
	quoted := make([]string, len(values))
	for at, value := range values {
		quoted[at] = strconv.Quote(value)
	}
	return strings.Join(quoted, ", ")
}
