package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"pullwork/cmd/internal/config"
)

// fleetFlags adds run's flags that replace config keys of the same names. Each that is given appends to changes.
func fleetFlags(flags *pflag.FlagSet, changes *[]func(*config.Fleet)) {
	flags.Func("max-cost", "start no more work once the agents and reviews have cost `DOLLARS`",
		replaces(changes, config.ParseCost, func(f *config.Fleet) *float64 { return &f.MaxCost }))
	flags.Func("max-tokens", "start no more work once the agents and reviews have used `N` tokens, such as 20M",
		replaces(changes, config.ParseTokens, func(f *config.Fleet) *int64 { return &f.MaxTokens }))
	flags.Func("until", "start no more work after `TIME`, such as 07:00 or 8h",
		replaces(changes, config.ParseDeadline, func(f *config.Fleet) *config.Deadline { return &f.Until }))
	flags.Func("follow-ups", "start at most `N` of the items that agents add during this run (default "+strconv.Itoa(config.UsualFollowUps)+")",
		replaces(changes, parseFollowUps, func(f *config.Fleet) *int { return &f.FollowUps }))
	flags.Func("models", "start each item with the first model in the list `A,B`, and use the next after each failure",
		replaces(changes, parseModels, func(f *config.Fleet) *[]string { return &f.Models }))
	flags.Func("notify", "run the shell command `CMD` whenever something needs you, and at the end; it gets JSON on standard input",
		replaces(changes, func(line string) (string, error) { return line, nil }, func(f *config.Fleet) *string { return &f.Notify }))
	flags.BoolFunc("sandbox", "keep agents, set-ups and checks from writing outside their worktrees; needs bubblewrap",
		replaces(changes, strconv.ParseBool, func(f *config.Fleet) *bool { return &f.Sandbox }))
}

// replaces returns the reader of a flag whose value takes the place of one field.
func replaces[T any](changes *[]func(*config.Fleet), parse func(string) (T, error), field func(*config.Fleet) *T) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		*changes = append(*changes, func(f *config.Fleet) { *field(f) = value })
		return err
	}
}

func parseFollowUps(text string) (int, error) {
	most, err := strconv.Atoi(text)
	if err != nil || most < 0 {
		return 0, errors.New("write a whole number, 0 or more")
	}
	return most, nil
}

func parseModels(text string) ([]string, error) {
	names := strings.Split(text, ",")
	for at, name := range names {
		names[at] = strings.TrimSpace(name)
	}
	return config.ParseModels(names)
}
