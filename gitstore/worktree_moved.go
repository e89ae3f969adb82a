package gitstore

import (
	"os"
	"path/filepath"
	"slices"
)

// A moveSearch looks for linked worktrees that were moved without git, which still has their old paths.
type moveSearch struct {
	repo *Repo
	// below has, for each folder that was read, the worktrees in it by their git folders.
	below map[string]map[string]string
}

// find returns where the worktree with a git folder is now, or "". It looks at the caller's own worktree,
// beside the old path, and in and beside the main worktree.
func (s *moveSearch) find(gitDir, old string) string {
	gitDir = resolveExisting(gitDir)
	if s.repo.gitDir == gitDir && gitDirAt(s.repo.Root) == gitDir {
		return s.repo.Root
	}
	folders := []string{filepath.Dir(old)}
	if main := s.repo.Main; main != "" {
		folders = append(folders, main, filepath.Dir(main))
	}
	for _, folder := range slices.Compact(folders) {
		if path := s.worktreesIn(folder)[gitDir]; path != "" {
			return path
		}
	}
	return ""
}

func (s *moveSearch) worktreesIn(folder string) map[string]string {
	found, read := s.below[folder]
	if read {
		return found
	}
	found = map[string]string{}
	entries, _ := os.ReadDir(folder) // one that cannot be read shows none
	for _, entry := range entries {
		if entry.IsDir() {
			path := filepath.Join(folder, entry.Name())
			found[gitDirAt(path)] = path
		}
	}
	s.below[folder] = found
	return found
}
