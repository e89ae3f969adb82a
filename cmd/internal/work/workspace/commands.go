package workspace

import (
	"cmp"
	"context"

	"pullwork/cmd/internal/config"
)

// Commands are what the tool runs for a project, and how it lands work.
type Commands struct {
	Check, Setup string
	config.Land
}

// Commands come from the caller's flags or the main worktree's config, or in a bare clone the target's. While that
// worktree has another branch, which may be one to land, what the branch has committed
// gives way to the target's. So no branch can choose what is run.
func (ws *Workspace) Commands(ctx context.Context) (Commands, error) {
	main := ws.Config
	err := error(nil)
	if ws.Repo.Linked() && ws.Repo.Main == "" {
		main, err = ws.targetConfig(ctx)
	} else if ws.Repo.Linked() {
		main, err = config.Load(ws.Repo.Main)
	}
	if err != nil {
		return Commands{}, err
	}
	if main.Check != "" || main.Setup != "" || main.Land.Push || main.Land.Style == config.StylePR {
		main, err = ws.unlessFromBranch(ctx, main)
		if err != nil {
			return Commands{}, err
		}
	}
	return Commands{cmp.Or(ws.Options.Check, main.Check), cmp.Or(ws.Options.Setup, main.Setup), main.Land}, nil
}

func (ws *Workspace) unlessFromBranch(ctx context.Context, main config.Config) (config.Config, error) {
	tip, err := ws.Target(ctx)
	if err != nil || tip.SHA == "" {
		return main, err
	}
	trees, err := ws.Repo.Worktrees(ctx)
	if err != nil || len(trees) == 0 || !trees[0].Main || trees[0].Branch == tip.Branch || trees[0].Head == "" {
		return main, err
	}
	fork, err := ws.Repo.MergeBase(ctx, trees[0].Head, tip.SHA)
	if err != nil {
		return main, err
	}
	if fork != "" && ws.sameLanding(ctx, fork, trees[0].Head) {
		return main, nil
	}
	return ws.targetConfig(ctx)
}

// sameLanding reports whether two commits' configs are known to land work in one way.
func (ws *Workspace) sameLanding(ctx context.Context, a, b string) bool {
	first, _, firstErr := ws.committedConfig(ctx, a)
	second, _, secondErr := ws.committedConfig(ctx, b)
	return firstErr == nil && secondErr == nil && config.SameLanding(first, second)
}

// targetConfig is the one that the target has committed.
func (ws *Workspace) targetConfig(ctx context.Context) (config.Config, error) {
	tip, err := ws.Target(ctx)
	if err != nil {
		return config.Config{}, err
	}
	var data []byte // none is an empty config
	if tip.SHA != "" {
		data, _, err = ws.committedConfig(ctx, tip.SHA)
		if err != nil {
			return config.Config{}, err
		}
	}
	return config.Parse(tip.Ref+":"+config.Path, data)
}
