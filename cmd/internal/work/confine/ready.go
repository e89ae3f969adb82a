package confine

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/sandbox"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// orWithout is the other way out of each refusal.
func orWithout(text string, parts ...api.Part) api.Hint {
	return api.Advise(text, parts...).Or(api.Advise("turn the sandbox off, with `--sandbox=false` or with `sandbox: false` in " + config.Path))
}

func refuse(message string, hint api.Hint) error {
	return api.Fail(api.Unverified, api.ReasonNoSandbox, message, "%s", hint)
}

// Ready refuses settings that ask for a sandbox where no command can be confined. It makes the folders that they name.
func Ready(ctx context.Context, ws *workspace.Workspace, settings config.Fleet) error {
	if !settings.Sandbox {
		return nil
	}
	if err := Possible(ctx); err != nil {
		return err
	}
	return MakeWritable(ws, settings)
}

// MakeWritable makes the folders that the sandbox is to open, if it is on. Bubblewrap can open only what exists.
func MakeWritable(ws *workspace.Workspace, settings config.Fleet) error {
	if !settings.Sandbox {
		return nil
	}
	for _, named := range settings.SandboxWritable {
		path := fromMain(ws, named)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := os.MkdirAll(path, 0o777); err != nil {
			return refuse("sandbox_writable has "+named+", which does not exist and cannot be made: "+err.Error(), api.Advise("correct it in "+config.Path))
		}
	}
	return nil
}

// Possible says why this machine has no sandbox, or returns nil.
func Possible(ctx context.Context) error {
	err := sandbox.Probe(ctx)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case errors.Is(err, sandbox.ErrNotLinux):
		return refuse(err.Error(), orWithout("run it on Linux"))
	case errors.Is(err, sandbox.ErrNotInstalled):
		return refuse(err.Error(), orWithout("install it, as with `apt install bubblewrap`"))
	}
	return refuse(err.Error(), orWithout("it needs bubblewrap 0.5 or later, and user namespaces: allow those with sysctl, AppArmor or the container's settings"))
}

// Explain gives its reason and the way out to the error of a command whose sandbox could not be made. Any other stays as it is.
func Explain(err error) error {
	if !errors.Is(err, process.ErrNoSandbox) {
		return err
	}
	return refuse(err.Error(), orWithout("fix what the message names"))
}

// ReadyForAgents refuses a repository in which one branch cannot be opened and the others closed.
func ReadyForAgents(ctx context.Context, ws *workspace.Workspace) error {
	if ws.Repo.OpaqueRefs() {
		return refuse("this repository keeps all refs in one reftable, so the sandbox cannot protect the target from an agent that commits",
			orWithout("use a clone made with `git clone --ref-format=files`"))
	}
	target, err := ws.Target(ctx)
	if err == nil && isAgents(target.Branch) {
		return refuse("the target, "+target.Branch+", is named like the agents' branches, so the sandbox cannot protect it", orWithout("give it another name"))
	}
	return err
}

// ReadyHere refuses a run whose agent would work where the caller is, unless that is a worktree of an agent's own.
func ReadyHere(ctx context.Context, ws *workspace.Workspace) error {
	if !ws.Repo.Linked() {
		return notOwnWorktree(ws.Repo.Root)
	}
	branch, _, err := ws.Repo.Head(ctx)
	if err == nil && !Fits(selection.Holder{Linked: true, Branch: branch}) {
		return notOwnWorktree(ws.Repo.Root)
	}
	return err
}

// Fits reports whether an agent can be confined in a holder's place. It has to be a linked worktree, on
// a branch such as the tool makes, since the sandbox opens the folder of refs that has the branch.
func Fits(h selection.Holder) bool { return h.Linked && isAgents(h.Branch) }

func isAgents(branch string) bool { return strings.HasPrefix(path.Dir(branch), "agent/") }

func notOwnWorktree(root string) error {
	return api.Fail(api.Invalid, api.ReasonNoSandbox, "the sandbox needs a worktree and a branch of the agent's own, and it would work in "+root,
		"%s", orWithout("add %s", api.Flag("worktree")))
}
