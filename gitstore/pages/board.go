package pages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/workfile"
)

// ErrNoBoard means that neither this worktree nor the target has the board's
// folder, or that it cannot be listed. It is returned wrapped.
var ErrNoBoard = errors.New("no board")

// A Board is the target's pages plus this worktree's own edits.
type Board struct {
	// Root is the worktree whose files are read and written: the main one for a
	// board that git ignores.
	Root    string
	Ignored bool
	// Pages are in the order of their paths.
	Pages []Page
	// LeftOut are the files among them that are no items, such as templates.
	LeftOut []Page
	// LacksPages is set if this worktree has deleted a page that the target still has.
	LacksPages bool
}

// Board compares each page at the fork point with the target's tip and with the
// working file. A zero Target gives the working files.
func (h *History) Board(ctx context.Context, t gitstore.Target) (*Board, error) {
	h.logs.target = t.SHA
	b := &Board{}
	b.Root, b.Ignored = Root(ctx, h.repo, h.dialect)
	v := &view{history: h, tip: t.SHA}
	if b.Ignored {
		v.tip = ""
	}
	files, err := h.scanner.workFiles(b.Root, h.digits(ctx, t.SHA))
	absent := errors.Is(err, fs.ErrNotExist)
	if err != nil && !absent {
		return nil, fmt.Errorf("%w: cannot list %s: %w", ErrNoBoard, h.dialect.Dir(), err)
	}
	if err := v.compare(ctx, files); err != nil {
		return nil, fmt.Errorf("%w: cannot read %s on %s: %w", ErrNoBoard, h.dialect.Dir(), t.Branch, err)
	}
	if absent && h.trees.boardTrees[v.tip] == "" && len(v.rows) == 0 {
		return nil, fmt.Errorf("%w: there is no folder %s", ErrNoBoard, h.dialect.Dir())
	}
	b.LacksPages = slices.ContainsFunc(v.rows, func(r row) bool { return r.work == nil && r.theirs != nil && r.source == Here })
	all := v.pages(ctx)
	leaveOutNotes(h.dialect, all)
	b.Pages, b.LeftOut = leaveOut(all)
	b.readPhases(h.dialect)
	if b.Ignored {
		for i := range b.Pages {
			b.Pages[i].Source = Same // there is no other copy to differ from
		}
	}
	return b, ctx.Err()
}

// leaveOut works in place, since most boards have nothing to leave out.
func leaveOut(pages []Page) (items, others []Page) {
	kept := 0
	for i := range pages {
		if pages[i].Item.LeftOut != "" {
			others = append(others, pages[i])
			continue
		}
		if kept != i {
			pages[kept] = pages[i]
		}
		kept++
	}
	return pages[:kept], others
}

// pages turns the rows that the view keeps into pages.
func (v *view) pages(ctx context.Context) []Page {
	shown := make([]*row, 0, len(v.rows))
	var wanted []version
	for i := range v.rows {
		if r := &v.rows[i]; !r.hidden {
			shown = append(shown, r)
			if r.theirs != nil && (r.source == Behind || r.source == Both) {
				wanted = append(wanted, *r.theirs)
			}
		}
	}
	theirs := v.history.trees.parseOrExplain(ctx, wanted)
	pages := make([]Page, len(shown))
	inParallel(len(shown), func(from, to int) {
		var reader cache.Reader
		for i := from; i < to; i++ {
			r := shown[i]
			page := &pages[i]
			page.Path = r.path
			page.Source = r.source
			page.Missing = r.work == nil || r.work.sparse
			page.OnTarget = r.theirs != nil
			if r.source == Both && r.theirs != nil {
				page.Theirs = &Page{Path: r.theirs.path, Source: Behind, OnTarget: true}
				theirs[r.theirs.path].decode(page.Theirs, &reader)
			}
			if r.source == Behind || r.work == nil {
				theirs[r.theirs.path].decode(page, &reader)
			} else {
				r.work.parse.decode(page, &reader)
			}
		}
	})
	return pages
}

// Read returns the bytes behind p.Item.
func (h *History) Read(ctx context.Context, b *Board, t gitstore.Target, p *Page) ([]byte, error) {
	if p.Source != Behind && !p.Missing {
		data, err := workfile.Read(b.Root, p.Path)
		if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
			err = fmt.Errorf("%s: %w", p.Path, err)
		}
		return data, err
	}
	commit := t.SHA
	if p.Source == Here {
		commit = "HEAD" // outside a sparse checkout
	}
	data, found, err := h.File(ctx, commit, p.Path)
	if err == nil && !found {
		err = fmt.Errorf("%s: %w", p.Path, fs.ErrNotExist)
	}
	return data, err
}
