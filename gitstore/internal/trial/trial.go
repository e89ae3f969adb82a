// Package trial makes merges only to look at the result. Their objects go to a folder
// that is then deleted, so they leave no garbage, and work where .git is read-only.
package trial

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/mergetree"
)

// A Scratch is a repository whose new objects are thrown away.
type Scratch struct {
	git git.Prepare
	env []string
}

// With calls do with a Scratch, which lasts until do returns.
func With(commonDir string, command git.Prepare, do func(Scratch) error) error {
	folder, err := os.MkdirTemp("", "pull-work-objects-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	// Quoted, because the variable is a list and a path may hold its separator.
	objects := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(commonDir, "objects"))
	env := []string{"GIT_OBJECT_DIRECTORY=" + folder, `GIT_ALTERNATE_OBJECT_DIRECTORIES="` + objects + `"`}
	return do(Scratch{git: command, env: env})
}

// Git prepares a call of git that reads and writes the scratch objects.
func (s Scratch) Git(args ...string) git.Cmd {
	cmd := s.git(args...)
	cmd.Env = s.env
	return cmd
}

// Merge returns the tree that git makes of merging others into onto, with markers
// where they conflict.
func (s Scratch) Merge(ctx context.Context, onto string, others []string) (tree string, err error) {
	for i, other := range others {
		result, err := mergetree.Merge(ctx, s.Git, onto, other, "--allow-unrelated-histories")
		if err != nil {
			return "", err
		}
		tree = result.Tree
		if i < len(others)-1 {
			onto, err = s.Commit(ctx, tree, onto, other)
			if err != nil {
				return "", err
			}
		}
	}
	return tree, nil
}

// Commit makes a commit of a tree, and returns its SHA.
func (s Scratch) Commit(ctx context.Context, tree string, parents ...string) (string, error) {
	args := []string{"-c", "user.name=trial", "-c", "user.email=trial", "commit-tree", "--no-gpg-sign", "-m", "trial", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return s.Git(args...).Line(ctx)
}
