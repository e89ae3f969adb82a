package land

import (
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// flags are those of the last landing in the clone. They are only ever shown, never run.
type flags struct {
	Check   string `json:"check,omitempty"`
	Setup   string `json:"setup,omitempty"`
	NoCheck bool   `json:"no_check,omitempty"`
	Push    bool   `json:"push,omitempty"`
	Squash  bool   `json:"squash,omitempty"`
	PR      bool   `json:"pr,omitempty"`
}

func lastFlags(ws *workspace.Workspace) state.Table[flags] {
	return state.Table[flags]{Folder: ws.Repo.State().Folder("landing/flags")}
}

func rememberFlags(ws *workspace.Workspace, req Request) {
	now := flags{ws.Options.Check, ws.Options.Setup, req.NoCheck, req.Push, req.Squash, req.PR}
	if last, _ := lastFlags(ws).Get(current); last != now {
		_ = lastFlags(ws).Put(current, now) // it is only for hints
	}
}

// Command is the command that lands items as the last landing in this clone did.
func Command(ctx context.Context, ws *workspace.Workspace, ids ...string) api.Command {
	command := api.Run("land", ids...)
	last, _ := lastFlags(ws).Get(current)
	if last.Check != "" {
		command = command.Set("check", last.Check)
	} else if configured, _ := ws.Commands(ctx); last.NoCheck && configured.Check == "" {
		command = command.With("no-check")
	}
	if last.Setup != "" {
		command = command.Set("setup", last.Setup)
	}
	if last.Push {
		command = command.With("push")
	}
	if last.Squash {
		command = command.With("squash")
	}
	if last.PR {
		command = command.With("pr")
	}
	return command
}
