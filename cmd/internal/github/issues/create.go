package issues

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pullwork/cmd/internal/flowagents"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/markdown"
	"pullwork/selection"
)

const (
	// halfMade parks a new issue until it is complete.
	halfMade = "the `new` that opened it is not finished: repeat that"
	// draftKey is the key under which it has its draft's digest until then.
	draftKey = "unfinished_new"
)

// A creation is one call of [Board.Create].
type creation struct {
	board *Board
	draft board.Draft
	// parked is the issue's form until its last request, and body what it is opened with.
	parked form
	body   string
	// digest is that of the title and the text. A repeat may correct anything else.
	digest string
	// unconfirmed has the issue while the last request is under way. Nothing on GitHub tells
	// a creation that stops then from one that has ended.
	unconfirmed github.Bookmark
}

// Create implements [board.Board]. GitHub cannot open a linked issue in one request, so the issue
// is parked until it has its links and its lease, and a repeat finds it by a digest of the draft.
func (b *Board) Create(ctx context.Context, draft board.Draft) (string, error) {
	c, err := b.beginCreation(draft)
	if err != nil {
		return "", err
	}
	defer b.tracker.TakeTurn(ctx, newTurn)()
	path, err := c.run(ctx)
	if err == nil || ctx.Err() != nil {
		return path, err
	}
	failure := *api.AsError(err)
	if path != "" {
		failure.Hint = api.Advise("%s; then repeat the command, which finishes %s, or close that issue", failure.Hint, api.Text(path))
	} else if failure.Kind != api.Invalid {
		failure.Hint = api.Advise("%s; you can safely repeat the command, and it opens no second issue", failure.Hint)
	}
	return "", errors.Join(&failure, err)
}

func (b *Board) beginCreation(draft board.Draft) (*creation, error) {
	if b.options.Offline() {
		return nil, offline("cannot be added to from here")
	}
	if draft.ID != "" {
		return nil, api.Fail(api.Invalid, api.ReasonNotSupported, "GitHub numbers its issues itself", "leave out %s", api.Flag("id"))
	}
	wanted, body, err := b.compose(draft.Draft)
	if err != nil {
		return nil, err
	}
	if err := b.checkNewLabels(&github.Issue{}, form{}, wanted, draft.Fields); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", wanted.item.Title, flowagents.Prose(body)))
	c := &creation{board: b, draft: draft, digest: fmt.Sprintf("%x", sum[:8])}
	c.unconfirmed = b.tracker.Bookmark(c.digest)
	parked := draft.Draft
	parked.Fields = slices.Concat(parked.Fields, []markdown.Change{
		{Key: "blocked", Values: []string{halfMade}},
		{Key: draftKey, Values: []string{"draft-" + c.digest}},
		remainderOf(wanted, draft.Draft).change(),
	})
	c.parked, c.body, err = b.compose(parked)
	return c, err
}

// run returns the issue's path once there is one, also with an error.
func (c *creation) run(ctx context.Context) (string, error) {
	b := c.board
	// What cannot be done is refused before there is an issue to leave behind.
	if _, err := b.change(ctx, &github.Issue{Title: c.parked.item.Title, Body: c.body}, c.parked); err != nil {
		return "", err
	}
	if err := b.store.fetch(ctx); err != nil {
		return "", err
	}
	newest, err := b.tracker.NewestIssues(ctx)
	if err != nil {
		return "", Failure(err)
	}
	known := slices.AppendSeq(newest, maps.Values(b.store.snapshot.Issues))
	issue, err := c.findEarlier(ctx, known)
	if err != nil {
		return "", err
	}
	if issue == nil {
		issue, err = b.open(ctx, c.parked.item.Title, c.body, known)
		if err != nil {
			return "", editFailure(err)
		}
		b.store.remember(ctx, issue)
	}
	return b.store.path(issue.Number), c.finish(ctx, issue)
}

// findEarlier returns the open issue that an earlier try has left, or nil.
func (c *creation) findEarlier(ctx context.Context, known []*github.Issue) (*github.Issue, error) {
	b := c.board
	unconfirmed := c.unconfirmed.Number()
	candidates := map[int]bool{}
	for _, issue := range known {
		if issue.Number == unconfirmed || c.isHalfMade(issue) {
			candidates[issue.Number] = true
		}
	}
	for _, number := range slices.Sorted(maps.Keys(candidates)) {
		issue, err := b.store.read(ctx, b.store.path(number))
		switch {
		case errors.Is(err, board.ErrNoItem):
		case err != nil:
			return nil, err
		case issue.Closed:
		case issue.Doubt() != nil && issue.Doubt().Unchecked:
			return nil, uncheckedFailure(b.store.path(number), issue.Doubt())
		case issue.Insider && (number == unconfirmed || c.isHalfMade(issue)):
			return issue, nil
		}
	}
	return nil, nil
}

func (c *creation) isHalfMade(issue *github.Issue) bool {
	if issue.Closed || !strings.Contains(issue.Body, c.digest) {
		return false
	}
	meta, _ := flowagents.ReadMetadata(issue.Body, c.board.Dir()) // without it the issue is no candidate
	return slices.Equal(meta.Fields[draftKey], c.parked.fields[draftKey]) && slices.Contains(meta.Fields["blocked"], halfMade)
}

func (c *creation) finish(ctx context.Context, issue *github.Issue) error {
	b := c.board
	var change requests
	err := c.endEarlierClaim(ctx, issue)
	if err == nil && c.isHalfMade(issue) {
		c.parked.item.Title = plain.Line(issue.Title) // a person may have changed it
		change, err = b.change(ctx, issue, c.parked)
	}
	if err != nil {
		return err
	}
	path := b.store.path(issue.Number)
	release := func() {}
	if c.draft.Reserve != nil {
		id := strconv.Itoa(issue.Number)
		release, err = c.draft.Reserve(gitstore.Key{Path: path, ID: id, Item: id})
		if err != nil {
			return err
		}
	}
	err = change.send(ctx)
	if err == nil {
		err = c.unpark(ctx, path)
	}
	if err != nil {
		release()
		return err
	}
	if _, err := b.store.read(ctx, path); err != nil {
		b.Expire(ctx) // the issue is complete, and the next fetch shows it
	}
	c.unconfirmed.Clear()
	return nil
}

// endEarlierClaim ends the claim that the claimant's earlier try has left from another clone.
func (c *creation) endEarlierClaim(ctx context.Context, issue *github.Issue) error {
	m := c.board.mirror
	rival := m.marksOn(ctx, issue).rival()
	if rival == nil || rival.Claim.Lease == nil || !c.isHalfMade(issue) {
		return nil
	}
	if rival.Claim.Lease.Actor != c.draft.Claimant {
		return nil
	}
	if err := m.unmark(ctx, issue, rival); err != nil {
		return Failure(err)
	}
	rival.Claim.End(m.now(), nil, "")
	return Failure(m.tracker.EditComment(ctx, rival.ID, rival.Claim.Comment()))
}

// unpark completes the issue, in one write.
func (c *creation) unpark(ctx context.Context, path string) error {
	b := c.board
	issue, err := b.store.read(ctx, path)
	if err != nil || !c.isHalfMade(issue) {
		return err
	}
	blocked := markdown.Change{Key: "blocked"}
	if why := valueOf(c.draft.Draft, "blocked"); why != "" {
		blocked.Values = []string{why}
	}
	wanted, err := b.formOf(ctx, issue, blocked, markdown.Change{Key: draftKey}, markdown.Change{Key: remainderKey})
	if err != nil {
		return err
	}
	change, err := b.change(ctx, issue, wanted)
	if err != nil {
		return err
	}
	c.unconfirmed.Set(issue.Number)
	return change.send(ctx)
}

// compose returns the form of a new issue, and the body to open it with.
func (b *Board) compose(draft markdown.Draft) (form, string, error) {
	wanted, text, err := b.readDraft(draft)
	if err != nil {
		return form{}, "", err
	}
	if implied := b.impliedByLabels(&github.Issue{}, wanted, draft.Fields); len(implied) > 0 {
		wasReady := wanted.status() == selection.Todo
		draft.Fields = slices.Concat(draft.Fields, implied)
		wanted, _, err = b.readDraft(draft)
		if wasReady && wanted.status() != selection.Todo {
			// It is ready once it loses the label that holds it back.
			wanted.item.Labels = append(wanted.item.Labels, without(b.words.ready[:1], wanted.item.Labels)...)
		}
	}
	if err != nil {
		return form{}, "", err
	}
	meta := metadataOf(wanted, nil)
	delete(meta.Fields, "parent")
	body, _ := flowagents.WriteMetadata("", text, b.Dir(), meta) // only old metadata can fail
	return wanted, body, fits("the body", body)
}

func (b *Board) readDraft(draft markdown.Draft) (wanted form, text string, err error) {
	if err := b.refuseChanges(draft.Fields); err != nil {
		return form{}, "", err
	}
	_, page, err := b.options.Dialect.NewPage(draft, nil, func(string) bool { return false })
	if err != nil {
		return form{}, "", api.Fail(api.Invalid, api.ReasonBadValue, err.Error(), "")
	}
	wanted, err = b.readForm("the new issue", page)
	if err != nil {
		return form{}, "", err
	}
	if err := checkTitle(wanted.item.Title); err != nil {
		return form{}, "", err
	}
	text = strings.TrimSpace(markdown.Body(page))
	return wanted, text, checkText(text)
}

// change plans the way from an issue that is being made to its draft's form. What
// its text says that it waits for is no part of that form, and stays.
func (b *Board) change(ctx context.Context, issue *github.Issue, wanted form) (requests, error) {
	was, err := b.formOf(ctx, issue)
	if err != nil {
		return nil, err
	}
	wanted.item.BlockedBy = slices.Clone(wanted.item.BlockedBy)
	for _, ref := range issue.Mentioned {
		wanted.item.BlockedBy = append(wanted.item.BlockedBy, name(ref))
	}
	return b.plan(ctx, issue, was, wanted)
}
