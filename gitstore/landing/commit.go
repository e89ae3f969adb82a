package landing

import (
	"context"
	"slices"
	"strings"

	"pullwork/gitstore/internal/git"
)

// CommitOnly commits the working files at paths, which are below folder, or their
// removal. Whatever else is staged stays so. The user's hooks run, with env, and
// nothing can prompt.
func (w Worktree) CommitOnly(ctx context.Context, message, folder string, paths, env []string) error {
	run := func(paths []string, args ...string) error {
		if len(paths) == 0 {
			return nil // git would take that to mean all
		}
		_, err := git.Cmd{
			Dir: string(w), Args: append(args, "--pathspec-from-file=-", "--pathspec-file-nul"), Network: true,
			Stdin: strings.NewReader(":(literal)" + strings.Join(paths, "\x00:(literal)")),
			Env:   append([]string{git.UsualPathspecs}, env...),
		}.Output(ctx)
		return err
	}
	// Only new files are added, since adding any other could mark a conflict as resolved.
	others, err := w.git("ls-files", "-z", "--others", "--", folder).Output(ctx)
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(strings.Split(string(others), "\x00"), func(path string) bool { return !slices.Contains(paths, path) })
	if err := run(added, "add"); err != nil {
		return err
	}
	return run(paths, "commit", "--quiet", "--only", "--message", message)
}

// A Change is a file that differs from HEAD, in the index or in the worktree.
type Change struct {
	Path           string
	Added, Removed bool
	// Unmerged marks a conflict that has not been resolved.
	Unmerged bool
	// StagedDiffers marks a staged version that is neither HEAD's nor the working file.
	StagedDiffers bool
}

// Uncommitted lists the changed and untracked files below folder, in order of their paths.
func (w Worktree) Uncommitted(ctx context.Context, folder string) ([]Change, error) {
	entries, err := w.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", folder).Fields(ctx)
	changes := make([]Change, len(entries))
	for at, entry := range entries {
		state := entry[:2]
		staged := entry[0]
		working := entry[1]
		changes[at] = Change{
			Path: entry[len("XY "):], Added: staged == '?' || strings.Contains(state, "A"), Removed: strings.Contains(state, "D"),
			Unmerged:      strings.Contains(state, "U") || state == "AA" || state == "DD",
			StagedDiffers: staged != ' ' && staged != '?' && working != ' ',
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Path == b.Path }), err
}
