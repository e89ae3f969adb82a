package scan

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// mostLooks is how many files Untouched looks at before it gives up. Beyond that git
// is quicker, since it keeps out of ignored folders.
const mostLooks = 2000

// Untouched reports whether nothing at or below paths can have changed since a time
// on the file system's clock, nor a folder above them, nor its .gitignore. In doubt, as
// with another repository among them, it reports false. Paths are clean, and below root.
func Untouched(root string, paths []string, since time.Time) bool {
	w := changeSearch{root: root, since: since, looks: mostLooks}
	for _, name := range paths {
		if !fs.ValidPath(name) || !w.above(path.Dir(name)) || !w.below(name) {
			return false
		}
	}
	return true
}

type changeSearch struct {
	root  string
	since time.Time
	looks int
}

// look says what is at a path, and whether it is as it was. What is absent was so
// all along, or its folder would have changed.
func (w *changeSearch) look(name string) (kind Kind, same bool) {
	stamp, kind, err := lstat(nil, filepath.Join(w.root, filepath.FromSlash(name)))
	return kind, errors.Is(err, fs.ErrNotExist) || err == nil && stamp.ReliableAt(w.since)
}

func (w *changeSearch) above(dir string) bool {
	if kind, same := w.look(dir); !same || kind == Link {
		return false
	}
	if _, same := w.look(dir + "/.gitignore"); !same || dir == "." {
		return same
	}
	_, err := os.Lstat(filepath.Join(w.root, filepath.FromSlash(dir), ".git"))
	return err != nil && w.above(path.Dir(dir))
}

func (w *changeSearch) below(name string) bool {
	if kind, same := w.look(name); !same || kind != Folder {
		return same
	}
	folder, err := openFolder(filepath.Join(w.root, filepath.FromSlash(name)))
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	w.looks -= len(names)
	if err != nil || w.looks < 0 {
		return false
	}
	for _, entry := range names {
		stamp, kind, err := lstat(folder, entry)
		if err != nil || entry == ".git" || !stamp.ReliableAt(w.since) {
			return false
		}
		if kind == Folder && !w.below(name+"/"+entry) {
			return false
		}
	}
	return true
}
