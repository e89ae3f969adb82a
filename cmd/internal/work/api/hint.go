package api

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
)

// A Hint is the way out of a failure: words, with the commands and flags among
// them kept as data, so that each front end can name them in its own terms. As
// text and as JSON it is worded for the command line.
type Hint []Part

// A Part is [Text], a [Command], a [Flag] or another [Hint].
type Part interface {
	word(w Wording) string
}

// A Wording is how a front end names commands and flags.
type Wording struct {
	Command func(Command) string
	Flag    func(Flag) string
}

var commandLine = Wording{Command.String, Flag.String}

// Advise makes a hint from text, with the next of parts in place of each %s.
// With no parts the text is taken as it is, so it may be anybody's. A hint with no
// words is nil.
func Advise(text string, parts ...Part) Hint {
	var hint Hint
	for _, part := range parts {
		var before string
		before, text, _ = strings.Cut(text, "%s")
		hint = append(hint, Text(before), part)
	}
	if text != "" {
		hint = append(hint, Text(text))
	}
	if !slices.ContainsFunc(hint, func(part Part) bool { return part.word(commandLine) != "" }) {
		return nil
	}
	return hint
}

// Or offers another way out after h. Either may be empty.
func (h Hint) Or(other Hint) Hint {
	if len(h) == 0 || len(other) == 0 {
		return slices.Concat(h, other)
	}
	return Advise("%s; or %s", h, other)
}

// Names reports whether the hint has the flag, alone or in a command.
func (h Hint) Names(flag Flag) bool {
	return slices.ContainsFunc(h, func(part Part) bool {
		switch part := part.(type) {
		case Hint:
			return part.Names(flag)
		case Command:
			return slices.ContainsFunc(part.Options, func(o Option) bool { return o.Flag == flag })
		}
		return part == flag
	})
}

// In returns the hint as the text that w makes of it.
func (h Hint) In(w Wording) Hint { return Advise(h.word(w)) }

func (h Hint) word(w Wording) string {
	var text strings.Builder
	for _, part := range h {
		text.WriteString(part.word(w))
	}
	return text.String()
}

func (h Hint) String() string { return h.word(commandLine) }

// MarshalText words the hint for the command line.
func (h Hint) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads a hint that has been worded, as text.
func (h *Hint) UnmarshalText(text []byte) error {
	*h = Advise(string(text))
	return nil
}

// Text is words, which every front end shows as they are.
type Text string

func (t Text) word(Wording) string { return string(t) }

// A Flag is an option's name on the command line, less its hyphens.
type Flag string

func (f Flag) String() string        { return "--" + string(f) }
func (f Flag) word(w Wording) string { return w.Flag(f) }

// A Command is one call of the tool.
type Command struct {
	// Name is empty for the bare command, which is next.
	Name    string
	Args    []string
	Options []Option
}

// An Option is a flag that is given, and its value if it takes one.
type Option struct {
	Flag  Flag
	Value string
}

// Run is the command with that name and arguments.
func Run(name string, args ...string) Command { return Command{Name: name, Args: args} }

// With adds a flag that takes no value.
func (c Command) With(flag Flag) Command { return c.Set(flag, "") }

// Set adds a flag and its value.
func (c Command) Set(flag Flag, value string) Command {
	c.Options = append(slices.Clip(c.Options), Option{flag, value})
	return c
}

// Line is the command as a shell takes it.
func (c Command) Line() string {
	words := append([]string{"git pull-work"}, strings.Fields(c.Name)...)
	var args, options []string
	for _, arg := range c.Args {
		args = append(args, plain.Arg(arg))
	}
	for _, option := range c.Options {
		options = append(options, option.Flag.String())
		if option.Value != "" {
			options = append(options, plain.Arg(option.Value))
		}
	}
	if slices.ContainsFunc(c.Args, func(arg string) bool { return len(arg) > 1 && arg[0] == '-' }) { // it would be read as a flag
		return strings.Join(slices.Concat(words, options, []string{"--"}, args), " ")
	}
	return strings.Join(slices.Concat(words, args, options), " ")
}

// String is Line, quoted to stand in a sentence.
func (c Command) String() string        { return "`" + c.Line() + "`" }
func (c Command) word(w Wording) string { return w.Command(c) }
