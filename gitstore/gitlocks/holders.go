package gitlocks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
)

// mayBeHeld reports whether a live process may have a lock of the worktree's. Only Linux lists them.
func mayBeHeld(worktree *gitstore.Repo, lock string) bool {
	processes, _ := filepath.Glob("/proc/[0-9]*") // other systems have none
	return slices.ContainsFunc(processes, func(process string) bool {
		return isGitAtWork(process, worktree, lock) || hasOpen(process, lock)
	})
}

// isGitAtWork reports whether a process is a git that may have a lock. Git closes a lock's file while
// it waits, as for an editor or a hook.
func isGitAtWork(process string, worktree *gitstore.Repo, lock string) bool {
	line, _ := os.ReadFile(filepath.Join(process, "cmdline")) // it may have ended
	args := strings.Split(string(line), "\x00")
	hasAny := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	if filepath.Base(args[0]) != "git" || hasAny("fsmonitor--daemon", "pull-work") {
		return false
	}
	folder, _ := os.Readlink(filepath.Join(process, "cwd")) // another user's cannot be read
	if within(folder, worktree.Root) {
		return true
	}
	ofBranch := !within(lock, worktree.GitDir())
	inClone := within(folder, worktree.Main) || within(folder, worktree.CommonDir)
	return ofBranch && inClone && hasAny("update-ref", "pack-refs", "reflog", "branch")
}

func hasOpen(process, lock string) bool {
	descriptors, _ := filepath.Glob(filepath.Join(process, "fd", "*")) // it may have ended
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		file, _ := os.Readlink(descriptor) // it may have been closed
		return file == lock
	})
}

func within(path, folder string) bool {
	return folder != "" && strings.HasPrefix(path+"/", folder+"/")
}
