package checkout

import (
	"io/fs"
	"path/filepath"
)

// A Bookmark knows which files a checkout had at some moment, and how they were.
type Bookmark struct {
	// folders tells which folders are caches, whose content does not count.
	folders sweep
	stamps  map[string]stamp
}

// Bookmark notes how the files are now, outside the folders to keep.
func (c Checkout) Bookmark(keep Keep) (Bookmark, error) {
	b := Bookmark{folders: sweep{top: c.Dir, want: c.readInventory(), keep: keep}, stamps: map[string]stamp{}}
	err := b.walk(func(name string, info fs.FileInfo) error {
		b.stamps[name] = stampOf(info)
		return nil
	})
	return b, err
}

// Rewind removes the files that have been added since, and reports whether the checkout is then as it
// was. It is not if a file was changed or removed, since a bookmark has no copies.
func (b Bookmark) Rewind() (exact bool, err error) {
	intact := 0
	err = b.walk(func(name string, info fs.FileInfo) error {
		then, existed := b.stamps[name]
		if existed && then == stampOf(info) {
			intact++
		}
		if existed || info.IsDir() && b.isCache(name) {
			return nil
		}
		err := removeTree(b.folders.file(name), info, func(fs.FileInfo) {})
		if err == nil && info.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	return intact == len(b.stamps), err
}

func (b Bookmark) isCache(folder string) bool {
	return !b.folders.want.Entries[folder].tracked() && (b.folders.isNamed(folder) || b.folders.isTaggedCache(folder))
}

// walk visits what the checkout holds, but not what is in a cache or cannot be read.
func (b Bookmark) walk(visit func(name string, info fs.FileInfo) error) error {
	top := b.folders.top
	return filepath.WalkDir(top, func(file string, found fs.DirEntry, err error) error {
		if err != nil || file == top {
			return nil
		}
		info, err := found.Info()
		if err != nil {
			return nil
		}
		name := filepath.ToSlash(file[len(top)+1:])
		err = visit(name, info)
		if err == nil && info.IsDir() && b.isCache(name) {
			return fs.SkipDir
		}
		return err
	})
}
