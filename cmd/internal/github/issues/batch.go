package issues

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/github/wire"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

const (
	// importedAs is the key for the ref that a draft had, since an issue's own ref is its number.
	importedAs = "imported_as"
	// unfinished parks each issue of a batch until all have been made and linked.
	unfinished = "its import did not finish; run the import again"
)

// A batch opens many issues. GitHub cannot do that as one change, so they stay parked
// until the last has its links, and a later batch completes what an earlier one left.
type batch struct {
	board  *Board
	unlock func()

	existing, added []pages.Page
	drafts          []markdown.Draft
	named           int
	// opened has the numbers of the issues that are not complete yet, by their drafts' refs.
	opened map[string]int
	origin board.Origin
	// orphans are the issues that an earlier batch may have opened under GitHub Actions, and failed to label.
	orphans []*github.Issue
}

// Begin implements [board.Batcher].
func (b *Board) Begin(ctx context.Context, _ board.Draft, dryRun bool) (_ board.Batch, err error) {
	if b.options.Offline() {
		return nil, offline("cannot be added to from here")
	}
	t := &batch{board: b, unlock: func() {}, opened: map[string]int{}}
	if !dryRun {
		t.unlock, err = b.options.LockBatches(ctx)
		if err != nil {
			return nil, err
		}
	}
	if err := t.findExisting(wire.Patiently(ctx)); err != nil {
		t.Close()
		return nil, Failure(err)
	}
	return t, nil
}

// Reopened implements [board.Fetched].
func (b *Board) Reopened(path string) bool {
	issue := b.store.listed(path)
	return issue != nil && issue.Reopened
}

// findExisting reads the closed issues too, or a task that was done long ago would be opened again.
func (t *batch) findExisting(ctx context.Context) error {
	b := t.board
	b.Expire(ctx)
	if err := b.store.fetch(ctx); err != nil {
		return err
	}
	closed, err := b.tracker.ClosedIssues(ctx)
	if err != nil {
		return err
	}
	all := maps.Clone(b.store.snapshot.Issues)
	for _, issue := range closed {
		all[issue.Number] = issue
	}
	for _, number := range slices.Sorted(maps.Keys(all)) {
		if err := t.take(ctx, all[number]); err != nil {
			return err
		}
	}
	return nil
}

func (t *batch) take(ctx context.Context, issue *github.Issue) error {
	page := t.board.page(ctx, issue, false)
	meta, _ := flowagents.ReadMetadata(issue.Body, t.board.Dir()) // the page has the problem
	ref := strings.Join(meta.Fields[importedAs], "")
	switch doubt := issue.Doubt(); {
	case ref == "":
	case doubt != nil && doubt.Unchecked: // to go on might open the task twice
		return uncheckedFailure(page.Path, doubt)
	case issue.LacksActionsLabel():
		t.orphans = append(t.orphans, issue)
	case !issue.Insider: // a stranger's issue must not stand in for a task
	case slices.Contains(meta.Fields["blocked"], unfinished):
		t.opened[ref] = issue.Number
		return nil
	default:
		page.Item.Ref = ref
	}
	t.existing = append(t.existing, page)
	return nil
}

func (t *batch) Existing() []pages.Page { return t.existing }
func (t *batch) Added() []pages.Page    { return t.added }
func (t *batch) Close()                 { t.unlock() }

// Name returns a stand-in for the number that GitHub will give.
func (t *batch) Name(string, string) (string, error) {
	t.named++
	return "new-" + strconv.Itoa(t.named), nil
}

// Takes refuses a blocker that is no issue, since no later issue could come to be it.
func (t *batch) Takes(key, value string) bool {
	_, isIssue := github.ParseRef(value, t.board.tracker.Repo)
	return key != "blocked_by" || isIssue
}

func (t *batch) Add(draft markdown.Draft) error {
	wanted, _, err := t.board.compose(asIssue(draft, nil, false))
	if err != nil {
		return err
	}
	wanted.item.ID = draft.ID
	t.drafts = append(t.drafts, draft)
	t.added = append(t.added, pages.Page{Path: draft.ID, Item: wanted.item})
	return nil
}

func valueOf(draft markdown.Draft, key string) string {
	var values []string
	for _, change := range draft.Fields {
		if change.Key == key {
			values = change.Values
		}
	}
	return strings.Join(values, ", ")
}

// asIssue puts a draft in an issue's terms. ids has the numbers for the stand-ins.
func asIssue(draft markdown.Draft, ids map[string]string, parked bool) markdown.Draft {
	why := valueOf(draft, "blocked")
	if names := valueOf(draft, "assignee"); names != "" { // they need not be logins
		why = strings.TrimPrefix(why+"; the plan assigns it to "+names, "; ")
	}
	if parked {
		why = unfinished
	}
	var fields []markdown.Change
	for _, change := range draft.Fields {
		switch change.Key {
		case "blocked", "assignee":
			continue
		case "ref":
			change.Key = importedAs
		case "blocked_by", "parent":
			change.Values = slices.Clone(change.Values)
			for at, name := range change.Values {
				change.Values[at] = cmp.Or(ids[name], name)
			}
		}
		fields = append(fields, change)
	}
	if why != "" {
		fields = append(fields, markdown.Change{Key: "blocked", Values: []string{why}})
	}
	draft.ID = ""
	draft.Fields = fields
	return draft
}

// SetOrigin implements [board.SlowBatch].
func (t *batch) SetOrigin(origin board.Origin) { t.origin = origin }

// asParked is [asIssue] for one that is not complete yet.
func (t *batch) asParked(draft markdown.Draft, ids map[string]string) markdown.Draft {
	parked := asIssue(draft, ids, true)
	parked.Fields = append(parked.Fields, remainder{Origin: t.origin}.change())
	return parked
}

func (t *batch) Write(ctx context.Context) error {
	if err := t.vet(wire.Patiently(ctx)); err != nil {
		return err
	}
	defer t.board.tracker.TakeTurn(ctx, importTurn)()
	defer t.board.Expire(context.WithoutCancel(ctx))
	err := editFailure(t.write(wire.Patiently(ctx)))
	if err == nil || ctx.Err() != nil {
		return err
	}
	failure := *api.AsError(err)
	failure.Hint = api.Advise("repeat the import, which goes on where this one stopped; %s", failure.Hint)
	return errors.Join(&failure, err)
}

// vet refuses a status that the Project lacks, before there is an issue to leave behind.
func (t *batch) vet(ctx context.Context) error {
	seen := map[string]bool{}
	for at := range t.added {
		if item := t.added[at].Item; !seen[item.Status] {
			seen[item.Status] = true
			if _, err := t.board.change(ctx, &github.Issue{Title: item.Title}, form{item: item}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *batch) write(ctx context.Context) error {
	b := t.board
	ids := map[string]string{}
	for at, draft := range t.drafts {
		t.tellProgress(opening, at)
		ref := valueOf(draft, "ref")
		if t.opened[ref] == 0 {
			wanted, body, err := b.compose(t.asParked(draft, nil))
			if err != nil {
				return err
			}
			issue, err := b.open(ctx, wanted.item.Title, body, t.orphans)
			if err != nil {
				return err
			}
			t.opened[ref] = issue.Number
		}
		ids[draft.ID] = strconv.Itoa(t.opened[ref])
	}
	for _, now := range []stage{linking, releasing} {
		for at, draft := range t.drafts {
			t.tellProgress(now, at)
			number := t.opened[valueOf(draft, "ref")]
			wanted := asIssue(draft, ids, false)
			if now == linking {
				wanted = t.asParked(draft, ids)
			}
			item, err := t.bring(ctx, number, wanted)
			if err != nil {
				return err
			}
			item.ID = ids[draft.ID]
			t.added[at] = pages.Page{Path: b.store.path(number), Item: item}
		}
	}
	return nil
}

// bring changes whatever of an issue differs from its draft.
func (t *batch) bring(ctx context.Context, number int, draft markdown.Draft) (markdown.Item, error) {
	wanted, _, err := t.board.compose(draft)
	if err != nil {
		return wanted.item, err
	}
	issue, err := t.board.tracker.Issue(ctx, number)
	if err != nil {
		return wanted.item, err
	}
	if issue.Closed || issue.Reopened { // by a person, if the draft says otherwise
		wanted.item.Status = t.board.words.status(issue, t.board.tracker.Project != 0)
	}
	change, err := t.board.change(ctx, issue, wanted)
	if err != nil {
		return wanted.item, err
	}
	return wanted.item, change.send(ctx)
}
