package hooks

import (
	"context"
	"errors"
	"os"
	"slices"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/hooks/internal/script"
)

// configKey names one setting of the hook that git's config has for the guard.
func configKey(hook, setting string) string { return "hook.pull-work-" + hook + "." + setting }

// configHooks says what the git on PATH makes of hooks in its config. It asks no
// more once git has shown that it knows of none.
type configHooks struct {
	repo        *gitstore.Repo
	unsupported bool
}

// run reports whether a hook in the config calls the guard, be it ours or the user's.
func (c *configHooks) run(ctx context.Context, hook string) bool {
	if c.unsupported {
		return false
	}
	names, supported := githooks.Configured(ctx, c.repo.Root, hook)
	c.unsupported = !supported
	return slices.ContainsFunc(names, func(name string) bool {
		return script.Calls(c.repo.GitConfig(ctx, "hook."+name+".command"), hook)
	})
}

// installInConfig defines each hook in git's config, and reports whether that changed anything.
func installInConfig(ctx context.Context, repo *gitstore.Repo) (wrote bool, err error) {
	for _, hook := range Names() {
		// Git fails on an event that has no command, so the command comes first.
		for _, setting := range [][2]string{{"command", script.Command(hook)}, {"event", hook}} {
			if key := configKey(hook, setting[0]); repo.GitConfig(ctx, key) != setting[1] {
				if err := repo.SetGitConfig(ctx, key, setting[1]); err != nil {
					return wrote, err
				}
				wrote = true
			}
		}
	}
	return wrote, nil
}

func uninstallFromConfig(ctx context.Context, repo *gitstore.Repo) (wrote bool, err error) {
	for _, hook := range Names() {
		for _, setting := range []string{"event", "command"} {
			if key := configKey(hook, setting); err == nil && repo.GitConfig(ctx, key) != "" {
				wrote = true
				err = repo.SetGitConfig(ctx, key, "")
			}
		}
	}
	return wrote, errors.Join(err, repo.SetGitConfig(ctx, script.ProgramKey, ""))
}

// Repeats reports whether this call of the guard comes from git's config while the
// hooks folder will call it too. Such a call has nothing to do.
func Repeats(ctx context.Context, repo *gitstore.Repo, hook string) bool {
	if os.Getenv(script.FromConfig) == "" {
		return false
	}
	s, err := findDir(ctx, repo, "")
	return err == nil && s.obstacle(s.slot(hook)) == obstacle{}
}
