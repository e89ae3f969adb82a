package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"pullwork/cmd/internal/sandbox"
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

// logs is the folder of those that a prompt may name.
func (j Job) logs() string { return filepath.Join(j.state(), "logs") }

// commitFolders lists what a commit and a lease write to. From a linked worktree that leaves out git's
// config and hooks, which commands outside a sandbox obey, and the refs of other folders than the branch's.
func (j Job) commitFolders() ([]string, error) {
	folders := []string{j.GitDir}
	if j.GitDir == j.CommonDir {
		return folders, nil
	}
	for _, name := range []string{"objects", "reftable", "lfs", "rr-cache"} {
		folder := filepath.Join(j.CommonDir, name)
		if _, err := os.Stat(folder); err == nil {
			folders = append(folders, folder)
		}
	}
	folders = append(folders, j.state())
	if j.Branch == "" || slices.Contains(folders, filepath.Join(j.CommonDir, "reftable")) {
		return folders, nil
	}
	for _, top := range []string{"", "logs"} {
		folder := filepath.Dir(filepath.Join(j.CommonDir, top, "refs", "heads", j.Branch))
		// With this in it, `git pack-refs` cannot remove the folder from under the sandbox.
		if err := os.MkdirAll(filepath.Join(folder, ".pull-work"), 0o777); err != nil {
			return nil, err
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

// caches lists the folders that build tools and package managers write to, but none that holds the repository.
func (j Job) caches() []string {
	folders := sandbox.Caches(j.Environ)
	if runtime.GOOS == "darwin" {
		folders = append(folders, filepath.Join(home(j.Environ), "Library", "Caches"), filepath.Join(home(j.Environ), "Library", "pnpm", "store"))
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir() || j.liesIn(folder)
	})
}

// liesIn reports whether a folder holds the repository.
func (j Job) liesIn(folder string) bool {
	resolved, err := filepath.EvalSymlinks(folder)
	return err == nil && folder != "" && sandbox.Within(resolved, j.CommonDir)
}

// flagged gives each value as its own flag.
func flagged(flag string, values []string) []string {
	args := make([]string, len(values))
	for i, value := range values {
		args[i] = flag + "=" + value
	}
	return args
}
