package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pullwork/gitstore/landing"
)

// Supply gives the checkout new copies of the files that .worktreeinclude names in the worktree at from.
// Where the commit has something of its own in the place of one, that stays.
func (c Checkout) Supply(ctx context.Context, from string) error {
	names, err := landing.Worktree(from).Included(ctx)
	if err != nil || len(names) == 0 {
		return err
	}
	names = slices.DeleteFunc(names, c.readInventory().occupies)
	root, err := os.OpenRoot(c.Dir) // a link in a kept folder must not lead out of it
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		_ = root.Remove(filepath.FromSlash(name)) // only a kept folder still has the last copy
	}
	return c.explain(landing.Worktree(from).Copy(names, c.Dir))
}

// occupies reports whether the commit has a path, or has something else where that needs a folder.
func (inv inventory) occupies(name string) bool {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if e := inv.Entries[above]; e.tracked() && !e.isFolder() {
			return true
		}
	}
	return inv.Entries[path.Clean(name)].tracked()
}
