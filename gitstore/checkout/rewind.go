package checkout

import (
	"context"
	"io/fs"
	"path/filepath"
)

// A Bookmark knows which files a checkout had at some moment.
type Bookmark struct {
	watch Watch
	keep  Keep
	names map[string]bool
}

// Bookmark notes which files there are now, outside the folders to keep.
func (c Checkout) Bookmark(keep Keep) (Bookmark, error) {
	b := Bookmark{watch: c.Watch(), keep: keep, names: map[string]bool{}}
	err := b.walk(func(name string, _ fs.DirEntry) error {
		b.names[name] = true
		return nil
	})
	return b, err
}

// Rewind removes the files that have been added since. If a tracked file has been edited since, all of those
// become the commit's again. An untracked file that was changed or removed stays so.
func (b Bookmark) Rewind(ctx context.Context) error {
	c := b.watch.checkout
	err := b.walk(func(name string, found fs.DirEntry) error {
		if b.names[name] {
			return nil
		}
		info, err := found.Info()
		if err == nil {
			err = removeTree(filepath.Join(c.Dir, filepath.FromSlash(name)), info, func(fs.FileInfo) {})
		}
		if err == nil && found.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return err
	}
	edited, err := b.watch.Edited(ctx)
	if err != nil || len(edited) == 0 {
		return err
	}
	return c.Switch(ctx, b.watch.then.Commit)
}

// walk visits what the checkout holds, but for the folders to keep and those that cannot be read.
func (b Bookmark) walk(visit func(name string, found fs.DirEntry) error) error {
	s := sweep{top: b.watch.checkout.Dir, want: b.watch.then, keep: b.keep}
	return filepath.WalkDir(s.top, func(file string, found fs.DirEntry, err error) error {
		if err != nil || file == s.top {
			return nil
		}
		name := filepath.ToSlash(file[len(s.top)+1:])
		untrackedFolder := found.IsDir() && !s.want.Entries[name].tracked()
		if untrackedFolder && (s.isNamed(name) || s.isTaggedCache(name)) {
			return fs.SkipDir
		}
		return visit(name, found)
	})
}
