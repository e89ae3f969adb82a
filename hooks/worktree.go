package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/sparse"
	"pullwork/hooks/internal/script"
)

// Inactive returns the commit hook or the push hook if it was installed and cannot
// fire in this worktree and environment. It is cheap enough for every selection:
// while the hooks folder is in order, or ours were never installed, it only
// reads files.
func Inactive(ctx context.Context, repo *gitstore.Repo) (Hook, bool) {
	s, wanted := wantedDir(ctx, repo)
	if !wanted {
		return Hook{}, false
	}
	config := &configHooks{repo: repo}
	reachable := programReachable(ctx, repo)
	for _, name := range []string{preCommitHook, PrePush} {
		if reachable && s.obstacle(s.slot(name)) == (obstacle{}) {
			continue
		}
		if hook := s.inspect(ctx, name, config, reachable); !hook.Active {
			return hook, true
		}
	}
	return Hook{}, false
}

// wantedDir finds the hooks folder if our hooks were installed: in this clone,
// or by someone who committed them to a folder that git is told to use, or to one
// of the usual ones, which a new clone does not use yet.
func wantedDir(ctx context.Context, repo *gitstore.Repo) (s hookDir, wanted bool) {
	config := strings.ToLower(readText(configFile(repo)))
	ours := strings.Contains(config, "[kiwi]") && strings.Contains(config, "program")
	teams := slices.ContainsFunc([]string{".husky", ".githooks"}, func(folder string) bool {
		return script.Calls(readText(filepath.Join(repo.Root, folder, preCommitHook)), preCommitHook)
	})
	if !ours && !teams && !strings.Contains(config, "hookspath") {
		return hookDir{}, false
	}
	s, err := findDir(ctx, repo, "")
	if err != nil {
		return hookDir{}, false
	}
	if teams || script.Calls(readText(s.slot(preCommitHook).file), preCommitHook) {
		return s, true
	}
	return s, ours && repo.GitConfig(ctx, script.ProgramKey) != ""
}

func configFile(repo *gitstore.Repo) string { return filepath.Join(repo.CommonDir, "config") }

// Equip makes the hooks fire in a new worktree that lacks its hooks folder. A sparse
// checkout gets the team's. Husky's is not tracked, and gets shims and not husky's
// runner, since the team's own hooks may need packages that the worktree lacks.
// Running husky replaces them.
func Equip(ctx context.Context, worktree *gitstore.Repo) error {
	s, wanted := wantedDir(ctx, worktree)
	if !wanted {
		return nil
	}
	missing := within(worktree.Root, s.dir) && !exists(s.dir)
	if !missing || s.mainOnly() {
		return nil
	}
	if filepath.Base(s.dir) != huskyFolder {
		return sparse.Include(ctx, worktree.Root, s.show(s.dir))
	}
	if err := writeFile(filepath.Join(s.dir, ".gitignore"), "*\n", 0o644); err != nil {
		return err
	}
	for _, hook := range Names() {
		if err := writeFile(filepath.Join(s.dir, hook), script.Shim(hook), 0o755); err != nil {
			return err
		}
	}
	return nil
}

// unequip takes what [Equip] wrote out of every worktree.
func (r *removal) unequip(ctx context.Context, s hookDir) error {
	if filepath.Base(s.dir) != huskyFolder {
		return nil
	}
	dirs, _, err := s.everyWorktree(ctx)
	for _, other := range dirs {
		if !ownShim(filepath.Join(other.dir, preCommitHook)) || !within(other.repo.Root, other.dir) {
			continue
		}
		for _, hook := range Names() {
			if err := r.strip(filepath.Join(other.dir, hook), ""); err != nil {
				return err
			}
		}
		if left, _ := os.ReadDir(other.dir); len(left) == 1 && left[0].Name() == ".gitignore" {
			if err := os.RemoveAll(other.dir); err != nil {
				return err
			}
		}
	}
	return err
}

func ownShim(file string) bool {
	_, _, marked := script.Cut(readText(file))
	return marked
}

// everyWorktree returns the hooks folder of each worktree that is on disk, and
// the paths of those that cannot be opened.
func (s hookDir) everyWorktree(ctx context.Context) (dirs []hookDir, unopened []string, err error) {
	worktrees, err := s.repo.Worktrees(ctx)
	for _, worktree := range worktrees {
		if worktree.Missing {
			continue
		}
		var other hookDir
		repo, err := gitstore.Open(worktree.Path)
		if err == nil {
			other, err = findDir(ctx, repo, "")
		}
		if err != nil {
			unopened = append(unopened, worktree.Path)
			continue
		}
		dirs = append(dirs, other)
	}
	return dirs, unopened, err
}
