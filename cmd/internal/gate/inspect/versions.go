package inspect

import (
	"cmp"
	"context"
	"io/fs"
	"path"

	"pullwork/gitstore/changes"
)

// versions reads single files on demand, as they are before and after the work. It keeps its first error.
type versions struct {
	ctx   context.Context //nolint:containedctx // it lasts one rule, and a trace's callback takes none
	in    *inspection
	texts map[string]changes.Text
	// folders are the listings of those that have been looked in.
	folders map[string][]changes.Entry
	err     error
}

func (in *inspection) versions(ctx context.Context) *versions {
	return &versions{ctx: ctx, in: in, texts: map[string]changes.Text{}, folders: map[string][]changes.Entry{}}
}

func (v *versions) before(file string) (string, bool) {
	text := v.text(file)
	return text.Before, text.Old.Exists()
}

func (v *versions) after(file string) (string, bool) {
	text := v.text(file)
	return text.After, text.New.Exists()
}

func (v *versions) text(file string) changes.Text {
	if text, known := v.texts[file]; known {
		return text
	}
	f, changed := v.in.diff.file(file)
	if !changed {
		f = v.unchanged(file)
	}
	v.err = cmp.Or(v.err, v.in.git.ReadAll(v.ctx, []changes.File{f}, largestFile, func(text changes.Text) { v.texts[file] = text }))
	return v.texts[file]
}

func (v *versions) unchanged(file string) changes.File {
	if !fs.ValidPath(file) {
		return changes.File{Path: file}
	}
	folder := path.Dir(file) + "/"
	entries, listed := v.folders[folder]
	if !listed {
		var err error
		entries, err = v.in.git.At(v.ctx, v.in.base, folder)
		v.err = cmp.Or(v.err, err)
		v.folders[folder] = entries
	}
	for _, e := range entries {
		if e.Path == file {
			return changes.File{Path: file, Old: e.Version, New: e.Version}
		}
	}
	return changes.File{Path: file}
}
