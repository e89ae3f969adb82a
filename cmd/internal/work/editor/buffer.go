package editor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
	"pullwork/selection"
)

// ErrNotPage means that a file is on no board.
var ErrNotPage = errors.New("not a page of a board")

// OpenPage opens a Workspace in the worktree that holds file, an absolute path that
// need not exist yet, and returns the page's path there. In any worktree of o's
// repository the caller is who it is at o.Dir: looking at an agent's copy of a
// page does not make anybody that agent.
func OpenPage(ctx context.Context, o workspace.Options, file string) (ws *workspace.Workspace, path string, err error) {
	if !board.IsMarkdown(file) {
		return nil, "", ErrNotPage
	}
	there := o
	there.Dir = filepath.Dir(file)
	for !board.Exists(there.Dir, ".") && there.Dir != filepath.Dir(there.Dir) {
		there.Dir = filepath.Dir(there.Dir)
	}
	ws, err = workspace.Open(there)
	if errors.Is(err, gitstore.ErrNotRepository) {
		return nil, "", ErrNotPage
	} else if err != nil {
		return nil, "", err
	}
	ws.Prefix = ""
	path, err = gitstore.Canonical(ws.Repo.Root, file)
	if err != nil || !ws.Board.IsPage(path) {
		ws.History.Close()
		return nil, "", ErrNotPage
	}
	if err := ws.ActAsAt(ctx, o); err != nil {
		ws.Close()
		return nil, "", err
	}
	return ws, path, nil
}

// A Buffer is the board with one page as an editor has it, saved or not. It
// lasts no longer than its Workspace.
type Buffer struct {
	view    *backlog.View
	dialect *markdown.Dialect
	index   int
	text    []byte
	links   []markdown.Link
	// behind is set when the target has a newer version of the page.
	behind bool
}

// NewBuffer reads the board with text in place of the page at path.
func NewBuffer(ctx context.Context, ws *workspace.Workspace, path string, text []byte) (*Buffer, error) {
	files, err := board.FilesOf(ws.Board, "the language server")
	if err != nil {
		return nil, err
	}
	saved, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	b := &Buffer{dialect: files.Dialect(), text: text}
	b.links, _ = b.dialect.Links(path, text) // Parse says what is wrong
	page := pages.Page{Path: path, Source: pages.Here}
	page.Item, err = b.dialect.Parse(path, text)
	if err != nil {
		page.Problem, _ = errors.AsType[*markdown.Problem](err)
	}
	view := saved.Listing
	index, found := saved.IndexOf(path)
	b.index = index
	if found {
		old := view.Pages[b.index]
		page.OnTarget = old.OnTarget
		page.Theirs = old.Theirs
		b.behind = old.Source == pages.Behind || old.Source == pages.Both
		if old.Source == pages.Same || old.Source == pages.Behind {
			page.Theirs = &old
		}
		view.Pages[b.index] = page
	} else {
		view.Pages = slices.Insert(view.Pages, b.index, page)
	}
	if view.Root == "" {
		view.Root = ws.Repo.Root
	}
	b.view, err = backlog.NewView(ctx, ws, saved.Ledger, saved.Target, view)
	return b, err
}

// A Mention is an item that a page names.
type Mention struct {
	Span markdown.Span
	Item api.Item
	// File is the page's absolute path, and empty if only the target has it.
	File string
	// Waiting says what keeps the item from being ready.
	Waiting  string
	Criteria []api.Criterion
}

// Mentions returns the items that are named at a line, counted from 1, and a
// byte column. On the page's own id, title or status, that is its own item.
func (b *Buffer) Mentions(line, column int) []Mention {
	covers := func(s markdown.Span) bool { return s.Line == line && s.Start <= column && column <= s.End }
	var mentions []Mention
	for _, link := range b.links {
		if covers(link.Span) {
			for _, i := range b.resolve(link) {
				mentions = append(mentions, b.mention(i, link.Span))
			}
			return mentions
		}
	}
	for _, key := range []string{"id", "title", "status"} {
		if span, ok := b.dialect.Locate(b.text, key, ""); ok && covers(span) {
			return []Mention{b.mention(b.index, span)}
		}
	}
	return nil
}

func (b *Buffer) resolve(link markdown.Link) []int {
	own := b.view.Page(b.index).Path
	if link.Kind != markdown.FileLink {
		return b.view.Graph.FindLink(link.Target, own)
	}
	if i, ok := b.view.IndexOf(board.LinkedPath(own, link.Target)); ok {
		return []int{i}
	}
	return nil
}

func (b *Buffer) mention(i int, span markdown.Span) Mention {
	m := Mention{Span: span, Item: b.view.Item(i)}
	text := b.text
	if i != b.index {
		text = b.view.Content(i)
	}
	m.Criteria = backlog.CriteriaOf(text)
	if !b.view.Graph.Finished(i) {
		m.Waiting = backlog.Explain(b.view, i)
	}
	if !b.view.Page(i).Missing {
		m.File = filepath.Join(b.view.Listing.Root, filepath.FromSlash(m.Item.Path))
	}
	return m
}

// Completions are what may be typed in a slot.
type Completions struct {
	markdown.Slot
	// Items are the other pages, open ones first, where an id belongs.
	Items []ItemName
}

// An ItemName is enough of an item to choose it by.
type ItemName struct {
	ID, Title string
	Status    selection.Status
}

// Complete says what may be typed at a line, counted from 1, and a byte column.
func (b *Buffer) Complete(line, column int) Completions {
	c := Completions{Slot: b.dialect.Complete(b.text, line, column)}
	if !c.Item {
		return c
	}
	for _, finished := range []bool{false, true} {
		for i := range b.view.Listing.Pages {
			if item := &b.view.Page(i).Item; i != b.index && !item.Archived && b.view.Graph.Finished(i) == finished {
				c.Items = append(c.Items, ItemName{item.ID, item.Title, b.view.Status(i)})
			}
		}
	}
	return c
}

// Abilities are what the caller could do with a page now.
type Abilities struct{ Claim, Release, Finish bool }

// Abilities leaves out what would be refused, or would change nothing.
func (b *Buffer) Abilities() Abilities {
	v := b.view
	page := b.view.Page(b.index)
	record := v.Records[b.index]
	if record != nil && record.Excludes(v.Caller, v.Now) || !board.Exists(v.Listing.Root, page.Path) {
		return Abilities{}
	}
	mine := record != nil && record.HeldBy(v.Caller)
	open := !v.Status(b.index).Finished()
	return Abilities{
		Claim: open && (!mine || !record.Lease.Live(v.Now)), Release: mine,
		Finish: page.Problem == nil && (open || mine && v.Status(b.index) == selection.Done) && v.CheckHeldHere(b.index) == nil,
	}
}

// Saved reports whether the working file has the buffer's text. Editors differ
// in the byte order marks and line ends that they show.
func (b *Buffer) Saved() bool {
	data, err := os.ReadFile(filepath.Join(b.view.Listing.Root, filepath.FromSlash(b.view.Page(b.index).Path)))
	shown := func(data []byte) string {
		return strings.TrimSuffix(strings.ReplaceAll(markdown.DecodeText(data), "\r\n", "\n"), "\n")
	}
	return err == nil && shown(data) == shown(b.text)
}

// Finished returns the buffer's text as Done would leave it, and writes nothing.
func (b *Buffer) Finished() ([]byte, error) {
	if record := b.view.Records[b.index]; record != nil && record.Excludes(b.view.Caller, b.view.Now) {
		return nil, api.HeldByAnother(record, b.view.Now)
	}
	if err := cmp.Or(b.view.CheckHeldHere(b.index), b.view.CheckNoneLeft(b.index), b.view.CheckFinishHere(b.index)); err != nil {
		return nil, err
	}
	return board.SetStatus(selection.Done).Apply(b.dialect, b.view.Page(b.index).Path, b.text)
}
