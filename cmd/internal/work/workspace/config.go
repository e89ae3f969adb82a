package workspace

import (
	"context"
	"embed"
	"path/filepath"
	"strconv"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
	"pullwork/markdown"
)

// readConfig reads this worktree's config, or else the main one's, or else the one
// that a sparse checkout keeps off the disk.
func (ws *Workspace) readConfig(ctx context.Context) (err error) {
	repo := ws.Repo
	ws.Config, err = config.Load(repo.Root, repo.Main)
	if err != nil {
		return err
	}
	if ws.Config.File == "" {
		if err := ws.readSparseConfig(ctx); err != nil {
			return err
		}
	}
	main := ws.Config
	if repo.Linked() {
		main, _ = config.Load(repo.Main) // a fault there is reported there
	}
	// Leases are the whole clone's, so an older branch must not opt out of sharing or showing them.
	if !ws.Config.GitHub.On() {
		ws.Config.GitHub = main.GitHub
	}
	if main.ClaimsRemote != "" {
		ws.Config.Share(main.Sharing())
	}
	ws.mainHasConfig = main.File != ""
	if tip, err := repo.Target(ctx, ws.Config.Target); err == nil { // a command that needs a target says why there is none
		sharing, err := ws.SharingAt(ctx, tip)
		ws.Config.Share(sharing)
		return err
	}
	return nil
}

func (ws *Workspace) readSparseConfig(ctx context.Context) error {
	if sparse, _ := strconv.ParseBool(ws.Repo.GitConfig(ctx, "core.sparseCheckout")); !sparse { // it is off if it is unset
		return nil
	}
	_, head, err := ws.Repo.Head(ctx)
	if err != nil || head == "" {
		return err
	}
	data, found, err := ws.committedConfig(ctx, head)
	if found {
		ws.Config, err = config.Parse(filepath.Join(ws.Repo.Root, filepath.FromSlash(config.Path)), data)
	}
	return err
}

// SharingAt returns how leases are shared while the target is at tip. The target's
// config decides, whatever is checked out. The working file counts only where that
// names no claims remote, or where the main worktree is at the tip, so that any
// difference is an edit.
func (ws *Workspace) SharingAt(ctx context.Context, tip gitstore.Target) (config.Sharing, error) {
	if ws.mainHasConfig && ws.mainIsAt(ctx, tip.SHA) {
		return ws.Config.Sharing(), nil
	}
	data, _, err := ws.committedConfig(ctx, tip.SHA)
	if err != nil && ws.Config.File == "" {
		return config.Sharing{}, err
	}
	if committed := config.SharingIn(data); committed.Remote != "" {
		return committed, nil
	}
	return ws.Config.Sharing(), nil
}

func (ws *Workspace) mainIsAt(ctx context.Context, commit string) bool {
	main := ws.Repo
	if main.Linked() {
		var err error
		main, err = gitstore.Open(main.Main)
		if err != nil {
			return false
		}
	}
	_, head, err := main.Head(ctx)
	return err == nil && head == commit
}

// committedConfig reads the config in a commit. The board is not known yet, and
// any dialect serves for a file that is no page.
func (ws *Workspace) committedConfig(ctx context.Context, commit string) (data []byte, found bool, err error) {
	dialect, err := markdown.Detect(embed.FS{}, markdown.Options{})
	if err != nil {
		return nil, false, err
	}
	history := pages.NewHistory(ws.Repo, dialect)
	defer history.Close()
	path, err := history.RealPath(ctx, commit, config.Path)
	if err == nil {
		data, found, err = history.File(ctx, commit, path)
	}
	if err != nil {
		return nil, false, api.Fail(api.Unverified, api.ReasonBadConfig, "cannot read "+config.Path+" in commit "+commit+": "+err.Error(),
			"check it out, as with `git sparse-checkout add .kiwi`, while the remote can be reached")
	}
	return data, found, nil
}
