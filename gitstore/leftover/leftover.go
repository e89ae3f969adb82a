// Package leftover finds what would be lost with a linked worktree.
//
// Git's own check before it removes a worktree is `git status`, which passes over
// ignored folders, files marked skip-worktree or assume-unchanged, and the commits
// of submodules. Ordinary ignored files are no leftover, and neither is a clean
// clone or submodule whose commits all came from, or went to, a remote.
package leftover

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/litter"
)

// A Kind is why something must stay.
type Kind int

// The kinds.
const (
	// InUse is a process, an unfinished git command, or another worktree.
	InUse Kind = iota + 1
	// Uncommitted is a file that no commit has.
	Uncommitted
	// Unpushed is a commit that no other repository is known to have.
	Unpushed
)

// An Error is the first leftover that was found.
type Error struct {
	Kind Kind
	// Message calls the worktree "it", and gives paths from its top.
	Message string
}

func (e *Error) Error() string { return e.Message }

// Check returns nil if removing the linked worktree at path would lose nothing but
// ignored files, an [*Error] if it would, and another error if that cannot be told.
// The worktree's folder may be gone. Its branch is not judged, since that stays.
func Check(ctx context.Context, commonDir, path string) error {
	gitDir, err := recordOf(commonDir, path)
	if err != nil {
		return err
	}
	top := repository{name: "it", top: path, root: path, gitDir: gitDir}
	if exists(path) {
		if err := checkProcesses(path); err != nil {
			return err
		}
		if err := top.checkFiles(ctx); err != nil {
			return err
		}
	}
	if err := top.checkPrivateCommits(ctx); err != nil {
		return err
	}
	return top.checkModules(ctx)
}

// recordOf finds the folder in which git keeps a linked worktree's HEAD and index.
func recordOf(commonDir, path string) (string, error) {
	if gitDir := pointer(filepath.Join(path, ".git"), "gitdir: "); gitDir != "" {
		return gitDir, nil
	}
	records := filepath.Join(commonDir, "worktrees")
	entries, err := os.ReadDir(records)
	for _, entry := range entries {
		if gitDir := filepath.Join(records, entry.Name()); pointer(filepath.Join(gitDir, "gitdir"), "") == filepath.Join(path, ".git") {
			return gitDir, nil
		}
	}
	return "", errors.Join(errors.New("git has no record of the worktree "+path), err)
}

// pointer returns the path that one of git's one-line files names after prefix, or "".
func pointer(file, prefix string) string {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if err != nil || !ok {
		return ""
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path)
}

// A repository is the worktree, or a clone or a submodule inside it.
type repository struct {
	// name is how messages call it, and top is the worktree that is being checked.
	name, top string
	// root has its files. Where there are none it is gitDir.
	root, gitDir string
	// isLitter is set if its uncommitted changes are known to be the set-up's.
	isLitter bool
}

func (r repository) git(args ...string) git.Cmd {
	return git.Cmd{Dir: r.root, Args: append([]string{"--git-dir=" + r.gitDir, "--work-tree=" + r.root, "-c", "core.fsmonitor=false"}, args...)}
}

func (r repository) found(kind Kind, what string) error {
	return &Error{Kind: kind, Message: r.name + " " + what}
}

// shown is a path below the worktree, from its top.
func (r repository) shown(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, r.top+string(filepath.Separator)))
}

// otherSystems has the folders of Mercurial, Sapling, Jujutsu and Subversion, each
// with something that it always holds.
var otherSystems = map[string]string{".hg": "requires", ".sl": "requires", ".jj": "working_copy", ".svn": "wc.db"}

// checkInside checks the clones, submodules and worktrees among r's files.
// A bare repository that r tracks is test data.
func (r repository) checkInside(ctx context.Context, tracked map[string]bool) error {
	return filepath.WalkDir(r.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() || path == r.root:
			return errors.Join(err, ctx.Err())
		case path == r.gitDir:
			return filepath.SkipDir
		}
		if proof, ok := otherSystems[entry.Name()]; ok && exists(filepath.Join(path, proof)) && !tracked[filepath.Join(path, proof)] {
			return errors.New(r.shown(path) + " is another version control system's repository, which git cannot check")
		}
		inner := repository{name: "the repository in " + r.shown(path), top: r.top, root: path, gitDir: gitDirOf(path)}
		switch {
		case inner.gitDir == "" || tracked[filepath.Join(inner.gitDir, "HEAD")]:
			return nil
		case !isGitDir(inner.gitDir):
			return &Error{Kind: InUse, Message: "another worktree lies inside it, in " + r.shown(path)}
		}
		inner.isLitter = r.isLitter || litter.Read(ctx, r.root).Has(ctx, r.shown(path))
		if inner.gitDir != path {
			if err := inner.checkFiles(ctx); err != nil {
				return err
			}
		} else if bare, err := inner.git("config", "--type=bool", "--default=true", "core.bare").Line(ctx); err != nil {
			return err
		} else if bare != "true" {
			return inner.found(InUse, "is the git folder of a checkout elsewhere")
		}
		if err := inner.checkHistory(ctx); err != nil {
			return err
		}
		return filepath.SkipDir
	})
}

// checkModules checks the submodules' repositories, which git keeps in r's own git
// folder even when they are not checked out.
func (r repository) checkModules(ctx context.Context) error {
	modules := filepath.Join(r.gitDir, "modules")
	if !exists(modules) {
		return nil
	}
	return filepath.WalkDir(modules, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !isGitDir(path) {
			return err
		}
		name := filepath.ToSlash(path[len(modules)+1:])
		if err := (repository{name: "the submodule " + name, top: r.top, root: path, gitDir: path}).checkHistory(ctx); err != nil {
			return err
		}
		return filepath.SkipDir
	})
}

// gitDirOf returns the git folder that folder has, names or is, or "".
func gitDirOf(folder string) string {
	dotGit := filepath.Join(folder, ".git")
	switch {
	case isGitDir(dotGit):
		return dotGit
	case isGitDir(folder):
		return folder
	}
	return pointer(dotGit, "gitdir: ")
}

// isGitDir is false for a linked worktree's record, which has no objects of its own.
func isGitDir(path string) bool {
	return exists(filepath.Join(path, "HEAD")) && exists(filepath.Join(path, "objects")) && exists(filepath.Join(path, "refs"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// checkProcesses looks for a process whose current folder is in the worktree. Only
// Linux lists those. Windows itself refuses to remove such a folder.
func checkProcesses(worktree string) error {
	entries, _ := os.ReadDir("/proc") // other systems have none
	for _, entry := range entries {
		pid := entry.Name()
		if pid[0] < '0' || pid[0] > '9' {
			continue
		}
		if folder, err := os.Readlink("/proc/" + pid + "/cwd"); err == nil && strings.HasPrefix(folder+"/", worktree+"/") {
			return &Error{Kind: InUse, Message: "process " + pid + " is running in it"}
		}
	}
	return nil
}
