package moves

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/workfile"
)

// ErrEditedSince means that a file is neither as a plan found it nor as the plan
// would leave it. It is returned wrapped, with the file's path.
var ErrEditedSince = errors.New("was changed after the plan was made")

func editedSince(path string) error { return fmt.Errorf("%s %w", path, ErrEditedSince) }

// Apply takes the steps of a plan that have not been taken. If any
// would overwrite somebody's edit, it takes none.
func (s Store) Apply(plan *Plan) error {
	if err := plan.check(); err != nil {
		return err
	}
	for _, move := range plan.Moves {
		if !move.Merged && plan.has(move.From) {
			if err := plan.rename(move.From, move.To); err != nil {
				return err
			}
		}
	}
	for _, edit := range plan.Edits {
		var err error
		if edit.Remove {
			err = plan.remove(edit)
		} else {
			err = s.swapContent(plan.Root, edit.Path, edit.Before, edit.After)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Revert takes back the steps of a plan that were taken. It leaves
// the content of files that have been changed since, and returns their paths.
func (s Store) Revert(plan *Plan) (kept []string, err error) {
	origin := plan.origins()
	for _, edit := range slices.Backward(plan.Edits) {
		switch old, moved := origin[edit.Path]; {
		case moved && plan.has(old):
			continue
		case edit.Remove && !plan.has(edit.Path):
			err = s.writer.Create(plan.Root, edit.Path, edit.Before)
		case edit.Remove:
			continue
		default:
			err = s.swapContent(plan.Root, edit.Path, edit.After, edit.Before)
		}
		if errors.Is(err, ErrEditedSince) {
			kept = append(kept, edit.Path)
		} else if err != nil {
			return nil, err
		}
	}
	for _, move := range slices.Backward(plan.Moves) {
		switch {
		case move.Merged:
		case !plan.has(move.To):
			plan.prune(move.To)
		case plan.has(move.From):
			kept = append(kept, move.To)
		default:
			if err := plan.rename(move.To, move.From); err != nil {
				return nil, err
			}
			if at := slices.Index(kept, move.To); at >= 0 {
				kept[at] = move.From
			}
		}
	}
	return kept, nil
}

// origins maps the new path of each moved file to its old one.
func (p *Plan) origins() map[string]string {
	origin := map[string]string{}
	for _, move := range p.Moves {
		if !move.Merged {
			origin[move.To] = move.From
		}
	}
	return origin
}

// check fails unless every file is as the plan found it or as the plan leaves it.
func (p *Plan) check() error {
	origin := p.origins()
	for _, move := range p.Moves {
		if !move.Merged && p.has(move.From) == p.has(move.To) {
			return editedSince(move.From + " or " + move.To)
		}
	}
	for _, edit := range p.Edits {
		path := edit.Path
		if old, moved := origin[path]; moved && p.has(old) {
			path = old
		}
		data, err := os.ReadFile(p.full(path))
		gone := errors.Is(err, fs.ErrNotExist)
		toDo := !gone && bytes.Equal(data, edit.Before)
		done := !gone && !edit.Remove && bytes.Equal(data, edit.After)
		switch {
		case gone && edit.Remove:
		case err != nil && !gone:
			return err
		case !toDo && !done:
			return editedSince(path)
		}
	}
	return nil
}

func (p *Plan) full(path string) string {
	return filepath.Join(p.Root, filepath.FromSlash(path))
}

func (p *Plan) has(path string) bool {
	_, err := os.Lstat(p.full(path))
	return err == nil
}

func (s Store) swapContent(root, path string, from, to []byte) error {
	err := s.writer.Edit(root, path, func(current []byte) ([]byte, error) {
		if !bytes.Equal(current, from) && !bytes.Equal(current, to) {
			return nil, editedSince(path)
		}
		return to, nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return editedSince(path)
	}
	return err
}

func (p *Plan) rename(from, to string) error {
	for _, path := range []string{from, to} {
		if _, err := gitstore.Canonical(p.Root, path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(p.full(to)), 0o777); err != nil {
		return err
	}
	if p.has(to) {
		return editedSince(to)
	}
	if err := disk.Rename(p.full(from), p.full(to)); err != nil {
		return err
	}
	disk.SyncFolder(filepath.Dir(p.full(to)))
	p.prune(from)
	return nil
}

func (p *Plan) remove(edit FileEdit) error {
	data, err := workfile.Read(p.Root, edit.Path)
	switch {
	case disk.IsAbsent(err):
		return nil
	case err != nil:
		return err
	case !bytes.Equal(data, edit.Before):
		return editedSince(edit.Path)
	}
	if err := disk.Remove(p.full(edit.Path)); err != nil {
		return err
	}
	p.prune(edit.Path)
	return nil
}

// prune removes the folders that a file's going left empty, as git does.
func (p *Plan) prune(gone string) {
	folder := path.Dir(gone)
	for ; folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(p.full(folder)); err != nil || !info.IsDir() || disk.Remove(p.full(folder)) != nil {
			break
		}
	}
	disk.SyncFolder(p.full(folder))
}
