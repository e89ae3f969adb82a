package backlog

import (
	"context"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/secret"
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
	Sandbox bool   `json:"sandbox,omitempty"`
	NoCheck bool   `json:"no_check,omitempty"`
	Push    bool   `json:"push,omitempty"`
	Squash  bool   `json:"squash,omitempty"`
	PR      bool   `json:"pr,omitempty"`
}

func lastLandFlags(ws *workspace.Workspace) state.Table[LandFlags] {
	return state.Table[LandFlags]{Folder: ws.Repo.State().Folder("landing/flags")}
}

// flagsForHints are those of the last landing in this clone. If there was none and other clones share
// the leases, a landing has to push for them to see it.
func flagsForHints(ctx context.Context, ws *workspace.Workspace) LandFlags {
	last, found := lastLandFlags(ws).Get(landFlagsKey)
	if found || ws.Remote == nil {
		return last
	}
	configured, _ := ws.Commands(ctx) // a landing says what is wrong with the config
	target, _ := ws.Target(ctx)
	decided := configured.Push || configured.Style == config.StylePR
	return LandFlags{Push: !decided && target.Remote != ""}
}

// RememberLandFlags keeps a landing's flags for [LandCommand] and [UndoCommand]. They are only ever shown, never run.
func RememberLandFlags(ws *workspace.Workspace, flags LandFlags) {
	secrets.Learn(context.Background(), ws.Repo, "")
	flags.Check = secret.Hide(flags.Check)
	flags.Setup = secret.Hide(flags.Setup)
	last, found := lastLandFlags(ws).Get(landFlagsKey)
	if last != flags || !found && ws.Remote != nil {
		_ = lastLandFlags(ws).Put(landFlagsKey, flags) // it is only for hints
	}
}

// LastLandFlags are those of the last landing in this clone, less their secrets.
func LastLandFlags(ws *workspace.Workspace) LandFlags {
	last, _ := lastLandFlags(ws).Get(landFlagsKey)
	return last
}

// LandCommand is the command that lands items as the last landing in this clone did.
func LandCommand(ctx context.Context, ws *workspace.Workspace, ids ...string) api.Command {
	last := flagsForHints(ctx, ws)
	command := last.addShared(ctx, ws, api.Run("land", ids...))
	if last.Squash {
		command = command.With("squash")
	}
	if last.PR {
		command = command.With("pr")
	}
	return command
}

// UndoCommand is the command that takes an item back, checked and pushed as the last landing in this clone was.
func UndoCommand(ctx context.Context, ws *workspace.Workspace, id string) api.Command {
	return flagsForHints(ctx, ws).addShared(ctx, ws, api.Run("undo", id).Set("feedback", "TEXT"))
}

// addShared adds the flags that both land and undo take.
func (f LandFlags) addShared(ctx context.Context, ws *workspace.Workspace, command api.Command) api.Command {
	configured, _ := ws.Commands(ctx) // a landing says what is wrong with the config
	if f.Check != "" {
		command = command.Set("check", f.Check)
	} else if f.NoCheck && configured.Check == "" {
		command = command.With("no-check")
	}
	if f.Setup != "" {
		command = command.Set("setup", f.Setup)
	}
	// A run's own flag is in its workspace, and not in the config that the command will find.
	byConfig := configured.Fleet.Sandbox && ws.Options.Sandbox == nil
	if f.Sandbox && !byConfig {
		command = command.With("sandbox")
	}
	if f.Push {
		command = command.With("push")
	}
	return command
}
