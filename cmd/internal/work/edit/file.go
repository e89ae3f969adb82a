package edit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/gitstore/workfile"
)

// A File is a page's working file.
type File struct {
	Path string
	Data []byte
}

// ReadFile returns the working file of a board page, whether or not it parses.
func ReadFile(ctx context.Context, ws *workspace.Workspace, name string) (*File, error) {
	_, path, err := locatePage(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	switch item, err := ws.Board.Get(ctx, path); {
	case err != nil:
		return nil, api.Fail(api.NotFound, api.ReasonNotFound, "this worktree has no page "+path, "see the items with %s", api.Run("list").With("all"))
	case item.Text == nil && item.Page.Problem != nil:
		return nil, api.PageFailure(path, item.Page.Problem)
	default:
		return &File{Path: path, Data: item.Text}, nil
	}
}

// locatePage accepts only a path that, links resolved, is a page of the board.
func locatePage(ctx context.Context, ws *workspace.Workspace, name string) (files board.Files, path string, err error) {
	files, err = board.FilesOf(ws.Board, "a raw file")
	if err != nil {
		return nil, "", err
	}
	if strings.TrimSpace(name) == "" {
		return nil, "", api.Usage("the path is empty", "name a page by its path from the repository's root")
	}
	path, err = gitstore.Canonical(files.Root(ctx), name)
	if err != nil {
		return nil, "", err
	}
	if !ws.Board.IsPage(path) {
		return nil, "", api.Fail(api.Invalid, api.ReasonBadPath, name+" is not a page of the board", "name a page under "+ws.Board.Dir())
	}
	return files, path, nil
}

// Written is the answer to WriteFile.
type Written struct {
	Path     string       `json:"path"`
	ETag     string       `json:"etag"`
	Warnings api.Warnings `json:"warnings"`
}

// WriteFile replaces or creates a board page, as an editor would: no lease
// stands in its way, and none changes.
func WriteFile(ctx context.Context, ws *workspace.Workspace, name string, data []byte, p board.Precondition) (*Written, error) {
	files, path, err := locatePage(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	warnings, err := beforeWrite(ctx, ws, files, path, data)
	if err != nil {
		return nil, err
	}
	unlock, err := ws.Repo.State().LockPages(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if old, err := ws.Board.Get(ctx, path); err == nil && old.Text == nil && old.Page.Problem != nil {
		return nil, api.PageFailure(path, old.Page.Problem)
	}
	root := files.Root(ctx)
	err = workfile.NewWriter(ws.Repo.State()).Edit(root, path, func(old []byte) ([]byte, error) {
		return data, cmp.Or(p.Check(path, board.ETag(old)), files.CheckWrite(path, old, data))
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = cmp.Or(p.Check(path, ""), files.CheckWrite(path, nil, data))
		if err == nil {
			err = workfile.NewWriter(ws.Repo.State()).Create(root, path, data)
		}
	}
	if err != nil {
		return nil, api.WriteFailure(path, err)
	}
	if item, err := files.Dialect().Parse(path, data); item.LeftOut != "" {
		warnings.Add(api.ReasonLeftOut, path+" is left out of the board ("+item.LeftOut+")")
	} else if err != nil {
		warnings.Add(api.ReasonPageUnreadable, api.PageFailure(path, err).Error())
	}
	return &Written{Path: path, ETag: board.ETag(data), Warnings: warnings}, nil
}

// beforeWrite gives a whole-page write the warnings and refusals of any edit,
// except that a page which does not parse may be replaced.
func beforeWrite(ctx context.Context, ws *workspace.Workspace, files board.Files, path string, data []byte) (api.Warnings, error) {
	v, err := backlog.Read(ctx, ws)
	if errors.Is(err, pages.ErrNoBoard) {
		return api.Warnings{}, nil
	} else if err != nil {
		return nil, err
	}
	i, found := v.IndexOf(path)
	if !found {
		return api.Warnings{}, nil
	}
	e := &editing{ws: ws, view: v, index: i, warnings: api.Warnings{}}
	if page := v.Page(i); page.Missing || page.Problem == nil {
		e, err = beginAt(v, i, board.Precondition{})
		if err != nil {
			return nil, err
		}
	}
	if v.Page(i).Problem == nil && lease.GuardsBoard(v) {
		if err := e.checkText(files, data); err != nil {
			return nil, err
		}
	}
	e.warnIfHeld()
	return e.warnings, nil
}
