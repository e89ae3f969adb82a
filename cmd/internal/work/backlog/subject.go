package backlog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
)

// A Subject is what a claim or a release is about.
type Subject struct {
	Key gitstore.Key
	// Page is nil for a file that is not on the board.
	Page *pages.Page
}

// SubjectOf resolves a path or an item. An existing path is answered without
// reading the board, so that a claim costs the same on a board of any size.
func SubjectOf(ctx context.Context, ws *workspace.Workspace, text string) (Subject, error) {
	if strings.TrimSpace(text) == "" {
		return Subject{}, api.Usage("the path is empty", "name a file, or an item by its id")
	}
	paths, refusal := ws.Spellings(text)
	var file *Subject
	for _, path := range paths {
		found, err := fileSubject(ctx, ws, path)
		if err == nil {
			file = &found
			break
		} else if !errors.Is(err, fs.ErrNotExist) && refusal == nil {
			refusal = err
		}
	}
	if bare := !strings.ContainsAny(text, `./\`); file != nil && !bare {
		return *file, nil
	}
	if errors.Is(refusal, gitstore.ErrOutside) {
		return Subject{}, refusal
	}
	found, err := itemSubject(ctx, ws, text)
	switch {
	case err == nil:
		return found, nil
	case file != nil:
		return *file, nil
	case refusal != nil:
		return Subject{}, refusal
	case errors.Is(err, pages.ErrNoBoard):
		return Subject{}, api.Fail(api.NotFound, api.ReasonNotFound, "no item or file is named "+text, "name a file by its path from the repository's root")
	}
	return Subject{}, err
}

func itemSubject(ctx context.Context, ws *workspace.Workspace, text string) (Subject, error) {
	if err := ReadLive(ctx, ws, text); err != nil {
		return Subject{}, err
	}
	v, err := ReadWith(ctx, ws, &gitstore.Ledger{})
	if err != nil {
		return Subject{}, err
	}
	i, err := v.Find(text)
	if err != nil {
		return Subject{}, err
	}
	if link := linkedPage(v, i); link != nil {
		return Subject{}, link
	}
	return Subject{Key: v.Key(i), Page: v.Page(i)}, nil
}

// linkedPage refuses a page that is a symbolic link. Its edits would go to a file that
// no commit of the board shows, and that has a lease of its own.
func linkedPage(v *View, i int) *api.Error {
	path := v.Page(i).Path
	if file := v.WS.PageFile(v.Ctx, "", path); file != "" && !v.Listing.Ignored {
		if target, err := os.Readlink(file); err == nil {
			return api.Fail(api.Refused, api.ReasonNotSupported, path+" is a symbolic link to "+target,
				"put the file itself in its place, or set `board` in "+config.Path+" to the folder that has the files")
		}
	}
	return nil
}

func fileSubject(ctx context.Context, ws *workspace.Workspace, path string) (Subject, error) {
	isPage := ws.Board.IsPage(path)
	file := filepath.Join(ws.Repo.Root, filepath.FromSlash(path))
	if isPage {
		file = ws.PageFile(ctx, "", path)
	}
	switch info, err := os.Stat(file); {
	case err != nil:
		return Subject{}, fs.ErrNotExist
	case !info.Mode().IsRegular():
		return Subject{}, api.Fail(api.Invalid, api.ReasonBadPath, path+" is not a file", "a claim is on one file, usually a page")
	case !isPage:
		return Subject{Key: gitstore.Key{Path: path}}, nil
	}
	found, err := ws.Board.Get(ctx, path)
	if err != nil {
		return Subject{}, fs.ErrNotExist
	}
	id := found.Page.Item.ID
	twin := func(other string) bool {
		found, err := ws.Board.Get(ctx, other)
		return err == nil && !found.Page.Item.Archived && ws.Board.Key(found.Page.Item.ID) == ws.Board.Key(id)
	}
	return Subject{Key: gitstore.Key{Path: path, ID: id, Item: ws.Board.Key(id), Twin: twin}, Page: &found.Page}, nil
}
