package doctor

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/setup/client"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/guard"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/workfile"
)

// An InitRequest says what to set up beside the config and the board.
type InitRequest struct {
	Hooks bool
	// ClaimsRemote, if set, is the remote or URL through which to share leases.
	ClaimsRemote string
	// Target, if it is set, is the branch to save as the one that work merges into.
	Target string
	// GitHub, if it is not nil, is the repository whose issues are to be the board:
	// owner/name, or empty for that of the target's remote.
	GitHub *string
	// Agents names the clients of coding agents to set up, and Playbook is what they are to read.
	Agents   []string
	Playbook string
}

// Initialized says what was found, and what was made.
type Initialized struct {
	Config  string `json:"config"`
	Board   string `json:"board"`
	Dialect string `json:"dialect"`
	// Created are the files and folders that were not there before.
	Created []string `json:"created"`
	// UnmappedStatuses are the board's own statuses that config has to explain.
	UnmappedStatuses []string `json:"unmapped_statuses"`
	Pages            int      `json:"pages"`
	Ready            int      `json:"ready"`
	HooksInstalled   bool     `json:"hooks_installed"`
	ClaimsRemote     string   `json:"claims_remote,omitempty"`
	// Target is set if it was saved.
	Target   string          `json:"target,omitempty"`
	Agents   []client.Result `json:"agents,omitempty"`
	Warnings api.Warnings    `json:"warnings"`
	// Importable are the plans whose open tasks the board lacks.
	Importable []importer.Found `json:"importable"`
	// Suggested are the commands that were found, and written to the config. NoCheck is set if that still has no check.
	Suggested config.Suggested `json:"suggested,omitzero"`
	NoCheck   bool             `json:"no_check,omitempty"`
	// Keep are folders that would suit config land.keep.
	Keep []string `json:"keep,omitempty"`
	Assumed
}

// Init writes a commented config for the board that it finds, or makes a board.
// It overwrites nothing, so it is safe to repeat.
func Init(ctx context.Context, ws *workspace.Workspace, req InitRequest) (*Initialized, error) {
	clients, err := client.Plan(ws, req.Agents, req.Playbook)
	if err != nil {
		return nil, err
	}
	if req.Target != "" {
		if _, err := ws.Repo.Target(ctx, req.Target); errors.Is(err, gitstore.ErrNoTarget) {
			return nil, api.Usage("there is no branch "+req.Target, "name one that `git branch --all` lists")
		}
		ws.Config.Target = req.Target
	}
	result := &Initialized{Config: ws.Config.File, Created: []string{}, UnmappedStatuses: []string{}, Warnings: api.Warnings{}}
	findCommands(ctx, ws, result)
	err = ws.Repo.WorktreeState().Make()
	if files, ok := ws.Board.(board.Files); err == nil && req.GitHub != nil {
		err = turnOnGitHub(ctx, ws, *req.GitHub, result)
	} else if err == nil && ok {
		err = setUpPages(ctx, ws, files, result)
	}
	if err != nil {
		return nil, err
	}
	saveCommands(ctx, ws, result)
	if err := saveTarget(ctx, ws, req.Target, result); err != nil {
		return nil, err
	}
	result.Board = ws.Board.Dir()
	result.Dialect = ws.Board.Name()
	if req.ClaimsRemote != "" {
		if err := turnOnRemote(ctx, ws, req.ClaimsRemote, result); err != nil {
			return nil, err
		}
	}
	result.ClaimsRemote = ws.Config.ClaimsRemote
	if req.Hooks {
		if err := installHooks(ctx, ws, &result.Warnings); err != nil {
			return nil, err
		}
		result.HooksInstalled = true
	}
	result.Agents, err = clients.Apply(ctx, &result.Warnings)
	if err != nil {
		return nil, err
	}

	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	result.Importable = importer.Find(ws, v)
	counts := v.Count(backlog.AnyPage)
	result.Pages = counts.Pages
	result.Ready = counts.Ready
	for i := range v.Listing.Pages {
		if page := v.Page(i); page.Problem == nil && page.Item.Status == "" && !plain.ContainsFold(result.UnmappedStatuses, page.Item.StatusText) {
			result.UnmappedStatuses = append(result.UnmappedStatuses, page.Item.StatusText)
		}
	}
	if len(result.UnmappedStatuses) > 0 {
		result.Warnings.Add(api.ReasonUnmappedStatuses, "items with these statuses are not offered until `statuses` in "+config.Path+
			" maps them: "+plain.Some(result.UnmappedStatuses, 10)+"; for example `statuses: {Pending: todo, Shipped: done}`")
	}
	var findings []Finding
	result.Assumed, findings = assumptions(ctx, v)
	for _, f := range findings {
		result.Warnings.Add(f.Reason, f.Message+"; "+f.Fix)
	}
	if counts.Unreadable > 0 {
		result.Warnings.Add(api.ReasonUnreadablePages, plain.Count(counts.Unreadable, "page")+" cannot be read; see `git pull-work list`")
	}
	if names := backlog.UnclassedAssignees(v); len(names) > 0 {
		result.Warnings.Add(api.ReasonAssigned, backlog.AssigneeAdvice(names).String())
	}
	if v.Target.SHA == "" {
		result.Warnings.Add(api.ReasonNoCommits, "the repository has no commits yet; make one before pulling work")
	}
	return result, nil
}

// setUpPages makes the board's folder and the config, where they are missing.
func setUpPages(ctx context.Context, ws *workspace.Workspace, files board.Files, result *Initialized) error {
	dir := ws.Board.Dir()
	result.UnmappedStatuses = api.OrEmpty(files.Dialect().Unmapped())
	if root := files.Root(ctx); !board.Exists(root, dir) {
		if err := os.MkdirAll(filepath.Join(root, filepath.FromSlash(dir)), 0o777); err != nil {
			return api.WriteFailure(dir, err)
		}
		result.Created = append(result.Created, dir+"/")
	}
	if result.Config == "" {
		return createConfig(ctx, ws, config.Template(dir, ws.Board.Name(), result.UnmappedStatuses, result.Suggested), result)
	}
	if ws.Options.Board != "" && ws.Options.Board != ws.Config.Board.Board {
		result.Warnings.Add(api.ReasonConfigKept, "the config exists, so --board was not saved; set `board` in "+result.Config)
	}
	return nil
}

func createConfig(ctx context.Context, ws *workspace.Workspace, data []byte, result *Initialized) error {
	result.Config = filepath.Join(ws.Repo.Root, filepath.FromSlash(config.Path))
	result.Created = append(result.Created, config.Path)
	unlock, err := ws.Repo.State().LockPages(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if board.Exists(ws.Repo.Root, config.Path) {
		return nil // another init got there first
	}
	return api.WriteFailure(config.Path, workfile.NewWriter(ws.Repo.State()).Create(ws.Repo.Root, config.Path, data))
}

func editConfig(ctx context.Context, ws *workspace.Workspace, file string, edit func(old []byte) ([]byte, error)) error {
	unlock, err := ws.Repo.State().LockPages(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return api.WriteFailure(config.Path, workfile.NewWriter(ws.Repo.State()).Edit(filepath.Dir(file), filepath.Base(file), edit))
}

// saveTarget saves the branch that work merges into, unless it is empty.
func saveTarget(ctx context.Context, ws *workspace.Workspace, branch string, result *Initialized) error {
	if branch == "" {
		return nil
	}
	result.Target = branch
	result.Warnings.Add(api.ReasonCommitConfig, "commit "+config.Path+" on "+branch+"; take `target` out again before you merge that branch into another")
	return editConfig(ctx, ws, result.Config, func(old []byte) ([]byte, error) { return config.SetKey(old, "target", branch) })
}

// turnOnRemote saves a claims remote in the config, once it has answered.
func turnOnRemote(ctx context.Context, ws *workspace.Workspace, remote string, result *Initialized) error {
	ws.Config.ClaimsRemote = remote
	ws.ChooseLeases()
	if err := ws.LearnLeases(ctx); err != nil {
		return err
	}
	err := editConfig(ctx, ws, result.Config, func(old []byte) ([]byte, error) {
		return config.SetKey(old, "claims_remote", remote)
	})
	if err != nil {
		return err
	}
	result.Warnings.Add(api.ReasonCommitConfig, "commit and push "+config.Path+", so that every clone shares its leases")
	return nil
}

// installHooks installs the guards for `init --hooks`.
func installHooks(ctx context.Context, ws *workspace.Workspace, w *api.Warnings) error {
	report, err := (&guard.Hooks{WS: ws}).Install(ctx, "")
	if err == nil && !report.Active {
		w.Add(api.ReasonHooksInactive, "some hooks do not run yet; "+api.Run("hooks status").String()+" says what is left to do")
	}
	return err
}
