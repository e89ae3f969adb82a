package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/denials"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
)

// Denied is what agents' clients refused to run. By itself it needs nobody.
type Denied struct {
	// Commands are those of each item's latest attempt, the latest first.
	Commands []DeniedCommand `json:"commands"`
	// ConfigLine takes the place of allow in the config. It is empty if no command is worth allowing.
	ConfigLine string `json:"config_line,omitempty"`
}

// A DeniedCommand is one that was refused to an item's agent.
type DeniedCommand struct {
	ID     string `json:"id"`
	Client string `json:"client"`
	agents.Denial
}

// addDenied lists what was refused since then, and names it in the need of each item that failed or asked.
func (r *Report) addDenied(v *backlog.View, since time.Time) {
	attempts := denials.All(v.WS.Repo)
	if len(attempts) == 0 {
		return
	}
	allowed := v.WS.Config.Fleet.Allow
	if commands, err := v.WS.Commands(v.Ctx); err == nil { // otherwise a run says what is wrong
		allowed = commands.Fleet.Allow
	}
	var recent []DeniedCommand
	for _, attempt := range attempts {
		commands := stillDenied(attempt, allowed)
		if !attempt.Ended.Before(since) {
			recent = append(recent, commands...)
		}
		for i, need := range r.NeedsYou {
			isStuck := need.Kind == Failed || need.Kind == Question
			if isStuck && need.ID == attempt.ID && len(commands) > 0 {
				r.NeedsYou[i].Message += " (" + wordDenied(commands, allowed) + ")"
			}
		}
	}
	if len(recent) > 0 {
		r.Denied = &Denied{Commands: recent, ConfigLine: allowLine(recent, allowed)}
	}
}

// stillDenied leaves out the commands that have been allowed since. Those with a remedy come first.
func stillDenied(attempt denials.Attempt, allowed []string) []DeniedCommand {
	var mendable, others []DeniedCommand
	for _, denial := range attempt.Denials {
		command := DeniedCommand{attempt.ID, attempt.Client, denial}
		command.Allow = slices.DeleteFunc(slices.Clone(denial.Allow), func(rule string) bool { return agents.Allows(allowed, rule) })
		if len(command.Allow) > 0 {
			mendable = append(mendable, command)
		} else if len(denial.Allow) == 0 {
			others = append(others, command)
		}
	}
	return append(mendable, others...)
}

// wordDenied keeps the commands that the line would allow apart from the rest.
func wordDenied(commands []DeniedCommand, allowed []string) string {
	const few = 3
	var mendable, others []string
	for _, command := range commands {
		if len(command.Allow) > 0 {
			mendable = append(mendable, "`"+command.Command+"`")
		} else {
			others = append(others, "`"+command.Command+"`")
		}
	}
	words := commands[0].Client + " refused "
	if len(mendable) == 0 {
		return words + plain.Some(others, few)
	}
	if len(others) > 0 {
		words += plain.Some(others, few) + ". It also refused "
	}
	return words + plain.Some(mendable, few) + "; to allow that, put this in " + config.Path + ": " + allowLine(commands, allowed)
}

// allowLine returns the config's line with what commands lack added, or "" if that is nothing.
func allowLine(commands []DeniedCommand, allowed []string) string {
	rules := slices.Clone(allowed)
	for _, command := range commands {
		for _, rule := range command.Allow {
			if !agents.Allows(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	if len(rules) == len(allowed) {
		return ""
	}
	for i, rule := range rules {
		rules[i] = strconv.Quote(rule)
	}
	return "allow: [" + strings.Join(rules, ", ") + "]"
}
