package queue

import (
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// flagsKey is the one key of the table of flags.
const flagsKey = "current"

// Flags are those that a landing was started with.
type Flags struct {
	Check   string `json:"check,omitempty"`
	Setup   string `json:"setup,omitempty"`
	NoCheck bool   `json:"no_check,omitempty"`
	Push    bool   `json:"push,omitempty"`
	Squash  bool   `json:"squash,omitempty"`
	PR      bool   `json:"pr,omitempty"`
}

func lastFlags(ws *workspace.Workspace) state.Table[Flags] {
	return state.Table[Flags]{Folder: ws.Repo.State().Folder("landing/flags")}
}

// RememberFlags keeps a landing's flags for [Command]. They are only ever shown, never run.
func RememberFlags(ws *workspace.Workspace, flags Flags) {
	last, _ := lastFlags(ws).Get(flagsKey)
	if last != flags {
		_ = lastFlags(ws).Put(flagsKey, flags) // it is only for hints
	}
}

// Command is the command that lands items as the last landing in this clone did.
func Command(ctx context.Context, ws *workspace.Workspace, ids ...string) api.Command {
	command := api.Run("land", ids...)
	last, _ := lastFlags(ws).Get(flagsKey)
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
