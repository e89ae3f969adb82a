package board

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/state"
	"pullwork/gitstore/workfile"
)

// A newPage is one that a worktree has created and the target may not have yet.
// Another worktree's new page must not take its name.
type newPage struct {
	Worktree string `json:"worktree"`
	Path     string `json:"path"`
	ID       string `json:"id"`
}

func (n newPage) key() string { return n.Worktree + "/" + n.Path }

func (p *Pages) newPages() state.Table[newPage] {
	return state.Table[newPage]{Folder: p.repo.State().Folder("created"), Earlier: func() map[string]newPage {
		pages := map[string]newPage{}
		_ = p.repo.State().Journal().Read(func(event state.Event) bool { // what it has lost was lost to that release too
			if page := (newPage{event.Worktree, event.Path, event.ID}); event.Event == "created" && Exists(page.Worktree, page.Path) {
				pages[page.key()] = page
			}
			return true
		})
		return pages
	}}
}

// Create implements [Board]. It holds the pages lock throughout, so two callers
// never choose one id.
func (p *Pages) Create(ctx context.Context, draft Draft) (string, error) {
	unlock, err := p.repo.State().LockPages(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	root := p.Root(ctx)
	names, err := p.namesInUse(ctx, draft)
	if err != nil {
		return "", err
	}
	path, text, err := p.dialect.NewPage(draft.Draft, names.ids, names.taken(root))
	if errors.Is(err, fs.ErrExist) {
		return "", api.Fail(api.Refused, api.ReasonAlreadyExists, "the id "+draft.ID+" is taken", "choose another, or leave out %s", api.Flag("id"))
	} else if err != nil {
		return "", api.Fail(api.Invalid, api.ReasonBadValue, err.Error(), "")
	}
	item, err := p.dialect.Parse(path, text)
	if err != nil {
		return "", api.PageFailure(path, err)
	}
	if err := p.CheckWrite(path, nil, text); err != nil {
		return "", err
	}
	page := newPage{root, path, item.ID}
	if err := p.newPages().Put(page.key(), page); err != nil {
		return "", err
	}
	release := func() {}
	if draft.Reserve != nil {
		release, err = draft.Reserve(gitstore.Key{Path: path, ID: item.ID, Item: p.Key(item.ID)})
		if err != nil {
			return "", err
		}
	}
	if err := workfile.NewWriter(p.repo.State()).Create(root, path, text); err != nil {
		release()
		return "", api.WriteFailure(path, err)
	}
	return path, nil
}

// names are the ids and the lower-case paths that a new page must avoid.
type names struct {
	ids   []string
	paths map[string]bool
	// listed are the board's pages, and unmerged those of other worktrees.
	listed   []pages.Page
	unmerged []newPage
}

func (n *names) taken(root string) func(path string) bool {
	return func(path string) bool { return n.paths[strings.ToLower(path)] || Exists(root, path) }
}

// namesInUse returns the board's names, the draft's, and those of pages that other
// worktrees have created and not yet merged. Where ids count up, it adds the ids
// on other branches.
func (p *Pages) namesInUse(ctx context.Context, draft Draft) (*names, error) {
	n := &names{paths: map[string]bool{}}
	use := func(id, path string) {
		n.ids = append(n.ids, id)
		n.paths[strings.ToLower(path)] = true
	}
	taken, err := draft.Taken()
	if err != nil {
		return nil, err
	}
	for _, key := range taken {
		use(key.ID, key.Path)
	}
	onTarget := map[string]bool{}
	if listing, err := p.List(ctx, draft.Target); err == nil {
		n.listed = listing.Pages
		for i := range listing.Pages {
			page := &listing.Pages[i]
			use(page.Item.ID, page.Path)
			onTarget[page.Path] = page.OnTarget || listing.Ignored
		}
	} else if !errors.Is(err, pages.ErrNoBoard) {
		return nil, err
	}
	for key, page := range p.newPages().All() {
		if onTarget[page.Path] || !Exists(page.Worktree, page.Path) {
			p.newPages().Delete(key)
		} else if !n.paths[strings.ToLower(page.Path)] {
			use(page.ID, page.Path)
			n.unmerged = append(n.unmerged, page)
		}
	}
	if !p.dialect.CountsIDs() {
		return n, nil
	}
	elsewhere, err := p.history.IDsElsewhere(ctx, draft.Target)
	n.ids = append(n.ids, elsewhere...)
	return n, err
}
