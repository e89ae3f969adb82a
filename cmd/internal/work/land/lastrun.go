package land

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
)

// RunFlags are how a run was told to land, beyond the config. They have nothing that makes a
// landing weaker, such as --no-check, since they are kept to be used again.
type RunFlags struct {
	Check Line `json:"check,omitzero"`
	Setup Line `json:"setup,omitzero"`
	// Review is a command, and ReviewAgent a client. At most one is set.
	Review      Line   `json:"review,omitzero"`
	ReviewAgent string `json:"review_agent,omitempty"`
	// Worker is the client of the run's agents, and WorkerArgs are the flags that chose its model.
	Worker     string   `json:"worker,omitempty"`
	WorkerArgs []string `json:"worker_args,omitempty"`
	Checks     int      `json:"checks,omitempty"`
	Sandbox    bool     `json:"sandbox,omitempty"`
	Push       bool     `json:"push,omitempty"`
	Squash     bool     `json:"squash,omitempty"`
	PR         bool     `json:"pr,omitempty"`
	Started    Start    `json:"started,omitzero"`
}

// A Start is who started a run, and when. By is empty if they had no name.
type Start struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// A Line is a command for the shell, as it is stored.
type Line struct {
	Text string `json:"text"`
	// Redacted is set if a secret was taken out of Text, which then must not be run.
	Redacted bool `json:"redacted,omitempty"`
}

func storableLine(ctx context.Context, ws *workspace.Workspace, text string) Line {
	hidden := secrets.Hide(ctx, ws, text)
	return Line{Text: hidden, Redacted: hidden != text}
}

// Reviewer is the choice of reviewer and the worker, as a [Request] takes them.
func (f RunFlags) Reviewer() (config.Review, judge.Worker) {
	return config.Review{Agent: f.ReviewAgent, Command: f.Review.Text}, judge.Worker{Agent: agents.Find(f.Worker), Args: f.WorkerArgs}
}

// runFlags lie in a folder that the sandbox closes to agents.
func runFlags(ws *workspace.Workspace) state.Table[RunFlags] {
	return state.Table[RunFlags]{Folder: ws.Repo.State().Folder("landing/run")}
}

// LastRun returns the flags of the last run in this clone that was to land work, and did anything. They are zero if there was none.
func LastRun(ws *workspace.Workspace) RunFlags {
	flags, _ := runFlags(ws).Get(current)
	return flags
}

// BeginRun works out the flags that [Request.KeepFlags] keeps. A run calls it before it has agents of its own.
// One that was started from an item's work has none. One with no check or no review leaves the last in place.
func (req *Request) BeginRun(ctx context.Context, ws *workspace.Workspace) (err error) {
	req.agentsRun, err = startedFromAnItem(ctx, ws)
	if req.agentsRun || err != nil {
		return err
	}
	who, _ := ws.Identity(ctx) // a run needs no name
	flags := RunFlags{
		Started:     Start{By: who.Actor, At: ws.Now().UTC().Truncate(time.Second)},
		Check:       storableLine(ctx, ws, ws.Options.Check),
		Setup:       storableLine(ctx, ws, ws.Options.Setup),
		Review:      storableLine(ctx, ws, req.Review.Command),
		ReviewAgent: req.Review.Agent,
		Checks:      req.Checks,
		Sandbox:     ws.Options.Sandbox != nil && *ws.Options.Sandbox,
		Push:        req.Push,
		Squash:      req.Squash,
		PR:          req.PR,
	}
	last := LastRun(ws)
	if req.NoCheck {
		flags.Check = last.Check
		flags.Setup = cmp.Or(flags.Setup, last.Setup)
	}
	if req.Review.Off {
		flags.Review = last.Review
		flags.ReviewAgent = last.ReviewAgent
		flags.Worker = last.Worker
		flags.WorkerArgs = last.WorkerArgs
	} else if worker := req.Worker.Agent; worker != nil {
		hasSecret := func(arg string) bool { return storableLine(ctx, ws, arg).Redacted }
		flags.Worker = worker.Name
		flags.WorkerArgs = slices.DeleteFunc(worker.ReviewerArgs(req.Worker.Args), hasSecret)
	}
	req.unkept = &flags
	return nil
}

// HasFlagsToKeep reports whether [Request.KeepFlags] would do anything.
func (req *Request) HasFlagsToKeep() bool { return req.unkept != nil }

// KeepFlags makes this the [LastRun]. A run calls it once it has started or landed something.
func (req *Request) KeepFlags(ws *workspace.Workspace) error {
	flags := req.unkept
	if flags == nil {
		return nil
	}
	req.unkept = nil
	return runFlags(ws).Put(current, *flags)
}
