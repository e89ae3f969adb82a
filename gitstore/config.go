package gitstore

import (
	"context"

	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/gitconfig"
)

// Config reads all of git's configuration. It is for the packages below gitstore.
func (r *Repo) Config(ctx context.Context) (gitconfig.Config, error) {
	return gitconfig.Read(ctx, r.Git, r.CommonDir, r.gitDir)
}

// GitConfig returns a key's value as `git config --get` does, or "" if it is
// not set or git's configuration cannot be read.
func (r *Repo) GitConfig(ctx context.Context, key string) string {
	config, err := r.Config(ctx)
	if err != nil {
		return ""
	}
	return config.Get(key)
}

// SetGitConfig sets a key in the clone's own config. An empty value removes it.
func (r *Repo) SetGitConfig(ctx context.Context, key, value string) error {
	if value != "" {
		_, err := r.Git("config", "--local", "--replace-all", "--", key, value).Output(ctx)
		return err
	}
	const notSet = 5
	if _, err := r.Git("config", "--local", "--unset-all", "--", key).Output(ctx); !git.Exited(err, notSet) {
		return err
	}
	return nil
}
