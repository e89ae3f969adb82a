package doctor

import (
	"context"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// turnOnGitHub saves a repository's issues as the board, once they have been
// read. An empty name means the repository of the target's remote.
func turnOnGitHub(ctx context.Context, ws *workspace.Workspace, name string, result *Initialized) error {
	repo, found := ws.GitHubRepo(ctx)
	if name != "" {
		var err error
		repo, err = github.ParseRepo(name)
		if err != nil {
			return api.Usage(err.Error(), "name it as in %s", api.Run("init").Set("github", "acme/widgets"))
		}
	} else if !found {
		return api.Usage("no remote of this clone is a repository on GitHub", "name one with %s", api.Run("init").Set("github", "OWNER/NAME"))
	}
	if was := ws.Config.GitHub; was.On() {
		if !strings.EqualFold(was.Repo.String(), repo.String()) {
			return api.Usage("the board is already the issues of "+was.Repo.String(), "change `github.repo` in "+ws.Config.File)
		}
		return nil
	}
	ws.Config.GitHub.Repo = repo
	if err := ws.UseIssues(); err != nil {
		return err
	}
	if _, err := backlog.Read(ctx, ws); err != nil {
		return err
	}
	if result.Config == "" {
		if err := createConfig(ctx, ws, config.Template("", "", nil, result.Suggested), result); err != nil {
			return err
		}
	} else {
		result.Warnings.Add(api.ReasonCommitConfig, "commit and push "+config.Path+", so that every clone uses the issues")
	}
	return editConfig(ctx, ws, result.Config, func(old []byte) ([]byte, error) {
		return config.WithGitHub(old, repo)
	})
}
