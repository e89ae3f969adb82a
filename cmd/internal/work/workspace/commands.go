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
	config.Gate
	Fleet config.Fleet
}

// Commands come from the caller's flags or else the main worktree's config, which in a bare
// clone is the target's. The main worktree may have a branch checked out that is yet to land.
// If that branch's commits change the commands, the target's count instead, so that no branch
// can choose what is run.
func (ws *Workspace) Commands(ctx context.Context) (Commands, error) {
	main := ws.Config
	var err error
	if ws.Repo.Linked() && ws.Repo.Main == "" {
		main, err = ws.TargetConfig(ctx)
	} else if ws.Repo.Linked() {
		main, err = config.Load(ws.Repo.Main)
	}
	if err != nil {
		return Commands{}, err
	}
	main, err = ws.unlessFromBranch(ctx, main)
	if err != nil {
		return Commands{}, err
	}
	if ws.Options.Sandbox != nil {
		main.Fleet.Sandbox = *ws.Options.Sandbox
	}
	return Commands{Check: cmp.Or(ws.Options.Check, main.Check), Setup: cmp.Or(ws.Options.Setup, main.Setup), Land: main.Land, Gate: main.Gate, Fleet: main.Fleet}, nil
}

// unlessFromBranch returns main, or the target's config if the main worktree's branch has changed how work lands.
func (ws *Workspace) unlessFromBranch(ctx context.Context, main config.Config) (config.Config, error) {
	tip, err := ws.Target(ctx)
	if err != nil || tip.SHA == "" || ws.mainIsAt(ctx, tip.SHA) {
		return main, err
	}
	trees, err := ws.Repo.Worktrees(ctx)
	if err != nil || len(trees) == 0 {
		return main, err
	}
	first := trees[0]
	offTarget := first.Main && first.Branch != tip.Branch && first.Head != ""
	if !offTarget {
		return main, nil
	}
	fork, err := ws.Repo.MergeBase(ctx, first.Head, tip.SHA)
	if err != nil {
		return main, err
	}
	if fork != "" && ws.sameLanding(ctx, fork, first.Head) {
		return main, nil
	}
	trusted, err := ws.TargetConfig(ctx)
	trusted.Fleet = trusted.Fleet.Within(main.Fleet) // no harm comes of a branch that bounds a run more
	return trusted, err
}

// sameLanding reports whether two commits' configs are known to land work in one way.
func (ws *Workspace) sameLanding(ctx context.Context, a, b string) bool {
	first, _, firstErr := ws.committedConfig(ctx, a)
	second, _, secondErr := ws.committedConfig(ctx, b)
	return firstErr == nil && secondErr == nil && config.SameLanding(first, second)
}

// TargetConfig is the one that the target has committed.
func (ws *Workspace) TargetConfig(ctx context.Context) (config.Config, error) {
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
