package agents

import (
	"os"
	"path/filepath"
)

// state is the folder of the leases and the logs.
func (j Job) state() string { return filepath.Join(j.CommonDir, "kiwi") }

// outsideBoard lists the board's folder if the worktree does not hold it.
func (j Job) outsideBoard() []string {
	path, err := filepath.Rel(j.Worktree, j.Board)
	inside := err == nil && filepath.IsLocal(path)
	if j.Board == "" || inside {
		return nil
	}
	return []string{j.Board}
}

// commitFolders lists what a commit and a lease write to. From a linked worktree
// that leaves out git's config and hooks, which commands outside a sandbox obey.
func (j Job) commitFolders() []string {
	folders := []string{j.GitDir}
	if j.GitDir == j.CommonDir {
		return folders
	}
	for _, name := range []string{"objects", "refs", "reftable", "logs", "lfs", "rr-cache"} {
		folder := filepath.Join(j.CommonDir, name)
		if _, err := os.Stat(folder); err == nil {
			folders = append(folders, folder)
		}
	}
	return append(folders, j.state())
}

// flagged gives each value as its own flag.
func flagged(flag string, values []string) []string {
	args := make([]string, len(values))
	for i, value := range values {
		args[i] = flag + "=" + value
	}
	return args
}
