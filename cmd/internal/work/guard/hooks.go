package guard

import (
	"context"
	"errors"
	"io/fs"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/hooks"
)

// Hooks installs and runs the guards. Unlike a workspace it opens whatever the
// config says, since a typo there must neither free a lease nor block the commit
// or the uninstall that would put things right.
type Hooks struct {
	WS *workspace.Workspace
	// Unconfigured says why the workspace has neither config nor dialect, if so.
	Unconfigured *api.Error
}

// Open finds the repository. It writes nothing, and needs no closing.
func Open(o workspace.Options) (*Hooks, error) {
	ws, err := workspace.Open(o)
	if err == nil {
		return &Hooks{WS: ws}, nil
	}
	failure := api.AsError(err)
	ws, err = workspace.Unconfigured(o)
	if err != nil {
		return nil, err
	}
	return &Hooks{WS: ws, Unconfigured: failure}, nil
}

// A Report says whether the guards fire, and what was changed.
type Report = hooks.Report

// Names lists the git hooks that have a guard.
func Names() []string { return hooks.Names() }

// Install puts the guards where git runs hooks, or in dir, a path from the
// worktree's root.
func (h *Hooks) Install(ctx context.Context, dir string) (Report, error) {
	program, err := lastingPath()
	if err != nil {
		return Report{}, err
	}
	report, err := hooks.Install(ctx, h.WS.Repo, dir, program)
	return report, hookFailure(err)
}

// Uninstall takes the guards out again.
func (h *Hooks) Uninstall(ctx context.Context, dir string) (Report, error) {
	report, err := hooks.Uninstall(ctx, h.WS.Repo, dir)
	return report, hookFailure(err)
}

// Status says whether each guard fires in this worktree.
func (h *Hooks) Status(ctx context.Context, dir string) (Report, error) {
	return hooks.Inspect(ctx, h.WS.Repo, dir)
}

func hookFailure(err error) error {
	if errors.Is(err, hooks.ErrNoRoom) {
		return api.Fail(api.Refused, api.ReasonHooksConflict, err.Error(), "")
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return api.Fail(api.Invalid, api.ReasonHooksUnwritable, "cannot change the hooks: "+err.Error(), "make that a writable folder, and run the command again")
	}
	return err
}
