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
	// Incomplete has the ids of the items whose attempts were refused more commands than are kept.
	Incomplete []string `json:"incomplete,omitempty"`
}

// A DeniedCommand is one that was refused to an item's agent.
type DeniedCommand struct {
	ID     string `json:"id"`
	Client string `json:"client"`
	agents.Denial
	// NowAllowed is set if the config has gained all that the command lacked. Allow is then empty.
	NowAllowed bool `json:"now_allowed,omitempty"`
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
	var recent Denied
	for _, attempt := range attempts {
		commands := deniedIn(attempt, allowed)
		if !attempt.Ended.Before(since) {
			recent.Commands = append(recent.Commands, commands...)
			if attempt.More {
				recent.Incomplete = append(recent.Incomplete, attempt.ID)
			}
		}
		for i, need := range r.NeedsYou {
			isStuck := need.Kind == Failed || need.Kind == Question
			if isStuck && need.ID == attempt.ID && len(commands) > 0 {
				r.NeedsYou[i].Message += " (" + wordDenied(commands, allowed) + ")"
			}
		}
	}
	if len(recent.Commands) > 0 {
		recent.ConfigLine = allowLine(recent.Commands, allowed)
		r.Denied = &recent
	}
}

// deniedIn returns an attempt's commands, each with what the config still lacks. Those with a remedy come first.
func deniedIn(attempt denials.Attempt, allowed []string) []DeniedCommand {
	var mendable, others []DeniedCommand
	for _, denial := range attempt.Denials {
		command := DeniedCommand{ID: attempt.ID, Client: attempt.Client, Denial: denial}
		command.Allow = slices.DeleteFunc(slices.Clone(denial.Allow), func(rule string) bool { return agents.Allows(allowed, rule) })
		if len(command.Allow) > 0 {
			mendable = append(mendable, command)
			continue
		}
		command.NowAllowed = len(denial.Allow) > 0
		others = append(others, command)
	}
	return append(mendable, others...)
}

// wordDenied keeps the commands that the line would allow, and those that are allowed by now, apart from the rest.
func wordDenied(commands []DeniedCommand, allowed []string) string {
	const few = 3
	var mendable, mended, others []string
	for _, command := range commands {
		quoted := "`" + command.Command + "`"
		switch {
		case len(command.Allow) > 0:
			mendable = append(mendable, quoted)
		case command.NowAllowed:
			mended = append(mended, quoted)
		default:
			others = append(others, quoted)
		}
	}
	var parts []string
	if len(others) > 0 {
		parts = append(parts, plain.Some(others, few))
	}
	if len(mended) > 0 {
		parts = append(parts, plain.Some(mended, few)+", which `allow` in the config now permits; a run that is under way uses that once it is committed on the target branch")
	}
	if len(mendable) > 0 {
		parts = append(parts, plain.Some(mendable, few)+"; to allow that, commit this in "+config.Path+": "+allowLine(commands, allowed))
	}
	return commands[0].Client + " refused " + strings.Join(parts, ". It also refused ")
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
