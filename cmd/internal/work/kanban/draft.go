package kanban

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
)

// textKey names the text among the keys of the fields.
const textKey = "text"

// A Draft is an edit that has not been saved.
type Draft struct {
	Item    string `json:"item" jsonschema:"an id, a path or a ref"`
	ID      string `json:"id,omitempty" jsonschema:"the id by which to follow the page if it has been renamed"`
	Base    Values `json:"base" jsonschema:"the values of the form that the edit started from"`
	Changes Values `json:"changes" jsonschema:"those that were changed since; a text of null was not"`
}

// A RebasedDraft is a draft that starts from the item as it is now.
type RebasedDraft struct {
	// Path is where the item is now.
	Path string `json:"path"`
	// Form is the draft's new base.
	Form *Form `json:"form"`
	// Changes are what is left to save. All other values are the form's.
	Changes Values `json:"changes"`
	// Clashes are the keys, "text" among them, whose change would replace another that was made
	// meanwhile. The form's value has to be shown before they are saved.
	Clashes []string `json:"clashes"`
	// TheirLines are the lines of the form's text that clash. All else that was changed meanwhile is in Changes.
	TheirLines []string `json:"their_lines"`
	// TextMerged is set if the changed text now also has the lines that were changed meanwhile.
	TextMerged bool `json:"text_merged"`
}

// RebaseDraft joins a draft with what has happened to its item since it began. It writes nothing.
func RebaseDraft(ctx context.Context, ws *workspace.Workspace, draft Draft) (*RebasedDraft, error) {
	v, i, err := backlog.ReadItem(ctx, ws, draft.Item)
	moved := err != nil && api.AsError(err).Kind == api.NotFound && draft.ID != ""
	if moved {
		v, i, err = backlog.ReadItem(ctx, ws, draft.ID)
	}
	if err != nil {
		return nil, err
	}
	form, err := readForm(v, i)
	if err != nil {
		return nil, err
	}
	path := v.Page(i).Path
	if title := form.field("title"); moved && !draft.hasTitle(title) {
		return nil, api.Fail(api.Refused, api.ReasonConflict, draft.Item+" is gone, and "+draft.ID+" is now “"+title+"” in "+path,
			"nothing was saved, since that may be another task. Copy what you typed, and cancel this edit")
	}
	rebased := draft.rebase(ctx, landing.Worktree(ws.Repo.Root), form)
	rebased.Path = path
	return rebased, nil
}

// hasTitle tells a renamed page from another that was given its id. The text cannot, since a template may write it.
func (d Draft) hasTitle(title string) bool {
	return title == d.Base.field("title") || title == strings.TrimSpace(d.Changes.field("title"))
}

func (d Draft) rebase(ctx context.Context, git landing.Worktree, form *Form) *RebasedDraft {
	r := &RebasedDraft{Form: form, Changes: Values{Fields: []edit.Field{}}, Clashes: []string{}, TheirLines: []string{}}
	for _, mine := range d.Changes.Fields {
		theirs := form.field(mine.Key)
		if strings.TrimSpace(mine.Value) == theirs {
			continue
		}
		r.Changes.Fields = append(r.Changes.Fields, mine)
		if theirs != d.Base.field(mine.Key) {
			r.Clashes = append(r.Clashes, mine.Key)
		}
	}
	if d.Changes.Text == nil {
		return r
	}
	base := wholeLines(d.Base.Text)
	mine := wholeLines(d.Changes.Text)
	theirs := wholeLines(form.Text)
	switch {
	case form.Text == nil || theirs == base:
		r.Changes.Text = d.Changes.Text // if the text is now withheld, its save says so
	case strings.Trim(mine, "\n") == strings.Trim(theirs, "\n"):
		// An earlier save has arrived.
	default:
		r.mergeText(ctx, git, base, d.Changes.Text, theirs)
	}
	return r
}

func (r *RebasedDraft) mergeText(ctx context.Context, git landing.Worktree, base string, typed *string, theirs string) {
	mine := wholeLines(typed)
	merged, clashes := git.MergeOver(ctx, []byte(base), []byte(mine), []byte(theirs))
	takesBack := mine == base // of a save that has arrived, which a merge would keep
	if merged == nil || takesBack {
		merged = []byte(mine)
		clashes = []landing.Overlap{{Theirs: linesLacking(theirs, mine)}}
	}
	if string(merged) == theirs {
		return
	}
	r.Changes.Text = typed
	if string(merged) != mine {
		r.Changes.Text = new(string(merged))
		r.TextMerged = true
	}
	if len(clashes) > 0 {
		r.Clashes = append(r.Clashes, textKey)
	}
	for _, clash := range clashes {
		for _, line := range clash.Theirs {
			r.TheirLines = append(r.TheirLines, strings.TrimSuffix(line, "\n"))
		}
	}
}

// linesLacking returns the lines of text that other lacks.
func linesLacking(text, other string) []string {
	has := slices.Collect(strings.Lines(other))
	return slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return slices.Contains(has, line) })
}

func (v Values) field(key string) string {
	at := slices.IndexFunc(v.Fields, func(field edit.Field) bool { return field.Key == key })
	if at < 0 {
		return ""
	}
	return v.Fields[at].Value
}

// wholeLines ends a text's last line, which a board may do or not.
func wholeLines(text *string) string {
	if text == nil || *text == "" {
		return ""
	}
	return strings.TrimSuffix(*text, "\n") + "\n"
}
