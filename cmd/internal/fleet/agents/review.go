package agents

import (
	"slices"
	"strings"
)

// A Reading is one review, for which a client may read a checkout and do nothing else. Its paths are absolute.
type Reading struct {
	// Prompt is the text itself.
	Prompt string
	// Checkout is where the client starts.
	Checkout string
	// Scratch is a folder outside it, for files that last as long as the client runs.
	Scratch string
	// Args are the user's own arguments for the same client as a worker.
	Args []string
	// Environ is the environment that the client inherits.
	Environ []string
	Terms   Terms
}

// A choice is a flag that chooses a model, a provider or a profile, and so can widen no permission.
type choice struct {
	long, short string
	// alone marks a flag that takes no value.
	alone bool
	// allows, if it is set, tells the values that only choose.
	allows func(value string) bool
}

// Review says how to start the client in a fresh session that can only read.
func (p *Preset) Review(reading Reading) (Launch, error) {
	terms, err := p.under(reading.Terms, reading.Environ, reading.Args)
	if err != nil {
		return Launch{}, err
	}
	reading.Args = p.chosen(terms.rest)
	confined, err := p.confine(reading)
	if err != nil {
		return Launch{}, err
	}
	return Launch{
		Args:     slices.Concat([]string{p.Name}, p.args, confined.args, terms.flags, reading.Args),
		Env:      confined.env,
		Stdin:    p.withoutMentions(reading.Prompt),
		environ:  reading.Environ,
		uncapped: !terms.capped,
	}, nil
}

// ReviewerImports reports whether the client, even as a reviewer, loads each file that its instructions name as @PATH.
func (p *Preset) ReviewerImports() bool { return p.reviewerImports }

// Silence says why the client may have printed nothing for long, or is "".
func (p *Preset) Silence() string { return p.silence }

// ReviewerArgs returns those of the user's arguments for a worker that a reviewer gets too.
func (p *Preset) ReviewerArgs(args []string) []string { return p.chosen(args) }

// chosen returns the choices among the user's arguments. Each is joined to its value, which can then pass for no flag.
func (p *Preset) chosen(args []string) (kept []string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		for _, c := range p.choices {
			if flag, found := c.read(arg, args[i+1:]); found {
				kept = append(kept, flag)
			}
		}
	}
	return kept
}

// read returns the choice that arg makes, in its long form. rest are the arguments after it.
func (c choice) read(arg string, rest []string) (flag string, found bool) {
	if c.alone {
		return arg, arg == c.long
	}
	var value string
	hasShort := c.short != "" && strings.HasPrefix(arg, c.short)
	switch {
	case arg == c.long, hasShort && arg == c.short:
		if len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
			value = rest[0]
		}
	case strings.HasPrefix(arg, c.long+"="):
		value = arg[len(c.long)+1:]
	case hasShort:
		value = strings.TrimPrefix(arg[len(c.short):], "=")
	}
	allowed := c.allows == nil || c.allows(value)
	return c.long + "=" + value, value != "" && allowed
}
