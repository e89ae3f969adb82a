package sandbox

import (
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

// packedRefsAdvice names the last of those links. Git's error quotes the name, and has no other room for a reason.
const packedRefsAdvice = "the sandbox cannot rewrite packed-refs, so go on without this; fetch with --no-prune, " +
	"delete your own branch with git update-ref -d, and bisect by hand: packed-refs"

// mountGit opens what git writes to when it works in the box's worktree.
func (b Box) mountGit(m *mounts) error {
	for _, name := range b.Stores {
		if err := makeShared(b.CommonDir, filepath.Join(b.CommonDir, name)); err != nil {
			return err
		}
	}
	common, err := commonFolder(b.CommonDir)
	if err != nil {
		return err
	}
	*m = append(*m, common)
	m.writable(b.GitDir, filepath.Join(b.CommonDir, "objects"), filepath.Join(b.CommonDir, "lfs"), filepath.Join(b.CommonDir, "rr-cache"))
	// A git outside the sandbox goes by these.
	m.readOnly(filepath.Join(b.Worktree, ".git"))
	for _, name := range []string{"commondir", "gitdir", "config.worktree"} {
		m.readOnly(filepath.Join(b.GitDir, name))
	}
	return nil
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
	view := filepath.Join(ownFolder, "git")
	args := []string{"--ro-bind", dir, view, "--tmpfs", dir}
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
			args = append(args, "--symlink", filepath.Join(view, name), path)
		}
	}
	link := filepath.Join(dir, "packed-refs")
	for n := 1; n <= linksGitFollows; n++ {
		next := filepath.Join(ownFolder, "packed-refs-"+strconv.Itoa(n))
		if n == linksGitFollows {
			next = filepath.Join(ownFolder, packedRefsAdvice)
		}
		args = append(args, "--symlink", next, link)
		link = next
	}
	args = append(args, "--symlink", filepath.Join(view, "packed-refs"), link)
	// Git writes packed refs under this name first. If it could, it would pack the agent's branch into a file that is lost.
	args = append(args, "--dir", link+".new")
	return mount{dir, append(args, "--remount-ro", dir)}, nil
}
