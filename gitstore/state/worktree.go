package state

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// LinksFolder is the folder of each worktree that links to the shared state.
const LinksFolder = ".kiwi/state"

// A Worktree is the state that belongs to one worktree.
type Worktree struct {
	dir          Dir
	root, gitDir string
}

// Worktree returns the state of the worktree with the given top and git folder.
func (d Dir) Worktree(root, gitDir string) Worktree {
	return Worktree{dir: d, root: root, gitDir: gitDir}
}

func (w Worktree) linked() bool { return w.gitDir != w.dir.commonDir }

// Make creates the shared folders, and this worktree's links to them.
func (w Worktree) Make() error {
	for _, name := range []string{ClaimsFolder, HandoffsFolder} {
		if _, err := w.dir.Make(name); err != nil {
			return err
		}
	}
	w.Relink()
	return nil
}

// Relink restores this worktree's links to the shared state, if there is any.
// The links are a convenience that nothing depends on, so where they cannot be
// made they are left out.
func (w Worktree) Relink() {
	links := filepath.Join(w.root, filepath.FromSlash(LinksFolder))
	for _, name := range []string{ClaimsFolder, HandoffsFolder} {
		shared := w.dir.Path(name)
		link := filepath.Join(links, name)
		if _, err := os.Stat(shared); err != nil || !hideFolder(links) {
			continue
		}
		if relative, err := filepath.Rel(links, shared); err == nil {
			shared = relative
		}
		if current, err := os.Readlink(link); err == nil {
			if current == shared {
				continue
			}
			_ = os.Remove(link)
		}
		_ = os.Symlink(shared, link)
	}
}

// hideFolder makes a folder that git ignores, and reports whether it is there.
// It never writes through a link that a branch put in its place.
func hideFolder(folder string) bool {
	for _, step := range []string{filepath.Dir(folder), folder} {
		info, err := os.Lstat(step)
		if err != nil {
			_ = os.Mkdir(step, 0o777) // another process may be first
			info, err = os.Lstat(step)
		}
		if err != nil || !info.IsDir() {
			return false
		}
	}
	ignore := filepath.Join(folder, ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return info.Mode().IsRegular()
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666) == nil
}

// BrokenLinks lists this worktree's links that do not lead to the shared state,
// from its root. [Worktree.Relink] restores those that it can. Where no link can be made, none is missed.
func (w Worktree) BrokenLinks() []string {
	var broken []string
	for _, name := range []string{ClaimsFolder, HandoffsFolder} {
		shared, err := os.Stat(w.dir.Path(name))
		if err != nil || !shared.IsDir() {
			continue
		}
		if linked, err := os.Stat(filepath.Join(w.root, filepath.FromSlash(LinksFolder), name)); err != nil || !os.SameFile(shared, linked) {
			broken = append(broken, LinksFolder+"/"+name)
		}
	}
	if len(broken) > 0 && !w.allowsLinks() {
		return nil
	}
	return broken
}

// allowsLinks makes a link to find out, since it depends on the file system, and on Windows on the user's rights.
func (w Worktree) allowsLinks() bool {
	folder := filepath.Join(w.root, filepath.FromSlash(LinksFolder))
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		folder = w.gitDir // git must not see the link
	}
	link := filepath.Join(folder, "link-"+rand.Text())
	_ = os.Symlink("nowhere", link) // Wine reports success and makes nothing
	return os.Remove(link) == nil
}
