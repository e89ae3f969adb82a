package kanban

import (
	"context"
	"slices"
	"strings"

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
	Base    Values `json:"base" jsonschema:"the values of the form that the edit started from"`
	Changes Values `json:"changes" jsonschema:"those that were changed since; a text of null was not"`
}

// A RebasedDraft is a draft that starts from the item as it is now.
type RebasedDraft struct {
	// Form is the draft's new base.
	Form *Form `json:"form"`
	// Changes are what is left to save. All other values are the form's.
	Changes Values `json:"changes"`
	// Clashes are the keys, "text" among them, whose change would replace another that was made
	// meanwhile. The form's value has to be shown before they are saved.
	Clashes []string `json:"clashes"`
	// TextMerged is set if the changed text now also has the lines that were changed meanwhile.
	TextMerged bool `json:"text_merged"`
}

// RebaseDraft joins a draft with what has happened to its item since it began. It writes nothing.
func RebaseDraft(ctx context.Context, ws *workspace.Workspace, draft Draft) (*RebasedDraft, error) {
	v, i, err := backlog.ReadItem(ctx, ws, draft.Item)
	if err != nil {
		return nil, err
	}
	form, err := readForm(v, i)
	if err != nil {
		return nil, err
	}
	return draft.rebase(ctx, landing.Worktree(ws.Repo.Root), form), nil
}

func (d Draft) rebase(ctx context.Context, git landing.Worktree, form *Form) *RebasedDraft {
	r := &RebasedDraft{Form: form, Changes: Values{Fields: []edit.Field{}}, Clashes: []string{}}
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
		merged := git.MergeLines(ctx, []byte(base), []byte(mine), []byte(theirs))
		takesBack := mine == base // of a save that has arrived, which a merge would keep
		if merged == nil || takesBack {
			r.Changes.Text = d.Changes.Text
			r.Clashes = append(r.Clashes, textKey)
		} else if string(merged) != theirs {
			r.Changes.Text = new(string(merged))
			r.TextMerged = true
		}
	}
	return r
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
