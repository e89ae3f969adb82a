package gitstore

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"pullwork/gitstore/internal/git"
)

// withScratchObjects gives do the environment in which git writes new objects
// to a folder that is then deleted. A trial merge so leaves no garbage, and
// works where .git is read-only.
func (r *Repo) withScratchObjects(do func(env []string) error) error {
	scratch, err := os.MkdirTemp("", "pull-work-objects-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// Quoted, because the variable is a list and a path may hold its separator.
	objects := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(r.CommonDir, "objects"))
	return do([]string{"GIT_OBJECT_DIRECTORY=" + scratch, `GIT_ALTERNATE_OBJECT_DIRECTORIES="` + objects + `"`})
}

// trialMerge returns the tree that git makes of merging others into onto, with
// markers where they conflict. env is from [Repo.withScratchObjects].
func (r *Repo) trialMerge(ctx context.Context, env []string, onto string, others []string) (tree string, err error) {
	for i, other := range others {
		cmd := r.git("merge-tree", "--write-tree", "--no-messages", "--allow-unrelated-histories", onto, other)
		cmd.Env = env
		out, err := cmd.Line(ctx)
		tree, _, _ = strings.Cut(out, "\n")
		if conflicted := git.Exited(err, 1) && tree != ""; err != nil && !conflicted {
			return "", err
		}
		if i < len(others)-1 {
			onto, err = r.scratchCommit(ctx, env, tree, onto, other)
			if err != nil {
				return "", err
			}
		}
	}
	return tree, nil
}

func (r *Repo) scratchCommit(ctx context.Context, env []string, tree string, parents ...string) (string, error) {
	args := []string{"-c", "user.name=trial", "-c", "user.email=trial", "commit-tree", "--no-gpg-sign", "-m", "trial", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	cmd := r.git(args...)
	cmd.Env = env
	return cmd.Line(ctx)
}
