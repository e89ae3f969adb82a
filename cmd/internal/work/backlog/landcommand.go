package backlog

import (
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// landFlagsKey is the one key of the table of flags.
const landFlagsKey = "current"

// LandFlags are those that a landing was started with.
type LandFlags struct {
	Check   string `json:"check,omitempty"`
	Setup   string `json:"setup,omitempty"`
	NoCheck bool   `json:"no_check,omitempty"`
	Push    bool   `json:"push,omitempty"`
	Squash  bool   `json:"squash,omitempty"`
	PR      bool   `json:"pr,omitempty"`
}

func lastLandFlags(ws *workspace.Workspace) state.Table[LandFlags] {
	return state.Table[LandFlags]{Folder: ws.Repo.State().Folder("landing/flags")}
}

// RememberLandFlags keeps a landing's flags for [LandCommand]. They are only ever shown, never run.
func RememberLandFlags(ws *workspace.Workspace, flags LandFlags) {
	last, _ := lastLandFlags(ws).Get(landFlagsKey)
	if last != flags {
		_ = lastLandFlags(ws).Put(landFlagsKey, flags) // it is only for hints
	}
}

// LandCommand is the command that lands items as the last landing in this clone did.
func LandCommand(ctx context.Context, ws *workspace.Workspace, ids ...string) api.Command {
	command := api.Run("land", ids...)
	last, _ := lastLandFlags(ws).Get(landFlagsKey)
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
