package githooks

import (
	"context"
	"path/filepath"
	"strings"

	"pullwork/gitstore"
)

// Dir returns where git looks for a worktree's hooks. The path is
// absolute, with symlinks resolved, and need not exist. It is "" when
// core.hooksPath is set to nothing, which turns the folder off.
func Dir(ctx context.Context, repo *gitstore.Repo) (string, error) {
	const key = "core.hookspath"
	config, err := repo.Config(ctx)
	switch path := config.Get(key); {
	case err != nil:
		return "", err
	case len(config[key]) == 0:
		return repo.Abs(filepath.Join(repo.CommonDir, "hooks")), nil
	case path == "":
		return "", nil
	case !strings.ContainsAny(path[:1], "~%:") && !strings.Contains(path, ".."): // which only git can expand
		return repo.Abs(path), nil
	}
	dir, err := repo.Git("rev-parse", "--path-format=absolute", "--git-path", "hooks").Line(ctx)
	if err != nil {
		return "", err
	}
	return repo.Abs(dir), nil
}
