package planner

import (
	"path/filepath"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
)

// The bounds of a plan, where neither its caller nor the config has lower ones.
const (
	UsualTimeout = 30 * time.Minute
	UsualCost    = 10
	UsualTokens  = 20_000_000
)

// An Agent is who plans: a client, or else a command.
type Agent struct {
	Client *agents.Preset
	// Args are the user's flags for the client, or else the command with its arguments.
	Args  []string
	Model string
	// Timeout bounds each try. It is negative for no limit, and zero for the usual one.
	Timeout time.Duration
	// Budget has the caller's changes to MaxCost and MaxTokens, which bound all tries together.
	Budget []func(*config.Fleet)
}

// budget returns the bounds that the agent can be held to. It refuses one that the caller asked for in vain.
func (a Agent) budget(configured config.Fleet) (agents.Terms, error) {
	bounds := config.Fleet{MaxCost: UsualCost, MaxTokens: UsualTokens}.Within(configured)
	var asked config.Fleet
	for _, change := range a.Budget {
		change(&bounds)
		change(&asked)
	}
	switch {
	case a.Client == nil && (asked.MaxCost > 0 || asked.MaxTokens > 0):
		return agents.Terms{}, api.Fail(api.Invalid, api.ReasonNotMeasurable, "a budget cannot be enforced, since a command of your own does not report what it uses",
			"use a known agent with %s NAME, or limit the command with %s", api.Flag("agent"), api.Flag("timeout"))
	case a.Client == nil:
		return agents.Terms{}, nil
	case a.Client.MeasuresCost():
		return agents.Terms{MaxCost: bounds.MaxCost, MaxTokens: bounds.MaxTokens}, nil
	case asked.MaxCost > 0:
		return agents.Terms{}, api.Fail(api.Invalid, api.ReasonNotMeasurable, "--max-cost cannot be enforced, since "+a.Client.Name+" reports tokens but not their cost",
			"use %s N instead", api.Flag("max-tokens"))
	}
	return agents.Terms{MaxTokens: bounds.MaxTokens}, nil
}

// program returns the agent's file. A command's is found from the caller's folder, since the checkout may lack it.
func (a Agent) program() (string, error) {
	if a.Client != nil {
		return consult.Planner.Program(a.Client)
	}
	path, err := process.Find(a.Args[0], a.Args[1:]...)
	if err != nil {
		return "", api.CannotRun(a.Args[0], err, api.Advise("name a program on PATH, or give its path"))
	}
	return filepath.Abs(path)
}

func (a Agent) name() string {
	if a.Client != nil {
		return a.Client.Name
	}
	return filepath.Base(a.Args[0])
}
