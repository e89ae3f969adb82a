package leftover

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/litter"
)

// checkFiles checks everything below r.root.
func (r repository) checkFiles(ctx context.Context) error {
	if err := r.checkUnfinished(); err != nil {
		return err
	}
	changed, err := r.uncommitted(ctx)
	if err != nil {
		return err
	} else if len(changed) > 0 {
		return r.found(Uncommitted, "has uncommitted changes in "+changed[0])
	}
	index, err := r.git("ls-files", "-z", "-v", "--stage").Fields(ctx)
	if err != nil {
		return err
	}
	tracked := map[string]bool{}
	var unwatched strings.Builder
	for _, line := range index {
		// A line is "tag mode blob stage<tab>path". The tag H is a file that status compares.
		tag, entry, _ := strings.Cut(line, " ")
		_, name, _ := strings.Cut(entry, "\t")
		path := filepath.Join(r.root, filepath.FromSlash(name))
		tracked[path] = true
		if strings.HasPrefix(entry, "160000 ") && gitDirOf(path) == "" {
			if strays, _ := os.ReadDir(path); len(strays) > 0 { // an absent folder has none
				return r.found(Uncommitted, "has files in "+name+", a submodule that is not checked out")
			}
		} else if tag != "H" && exists(path) {
			unwatched.WriteString(entry + "\x00")
		}
	}
	if err := r.checkUnwatched(ctx, unwatched.String()); err != nil {
		return err
	}
	return r.checkInside(ctx, tracked)
}

// uncommitted lists the changed files and folders, less what the worktree's set-up changed.
func (r repository) uncommitted(ctx context.Context) ([]string, error) {
	if r.isLitter {
		return nil, nil
	}
	if record := litter.Read(ctx, r.root); record != nil {
		return record.Others(ctx)
	}
	changed, err := r.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty").Fields(ctx)
	for at, entry := range changed {
		changed[at] = entry[len("XY "):]
	}
	return changed, err
}

// checkUnfinished looks for a git command that is running, or waits to be continued.
func (r repository) checkUnfinished() error {
	for _, mark := range []struct{ file, command string }{
		{"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase or `git am`"}, {"MERGE_HEAD", "a merge"},
		{"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a revert"}, {"sequencer", "a cherry-pick or a revert"},
		{"BISECT_LOG", "a bisection"}, {"index.lock", "a git command (index.lock)"},
	} {
		if exists(filepath.Join(r.gitDir, mark.file)) {
			return r.found(InUse, "has "+mark.command+" in progress")
		}
	}
	return nil
}

// checkUnwatched compares the files that git was told not to look at, by putting
// their entries into a scratch index without that mark.
func (r repository) checkUnwatched(ctx context.Context, entries string) error {
	if entries == "" {
		return nil
	}
	scratch, err := os.MkdirTemp("", "pull-work-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	fill := r.git("-c", "core.ignoreStat=false", "-c", "core.splitIndex=false", "update-index", "-z", "--index-info")
	fill.Env = env
	fill.Stdin = strings.NewReader(entries)
	if _, err := fill.Output(ctx); err != nil {
		return err
	}
	diff := r.git("-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=dirty")
	diff.Env = env
	changed, err := diff.Fields(ctx)
	if err == nil && len(changed) > 0 {
		return r.found(Uncommitted, "has changes in "+changed[0]+", which skip-worktree or assume-unchanged hides from git")
	}
	return err
}
