package board

import (
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/newfiles"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/markdown"
)

// A Batcher is a board that can create many items as one change.
type Batcher interface {
	// Begin starts a batch, which the caller closes. draft gives only the target
	// and the names that are taken. With dryRun it takes no lock.
	Begin(ctx context.Context, draft Draft, dryRun bool) (Batch, error)
}

// A Batch is new items that may link to each other. No other batch of the clone
// begins until it is closed.
type Batch interface {
	// Existing are the board's items, and those that are on their way to it.
	Existing() []pages.Page
	// Name returns a free id. It is made of words if the board's ids are words.
	Name(title, words string) (string, error)
	// Takes reports whether an item of this board can have a value for a key.
	Takes(key, value string) bool
	// Add makes an item in memory, with an id from Name.
	Add(draft markdown.Draft) error
	// Write creates the items. None can be started before all have been made.
	Write(ctx context.Context) error
	// Added are the batch's own items, in order. Write may have given them other ids.
	Added() []pages.Page
	Close()
}

// A pageBatch keeps everybody else from creating a page until it is closed.
type pageBatch struct {
	existing, added []pages.Page
	unlock          func()

	pages *Pages
	root  string
	namer *markdown.Namer
	files []newfiles.File
}

// Begin implements [Batcher].
func (p *Pages) Begin(ctx context.Context, draft Draft, dryRun bool) (Batch, error) {
	b := &pageBatch{pages: p, unlock: func() {}}
	if !dryRun {
		unlock, err := p.repo.State().LockPages(ctx)
		if err != nil {
			return nil, err
		}
		b.unlock = unlock
	}
	b.root = p.Root(ctx)
	names, err := p.namesInUse(ctx, draft)
	if err != nil {
		b.Close()
		return nil, err
	}
	b.existing = slices.Clip(names.listed)
	b.namer = p.dialect.Namer(names.ids, names.taken(b.root))
	for _, other := range names.unmerged {
		if page, _, found := pages.ReadPage(p.dialect, other.Worktree, other.Path); found {
			b.existing = append(b.existing, page)
		}
	}
	return b, nil
}

func (b *pageBatch) Existing() []pages.Page { return b.existing }
func (b *pageBatch) Added() []pages.Page    { return b.added }
func (b *pageBatch) Close()                 { b.unlock() }

func (b *pageBatch) Name(title, words string) (string, error) { return b.namer.Next(title, words) }

func (b *pageBatch) Takes(key, value string) bool { return b.pages.takes(key, value) }

func (b *pageBatch) Add(draft markdown.Draft) error {
	dialect := b.pages.dialect
	path, text, err := dialect.NewPage(draft, nil, func(string) bool { return false })
	if err != nil {
		return err
	}
	item, err := dialect.Parse(path, text)
	if err != nil {
		return err
	}
	if err := b.pages.CheckWrite(path, nil, text); err != nil {
		return err
	}
	b.added = append(b.added, pages.Page{Path: path, Item: item, Source: pages.Here})
	b.files = append(b.files, newfiles.File{Path: path, Data: text})
	return nil
}

// Write creates every page that was added, or none.
func (b *pageBatch) Write(ctx context.Context) error {
	if len(b.files) == 0 {
		return nil
	}
	for i := range b.added {
		page := newPage{b.root, b.added[i].Path, b.added[i].Item.ID}
		if err := b.pages.newPages().Put(page.key(), page); err != nil {
			return err
		}
	}
	stage := b.pages.stage()
	if err := stage.Make(); err != nil {
		return err
	}
	err := newfiles.Create(ctx, stage.Path, b.root, b.files)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return api.Fail(api.Internal, api.ReasonWriteFailed, "cannot write the new pages: "+err.Error(), "check the permissions of "+b.pages.Dir()+" and the disk, and try again")
}

func (p *Pages) stage() state.Folder { return p.repo.State().Folder("adding") }

// listWhole lists the pages with all of a batch or none of it. Part of one could
// show a parent without its children, and so as ready.
func (p *Pages) listWhole(ctx context.Context, target gitstore.Target) (listing *pages.Board, err error) {
	var before time.Time
	for listed := false; ; listed = true {
		mark, incomplete := newfiles.Complete(ctx, p.stage().Path)
		if incomplete != nil {
			return nil, incompleteFailure(p.stage(), incomplete)
		} else if listed && mark.Equal(before) {
			return listing, err
		}
		before = mark
		listing, err = p.history.Board(ctx, target)
	}
}

func incompleteFailure(stage state.Folder, err error) error {
	return api.Fail(api.Unverified, api.ReasonBoardUnreadable, "an import is only partly written, and cannot be finished: "+err.Error(),
		"fix that and try again; or delete "+stage.Path+", and repeat the import")
}
