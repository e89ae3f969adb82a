package board

import (
	"bytes"
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
	"pullwork/selection"
)

// Pages is the board of markdown pages in the repository.
type Pages struct {
	repo    *gitstore.Repo
	dialect *markdown.Dialect
	history *pages.History

	// root is empty until it has been asked for.
	root    string
	ignored bool

	keepsVerify bool
}

// NewPages reads the pages of a dialect through history, which the caller closes.
func NewPages(repo *gitstore.Repo, dialect *markdown.Dialect, history *pages.History) *Pages {
	return &Pages{repo: repo, dialect: dialect, history: history}
}

// Name implements [Terms].
func (p *Pages) Name() string { return p.dialect.Name() }

// Dir implements [Terms].
func (p *Pages) Dir() string { return p.dialect.Dir() }

// Fingerprint implements [Terms].
func (p *Pages) Fingerprint() string { return p.dialect.Fingerprint() }

// Key implements [Terms].
func (p *Pages) Key(id string) string { return p.dialect.Key(id) }

// Status implements [Terms].
func (p *Pages) Status(word string) (string, bool) { return p.dialect.Status(word) }

// Priority implements [Terms].
func (p *Pages) Priority(word string) (int, bool) { return p.dialect.Priority(word) }

// IsPage implements [Terms].
func (p *Pages) IsPage(path string) bool { return p.dialect.IsPage(path) }

// HasStatus implements [Terms].
func (p *Pages) HasStatus(status selection.Status) bool { return p.takes("status", string(status)) }

func (p *Pages) takes(key, value string) bool {
	_, err := p.dialect.Set(p.Dir()+"/page.md", []byte("---\ntitle: Page\n---\n"), markdown.Change{Key: key, Values: []string{value}})
	return err == nil
}

// Dialect implements [Files].
func (p *Pages) Dialect() *markdown.Dialect { return p.dialect }

// Root implements [Files]. For a board that git ignores it is the main worktree.
func (p *Pages) Root(ctx context.Context) string {
	if p.root == "" {
		p.root, p.ignored = pages.Root(ctx, p.repo, p.dialect)
	}
	return p.root
}

// Copies implements [Board]. A board that git ignores is central.
func (p *Pages) Copies(ctx context.Context) Copies {
	p.Root(ctx)
	if p.ignored {
		return nil
	}
	return p.history
}

// List implements [Board]: the target's pages, with this worktree's own edits.
func (p *Pages) List(ctx context.Context, target gitstore.Target) (*pages.Board, error) {
	listing, err := p.listWhole(ctx, target)
	if err == nil {
		p.root = listing.Root
		p.ignored = listing.Ignored
		p.readIndexes(listing)
		err = checkOwnRepository(listing, p.Dir())
	}
	return listing, err
}

// Text implements [Board].
func (p *Pages) Text(ctx context.Context, listing *pages.Board, target gitstore.Target, page *pages.Page) ([]byte, error) {
	return p.history.Read(ctx, listing, target, page)
}

// Marks implements [Board].
func (p *Pages) Marks(ctx context.Context, listing *pages.Board, target gitstore.Target) (map[string]string, error) {
	return p.history.Revisions(ctx, listing, target)
}

// Get implements [Board]: it reads the working file.
func (p *Pages) Get(ctx context.Context, path string) (*Item, error) {
	page, text, found := pages.ReadPage(p.dialect, p.Root(ctx), path)
	if !found {
		return nil, ErrNoItem
	}
	item := &Item{Page: page, Text: text}
	if text != nil {
		item.Revision = ETag(text)
		item.Body = new(markdown.Prose(text))
	}
	return item, nil
}

// Update implements [Board].
func (p *Pages) Update(ctx context.Context, path string, expect Precondition, edit Edit) (undo func(), err error) {
	var before, after []byte
	err = p.rewrite(ctx, path, func(old []byte) (_ []byte, err error) {
		if err := expect.Check(path, ETag(old)); err != nil {
			return nil, err
		}
		before = old
		after, err = edit.Apply(p.dialect, path, old)
		if err != nil {
			return nil, err
		}
		return after, p.CheckWrite(path, before, after)
	})
	if err != nil {
		return nil, err
	}
	return func() {
		_ = p.rewrite(context.WithoutCancel(ctx), path, func(current []byte) ([]byte, error) { // the caller is already reporting a failure
			if bytes.Equal(current, after) {
				return before, nil
			}
			return current, nil
		})
	}, nil
}

func (p *Pages) rewrite(ctx context.Context, path string, edit func([]byte) ([]byte, error)) error {
	unlock, err := p.repo.State().LockPages(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return api.WriteFailure(path, workfile.NewWriter(p.repo.State()).Edit(p.Root(ctx), path, edit))
}
