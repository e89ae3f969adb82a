// Package issues is the board whose items are a repository's GitHub issues.
//
// An issue is shown as a page. Its title, labels, milestone, links and metadata
// comment make the front matter, so the markdown package reads and edits it like
// any other, and what an edit changed is then sent to GitHub.
//
// The lock on an item is the lease, as on every board. The issue only mirrors it,
// in the form that flow-agents reads: a comment, a label and an assignee. Between
// holders that share no leases, the comment that reached GitHub first wins, unless
// flow-agents wrote another.
package issues

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// oneCommand is how long a listing serves the command that asked for it.
const oneCommand = 10 * time.Second

// Options are what a board needs from its workspace.
type Options struct {
	Config *config.Config
	// Dialect is the native one, with the config's status words.
	Dialect *markdown.Dialect
	Now     func() time.Time
	Offline func() bool
	// Lock names the store of this clone's leases.
	Lock func(context.Context) string
	// LockBatches waits until no other process of the clone has a batch open.
	LockBatches func(context.Context) (unlock func(), err error)
}

// A Board is the issues of one repository.
type Board struct {
	options Options
	tracker *github.Tracker
	words   words

	// snapshot is nil until it has been asked for, at listedAt.
	snapshot *github.Snapshot
	listedAt time.Time
	// live has the issues that this board has read from GitHub, with their comments.
	live map[int]*github.Issue
	// gotAt is when Get last read an issue in full.
	gotAt    map[int]time.Time
	lock     string
	bypassed bool
}

// New returns the board of client's repository. It makes no request.
func New(client *github.Client, o Options) *Board {
	return &Board{
		options: o, tracker: &github.Tracker{Client: client, Project: o.Config.GitHub.Project},
		words: words{o.Dialect, o.Config.GitHub.ReadyMarks(), o.Config.Board.Statuses}, live: map[int]*github.Issue{}, gotAt: map[int]time.Time{},
	}
}

// Name implements [board.Terms].
func (b *Board) Name() string { return board.GitHub }

// Dir implements [board.Terms].
func (b *Board) Dir() string { return b.tracker.Repo.String() }

// Fingerprint implements [board.Terms].
func (b *Board) Fingerprint() string {
	return fmt.Sprint(b.options.Config.GitHub, b.options.Dialect.Fingerprint())
}

// Key implements [board.Terms]. Every way to write an issue gives its number.
func (b *Board) Key(id string) string {
	if number, ok := b.number(id); ok {
		return strconv.Itoa(number)
	}
	return strings.ToLower(id)
}

func (b *Board) number(name string) (int, bool) {
	ref, ok := github.ParseRef(name, b.tracker.Repo)
	return ref.Number, ok && ref.Local()
}

// path is also the issue's ref.
func (b *Board) path(number int) string { return b.Dir() + "#" + strconv.Itoa(number) }

// Status implements [board.Terms].
func (b *Board) Status(word string) (string, bool) { return b.options.Dialect.Status(word) }

// Priority implements [board.Terms].
func (b *Board) Priority(word string) (int, bool) { return b.options.Dialect.Priority(word) }

// HasStatus implements [board.Terms]. A Project that lacks a status refuses the edit.
func (b *Board) HasStatus(selection.Status) bool { return true }

// IsPage implements [board.Terms].
func (b *Board) IsPage(string) bool { return false }

// Copies implements [board.Board].
func (b *Board) Copies(context.Context) board.Copies { return nil }

// Bypass implements [board.Fetched].
func (b *Board) Bypass() { b.bypassed = true }

// Expire implements [board.Fetched].
func (b *Board) Expire(ctx context.Context) {
	b.tracker.Expire(ctx)
	b.listedAt = time.Time{}
}

// FetchedAt implements [board.Fetched].
func (b *Board) FetchedAt() time.Time {
	if b.snapshot == nil {
		return time.Time{}
	}
	return b.snapshot.FetchedAt
}

// Revision implements [board.Fetched].
func (b *Board) Revision(path string) string {
	if number, _ := b.number(path); b.snapshot != nil && b.snapshot.Issues[number] != nil {
		return revision(b.snapshot.Issues[number])
	}
	return ""
}

// URL implements [board.Fetched].
func (b *Board) URL(path string) string {
	if number, _ := b.number(path); b.snapshot != nil && b.snapshot.Issues[number] != nil {
		return b.snapshot.Issues[number].URL
	}
	return ""
}

func (b *Board) fetch(ctx context.Context) (err error) {
	now := b.options.Now()
	if b.snapshot != nil && now.Sub(b.listedAt) < oneCommand {
		return nil
	}
	b.listedAt = now
	if b.options.Offline() {
		b.snapshot = b.tracker.Cached()
		if b.snapshot == nil {
			return offline("have never been fetched here")
		}
		return nil
	}
	b.snapshot, err = b.tracker.Snapshot(ctx, b.options.Config.FetchTTL)
	if err != nil && b.dropProject() {
		return b.fetch(ctx)
	}
	if err == nil {
		for number, issue := range b.live {
			if b.snapshot.Issues[number] == nil {
				b.remember(ctx, issue) // it was read before there was a copy, and closed long ago
			}
		}
	}
	return Failure(err)
}

// dropProject reports whether a bypass now lets the plain issues stand in for the Project.
func (b *Board) dropProject() bool {
	if !b.bypassed || b.tracker.Project == 0 {
		return false
	}
	b.tracker.Project = 0
	b.snapshot = nil
	return true
}

func offline(what string) error {
	return api.Fail(api.Unverified, api.ReasonBoardUnreadable, "the issues are on GitHub, and "+what, "leave out %s", api.Flag("offline"))
}

// Failure words an error from GitHub. It is nil for nil.
func Failure(err error) error {
	e, ok := errors.AsType[*github.Error](err)
	if !ok {
		return err
	}
	failure := api.Fail(api.Unverified, api.ReasonBoardUnreadable, e.Message, e.Hint)
	failure.Passing = e.Passing
	return failure
}

// editFailure is [Failure] for a request that holds the caller's own values.
func editFailure(err error) error {
	if e, ok := errors.AsType[*github.Error](err); ok && e.Invalid() {
		return api.Fail(api.Invalid, api.ReasonBadValue, e.Message, "correct what GitHub names; if it names nothing, try again later")
	}
	return Failure(err)
}

// List implements [board.Board]: the open issues, and those that closed lately.
func (b *Board) List(ctx context.Context, _ gitstore.Target) (*pages.Board, error) {
	if err := b.fetch(ctx); err != nil {
		return nil, err
	}
	listing := &pages.Board{Ignored: true, Pages: make([]pages.Page, 0, len(b.snapshot.Issues))}
	numbers := make([]string, 0, len(b.snapshot.Issues))
	for number := range b.snapshot.Issues {
		numbers = append(numbers, strconv.Itoa(number))
	}
	slices.Sort(numbers)
	parents := b.snapshot.ChildrenElsewhere()
	for _, id := range numbers {
		number, _ := strconv.Atoi(id)
		page, err := b.page(ctx, b.snapshot.Issues[number], parents[number])
		if err != nil {
			return nil, err
		}
		listing.Pages = append(listing.Pages, page)
	}
	return listing, nil
}

// Marks implements [board.Board]. They are the items' revisions.
func (b *Board) Marks(ctx context.Context, _ *pages.Board, _ gitstore.Target) (map[string]string, error) {
	if err := b.fetch(ctx); err != nil {
		return nil, err
	}
	marks := map[string]string{}
	for number, issue := range b.snapshot.Issues {
		marks[b.path(number)] = revision(issue)
	}
	return marks, nil
}

// Text implements [board.Board]. It asks GitHub only for an issue that has comments to show.
func (b *Board) Text(ctx context.Context, _ *pages.Board, _ gitstore.Target, page *pages.Page) ([]byte, error) {
	if err := b.fetch(ctx); err != nil {
		return nil, err
	}
	number, _ := b.number(page.Path)
	issue := b.snapshot.Issues[number]
	if issue == nil || issue.CommentCount > len(issue.Claims) {
		var err error
		issue, err = b.recent(ctx, page.Path)
		if err != nil {
			return nil, err
		}
	}
	return b.text(ctx, issue), nil
}

// Get implements [board.Board].
func (b *Board) Get(ctx context.Context, path string) (*board.Item, error) {
	var earlier *github.Issue
	if number, _ := b.number(path); b.options.Now().Sub(b.gotAt[number]) < oneCommand {
		earlier = b.live[number]
	}
	issue, err := b.readAgain(ctx, path, earlier)
	if err != nil {
		return nil, err
	}
	if earlier == nil {
		b.gotAt[issue.Number] = b.options.Now()
	}
	page, err := b.page(ctx, issue, b.snapshot != nil && b.snapshot.ChildrenElsewhere()[issue.Number])
	if err != nil {
		return nil, err
	}
	return &board.Item{Page: page, Text: b.text(ctx, issue), Revision: revision(issue)}, nil
}

// recent is read, unless this board has read the issue already.
func (b *Board) recent(ctx context.Context, path string) (*github.Issue, error) {
	if number, _ := b.number(path); b.live[number] != nil {
		return b.live[number], nil
	}
	return b.read(ctx, path)
}

// read asks GitHub for an issue, and tells the clone's copy.
func (b *Board) read(ctx context.Context, path string) (*github.Issue, error) {
	return b.readAgain(ctx, path, nil)
}

// readAgain is read in one request, if the issue is still as it was a moment earlier.
func (b *Board) readAgain(ctx context.Context, path string, earlier *github.Issue) (*github.Issue, error) {
	number, ok := b.number(path)
	if !ok {
		return nil, board.ErrNoItem
	}
	if b.options.Offline() {
		if err := b.fetch(ctx); err != nil {
			return nil, err
		} else if b.snapshot.Issues[number] == nil {
			return nil, board.ErrNoItem
		}
		return b.snapshot.Issues[number], nil
	}
	issue, err := b.tracker.IssueAgain(ctx, number, earlier)
	if err != nil && b.dropProject() {
		return b.read(ctx, path)
	}
	if github.Gone(err) {
		// A repository that is hidden from the token answers the same, and then the list fails.
		delete(b.live, number)
		b.tracker.Forget(ctx, number)
		b.Expire(ctx)
		if b.fetch(ctx) == nil {
			return nil, board.ErrNoItem
		}
	}
	if err != nil {
		return nil, Failure(err)
	}
	b.remember(ctx, issue)
	return issue, nil
}

func (b *Board) remember(ctx context.Context, issue *github.Issue) {
	b.live[issue.Number] = issue
	if latest := b.tracker.Remember(ctx, issue); latest != nil {
		b.snapshot = latest
	} else if b.snapshot != nil {
		b.snapshot.Issues[issue.Number] = issue // the copy cannot be stored
	}
}
