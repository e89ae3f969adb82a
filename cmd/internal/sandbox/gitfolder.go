package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ownFolder exists only in the sandbox.
const ownFolder = "/dev/pull-work"

// linksGitFollows is how many links git follows to find where a file's lock belongs.
const linksGitFollows = 5

// mountGit opens what git writes to when it works in the box's worktree.
func (b Box) mountGit(m *mounts) (release func(), err error) {
	for _, name := range b.Stores {
		if err := makeShared(b.CommonDir, filepath.Join(b.CommonDir, name)); err != nil {
			return nil, err
		}
	}
	common, err := commonFolder(b.CommonDir)
	if err != nil {
		return nil, err
	}
	*m = append(*m, common)
	m.writable(b.GitDir, filepath.Join(b.CommonDir, "objects"), filepath.Join(b.CommonDir, "lfs"), filepath.Join(b.CommonDir, "rr-cache"))
	// A git outside the sandbox goes by these.
	m.readOnly(filepath.Join(b.Worktree, ".git"))
	for _, name := range []string{"commondir", "gitdir", "config.worktree"} {
		m.readOnly(filepath.Join(b.GitDir, name))
	}
	return b.mountBranch(m)
}

// commonFolder shows the repository's git folder for reading, but lets git take a lock for packed-refs.
//
// Git takes that lock to delete any ref, even CHERRY_PICK_HEAD, so without it every rebase would leave a
// cherry-pick in progress. The lock lies beside the file, in a folder that has to stay read-only. So the
// folder is made anew, of links to the real files, which stay true when those are replaced. The way to
// packed-refs is longer than git follows, which puts the lock in the sandbox's own folder.
func commonFolder(dir string) (mount, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return mount{}, err
	}
	real := filepath.Join(ownFolder, "git")
	args := []string{"--ro-bind", dir, real, "--tmpfs", dir}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case name == "packed-refs" || strings.HasSuffix(name, ".lock"):
		case entry.Type() == fs.ModeSymlink:
			to, err := os.Readlink(path)
			if err != nil {
				return mount{}, err
			}
			args = append(args, "--symlink", to, path)
		case entry.IsDir() || name == "HEAD": // git takes no link for a HEAD
			args = append(args, "--ro-bind-try", path, path)
		default:
			args = append(args, "--symlink", filepath.Join(real, name), path)
		}
	}
	link := filepath.Join(dir, "packed-refs")
	for n := range linksGitFollows {
		next := filepath.Join(ownFolder, "read-only-packed-refs-"+strconv.Itoa(n+1))
		args = append(args, "--symlink", next, link)
		link = next
	}
	args = append(args, "--symlink", filepath.Join(real, "packed-refs"), link)
	// Git writes packed refs under this name first. If it could, it would pack the agent's branch into a file that is lost.
	args = append(args, "--dir", link+".new")
	return mount{dir, append(args, "--remount-ro", dir)}, nil
}

// mountBranch opens the folders of the box's branch, and closes the other refs that are there.
func (b Box) mountBranch(m *mounts) (release func(), err error) {
	var pins []string
	release = func() {
		for _, pin := range pins {
			_ = os.Remove(pin) // an empty folder that stays means nothing to git
			_ = os.Remove(filepath.Dir(pin))
		}
	}
	for _, file := range b.branchFiles() {
		folder := filepath.Dir(file)
		pin, err := pinFolder(b.CommonDir, folder)
		if err != nil {
			release()
			return nil, err
		}
		pins = append(pins, pin)
		m.writable(folder)
	}
	if b.Branch != "" {
		m.readOnly(refsBeside(filepath.Join(b.CommonDir, b.Branch))...)
	}
	return release, nil
}

// branchFiles are where git stores the box's branch and its copies for remotes, and their reflogs.
func (b Box) branchFiles() (files []string) {
	if b.Branch == "" {
		return nil
	}
	refs := []string{b.Branch}
	for _, remote := range b.Remotes {
		refs = append(refs, "refs/remotes/"+remote+strings.TrimPrefix(b.Branch, "refs/heads"))
	}
	for _, ref := range refs {
		files = append(files, filepath.Join(b.CommonDir, ref), filepath.Join(b.CommonDir, "logs", ref))
	}
	return files
}

func refsBeside(ref string) (files []string) {
	entries, _ := os.ReadDir(filepath.Dir(ref)) // it has just been made
	for _, entry := range entries {
		isOther := entry.Name() != filepath.Base(ref) && !strings.HasSuffix(entry.Name(), ".lock")
		if isOther && entry.Type().IsRegular() {
			files = append(files, filepath.Join(filepath.Dir(ref), entry.Name()))
		}
	}
	return files
}

// pinFolder makes a folder of refs, and an empty one in it, which it returns. Otherwise `git pack-refs`
// could remove the first, and the sandbox would lose it. Other programs would take a file there for a ref.
func pinFolder(commonDir, folder string) (pin string, err error) {
	const tries = 5 // it may be removed before it is pinned
	for range tries {
		err = makeShared(commonDir, folder)
		if err == nil {
			pin, err = os.MkdirTemp(folder, ".sandbox-")
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return pin, err
}

// makeShared makes a folder below git's own with the same permissions, so that a shared repository stays so.
func makeShared(commonDir, folder string) error {
	top, err := os.Stat(commonDir)
	if err != nil || folder == commonDir {
		return err
	}
	if err := makeShared(commonDir, filepath.Dir(folder)); err != nil {
		return err
	}
	mode := top.Mode() & (fs.ModePerm | fs.ModeSetgid)
	err = os.Mkdir(folder, mode)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return os.Chmod(folder, mode)
}
