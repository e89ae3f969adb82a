package issues

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/markdown"
	"pullwork/selection"
)

// A form is what an edit can change of an issue.
type form struct {
	item markdown.Item
	// fields are the keys that are kept in the metadata.
	fields map[string][]string
	// hasPriority is false if the item's is only the default.
	hasPriority bool
	// text is nil if the issue is to keep its own.
	text *string
	// vouches is as in [board.Edit].
	vouches bool
	// closesAgain is set if a stranger's close is to be replaced with one under this token.
	closesAgain bool
}

// status has one word for all that can be started, as an issue has one mark for them.
func (f form) status() selection.Status {
	if status := selection.Status(f.item.Status); !status.Startable() {
		return status
	}
	return selection.Todo
}

// version returns an issue in this form, without its comments.
func (f form) version(issue *github.Issue) board.Version {
	text := prose(issue)
	if f.text != nil {
		text = *f.text
	}
	return board.Version{Item: f.item, Text: []byte("---\n---\n" + text + "\n")}
}

func (b *Board) readForm(path string, page []byte) (form, error) {
	item, err := b.options.Dialect.Parse(pagePath, page)
	if err != nil {
		return form{}, api.PageFailure(path, err)
	}
	f := form{item: item, fields: map[string][]string{}}
	front, _, _ := bytes.Cut(bytes.TrimPrefix(page, []byte("---\n")), []byte("\n---\n"))
	var all map[string]markdown.Words
	if err := yaml.Unmarshal(front, &all); err != nil {
		return form{}, api.PageFailure(path, err)
	}
	f.hasPriority = len(all["priority"]) > 0
	for key, values := range all {
		switch {
		case stored(key):
			f.fields[key] = values
		case key == "id" || key == "ref" || !slices.Contains(markdown.Keys(), key):
			return form{}, api.Fail(api.Invalid, api.ReasonBadValue, "an issue cannot have the key "+key,
				"GitHub gives the id and the ref; write any other key in lower-case letters, digits and _")
		}
	}
	return f, nil
}

// formOf returns an issue's form, after any changes to its keys.
func (b *Board) formOf(ctx context.Context, issue *github.Issue, changes ...markdown.Change) (form, error) {
	path := b.store.path(issue.Number)
	page, err := b.frontMatter(ctx, issue)
	if err != nil {
		return form{}, api.PageFailure(path, &markdown.Problem{Message: err.Error()})
	}
	if len(changes) > 0 {
		page, err = b.options.Dialect.Set(pagePath, page, changes...)
	}
	if err != nil {
		return form{}, api.PageFailure(path, err)
	}
	return b.readForm(path, page)
}

// formsOf returns an issue's form as it is, and as an edit would leave it.
func (b *Board) formsOf(ctx context.Context, issue *github.Issue, edit board.Edit) (was, wanted form, err error) {
	if err := b.refuseChanges(edit.Changes); err != nil {
		return was, wanted, err
	}
	was, err = b.formOf(ctx, issue)
	if err != nil {
		return was, wanted, err
	}
	text, err := b.newText(ctx, issue, edit.Body)
	if err != nil {
		return was, wanted, err
	}
	reworded := b.reworded(issue, text)
	wanted, err = b.formOf(ctx, reworded, edit.Changes...)
	if err != nil {
		return was, wanted, err
	}
	if implied := b.impliedByLabels(issue, wanted, edit.Changes); len(implied) > 0 {
		wanted, err = b.formOf(ctx, reworded, slices.Concat(edit.Changes, implied)...)
	}
	if err != nil {
		return was, wanted, err
	}
	wanted.item.Labels = without(wanted.item.Labels, b.outweighed(wanted, edit.Changes))
	wanted.text = text
	wanted.vouches = edit.Vouches
	answersForClose := (edit.ByPerson || edit.Merged) && slices.ContainsFunc(edit.Changes, setsStatus)
	wanted.closesAgain = answersForClose && issue.ClosedByStranger && wanted.status().Finished()
	if err := refuseFreeingCopy(issue, was, wanted, edit); err != nil {
		return was, wanted, err
	}
	if wanted.item.Title != was.item.Title {
		err = checkTitle(wanted.item.Title)
	}
	if err != nil {
		return was, wanted, err
	}
	if err := b.checkNewLabels(issue, was, wanted, edit.Changes); err != nil {
		return was, wanted, err
	}
	return was, wanted, b.checkRemovedLabels(issue, was, wanted, edit.Changes)
}

// refuseChanges refuses what no issue can be given.
func (b *Board) refuseChanges(changes []markdown.Change) error {
	for _, change := range changes {
		clears := strings.TrimSpace(strings.Join(change.Values, "")) == ""
		switch {
		case b.options.Dialect.IsVerifyKey(change.Key):
			return api.Fail(api.Invalid, api.ReasonNotSupported, "an issue cannot have verify: anybody who can edit it could then run a command on your machine",
				"write a criterion instead, or add the command to `check` in the config")
		case clears && setsStatus(change):
			return api.Fail(api.Invalid, api.ReasonBadValue, "an issue always has a status", "to keep it from being offered, give it status=backlog")
		case clears && strings.EqualFold(change.Key, "title"):
			return api.Fail(api.Invalid, api.ReasonBadValue, "an issue always has a title", "give it another")
		}
	}
	return nil
}

func checkTitle(title string) error {
	if utf8.RuneCountInString(title) > github.LongestTitle {
		return api.Fail(api.Invalid, api.ReasonBadValue, "the title is longer than the "+strconv.Itoa(github.LongestTitle)+" characters that GitHub takes", "shorten it")
	}
	return nil
}

func metadataOf(f form, blockers []string) flowagents.Metadata {
	meta := flowagents.Metadata{
		Plan: flowagents.Plan{BaseRef: f.item.BaseRef, BaseSHA: f.item.BaseSHA, Scope: f.item.Scope}, Blockers: blockers, Fields: map[string][]string{},
	}
	maps.Copy(meta.Fields, f.fields)
	if !f.item.PlannedAt.IsZero() {
		meta.Plan.PlannedAt = f.item.PlannedAt.UTC().Format(time.RFC3339)
	}
	return meta
}
