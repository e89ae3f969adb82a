package runner

import (
	"cmp"
	"io"
	"os"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/policy"
	"pullwork/cmd/internal/gate/judge"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/land"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
)

// A Plan says what to run, and for which items.
type Plan struct {
	Options workspace.Options
	Request api.NextRequest
	// Wait is how long the run waits for an item when there is none.
	Wait    time.Duration
	Command []string
	// Agent, unless it is nil, is how to run the command, whose arguments it adds to.
	Agent *agents.Preset
	Loop  bool
	// Line is the command line that starts this run again.
	Line string
	// Jobs, unless it is zero, is the number of loops. Each has its own actor,
	// and a worktree for each item.
	Jobs int

	// Land, unless it is nil, is how to land work as it is finished.
	Land *land.Request
	// Stack is how many levels of unlanded work an item may be started on, in a run that lands by itself.
	Stack int
	// These have their defaults at zero, and the times are off below that. Idle is a time with no output and no file changed.
	Timeout, Idle         time.Duration
	Attempts, MaxFailures int
	// Settings are the config's, once the run has begun, with the changes that its Flags make.
	Settings config.Fleet
	Flags    []func(*config.Fleet)

	// Stdin, Stdout and Stderr are a lone command's. Others get no input, and the
	// Observer gets their lines.
	Stdin, Stdout, Stderr *os.File
	Observer              Observer
}

// Complete fills in what the plan's flags imply.
func (p *Plan) Complete() {
	if p.Land != nil {
		p.Jobs = max(p.Jobs, 1)
		p.Options.Siblings = true
		p.Request.Reclaim = true
		p.Timeout = cmp.Or(p.Timeout, policy.LandTimeout)
		p.Idle = cmp.Or(p.Idle, policy.LandIdle)
	}
	if p.Land != nil && p.Agent != nil {
		p.Land.Worker = judge.Worker{Agent: p.Agent, Args: p.Command[1:]}
	}
	if p.Jobs > 0 {
		p.Loop = true
		p.Request.Worktree = true
	}
}

// rules are those of a run that begins now. Its deadline is by the wall clock, which goes on while a laptop sleeps.
func (p *Plan) rules(now time.Time) policy.Rules {
	return policy.Rules{
		Jobs: max(p.Jobs, 1), Loop: p.Loop, Lands: p.Land != nil, Wait: p.Wait,
		Attempts: p.Attempts, MaxFailures: p.MaxFailures, Timeout: max(p.Timeout, 0), Idle: max(p.Idle, 0),
		Budget: policy.Spend{Cost: p.Settings.MaxCost, Tokens: p.Settings.MaxTokens}, Until: p.Settings.Until.From(now.Round(0)),
		FollowUps: p.Settings.FollowUps, HasClient: p.Agent != nil,
	}
}

// Alone reports whether the command has the caller's input and output to itself.
func (p *Plan) Alone() bool { return p.Jobs <= 1 && p.Land == nil }

// An Observer is told how a run goes, from several goroutines.
type Observer interface {
	// Began hands over a way to ask for the run's state at any time.
	Began(func() Status)
	Waiting(*api.Selection)
	Started(taken *api.Selection, attempt int)
	// Output is where the lines of an item's command go. Each write is one whole line.
	Output(id string) (stdout, stderr io.Writer)
	Ended(Result)
	Decided(queue.Entry)
	Warned(api.Warnings)
	// Note is anything else, under a word such as "paused".
	Note(label, text string)
}

// A Status is a run at one moment.
type Status struct {
	Jobs []JobStatus
	// Left counts the board's open items.
	Landed, Returned, Failed, Left int
	// Reviewing counts the reviews that are under way.
	Reviewing int
	// LandingSince is zero while no landing is under way.
	LandingSince time.Time
}

// A JobStatus is what one job is doing. Item is empty if that is nothing.
type JobStatus struct {
	Slot           int
	Item, LastLine string
	Since          time.Time
}
