package agents

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Terms are the model and the caps of one attempt or review. A zero field leaves the choice to the client.
type Terms struct {
	// Model takes the place of one in the user's own arguments. It may be a reference, as for [Preset.ModelName].
	Model string
	// MaxCost is in dollars. A client gets whichever cap it can keep by itself, or the user's own if that is lower.
	MaxCost   float64
	MaxTokens int64
}

var claudeBudget = choice{long: "--max-budget-usd"}

// MeasuresCost reports whether the client says what its work cost.
func (p *Preset) MeasuresCost() bool { return p.measuresCost }

// StopSignal is the signal at which the client still reports what it has used, or nil if none is better than another.
func (p *Preset) StopSignal() os.Signal { return p.stopSignal }

// ModelIn returns the model that the user's own arguments choose, or "".
func (p *Preset) ModelIn(args []string) string {
	values, _ := p.model.take(args)
	if len(values) > 0 {
		return values[len(values)-1]
	}
	if p.modelSetting != nil {
		return p.modelSetting(args)
	}
	return ""
}

// ModelName returns a reference of the form MODEL@PROVIDER in the client's own spelling. Other names are unchanged.
func (p *Preset) ModelName(ref string) string {
	at := strings.LastIndex(ref, "@")
	if at <= 0 || !isProvider(ref[at+1:]) {
		return ref
	}
	if p.namesProvider {
		return ref[at+1:] + "/" + ref[:at]
	}
	return ref[:at]
}

// isProvider tells a provider from the version that follows an at sign in Vertex AI's names, as in claude-opus-4@20250514.
func isProvider(name string) bool {
	isVersion := name == "latest" || name == "default"
	return name != "" && unicode.IsLetter(rune(name[0])) && !isVersion && !strings.Contains(name, "/")
}

// stated are terms as a client's flags. rest are the user's arguments without those that they replace.
type stated struct {
	flags, rest []string
	capped      bool
}

func (p *Preset) under(terms Terms, environ, args []string) (stated, error) {
	s := stated{rest: args}
	if terms.Model != "" {
		name := p.ModelName(terms.Model)
		if strings.HasPrefix(name, "-") || strings.ContainsFunc(name, unicode.IsControl) {
			return stated{}, fmt.Errorf("%q is not the name of a model", terms.Model)
		}
		_, s.rest = p.model.take(args)
		s.flags = []string{p.model.long + "=" + name}
	}
	if p.limit == nil {
		return s, nil
	}
	caps, rest := p.limit(terms, environ, s.rest)
	return stated{flags: slices.Concat(s.flags, caps), rest: rest, capped: len(caps) > 0}, nil
}

func limitClaude(terms Terms, _, args []string) (flags, rest []string) {
	if terms.MaxCost <= 0 {
		return nil, args
	}
	own, rest := claudeBudget.take(args)
	for _, text := range own {
		value, err := strconv.ParseFloat(text, 64)
		if err == nil && value < terms.MaxCost {
			return nil, args
		}
	}
	// It refuses zero, to which a remainder might be rounded.
	const parts = 1e6
	return []string{claudeBudget.long + "=" + strconv.FormatFloat(max(math.Round(terms.MaxCost*parts), 1)/parts, 'f', -1, 64)}, rest
}

// take returns the values that args give the flag, and the other arguments.
func (c choice) take(args []string) (values, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return values, append(rest, args[i:]...)
		}
		flag, found := c.read(args[i], args[i+1:])
		if !found {
			rest = append(rest, args[i])
			continue
		}
		values = append(values, strings.TrimPrefix(flag, c.long+"="))
		if args[i] == c.long || args[i] == c.short {
			i++
		}
	}
	return values, rest
}

// codexModelSetting returns the model that a setting among args chooses. The flag outranks it.
func codexModelSetting(args []string) (model string) {
	settings, _ := codexConfig.take(args)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if strings.TrimSpace(key) == "model" {
			model = strings.Trim(value, ` "'`)
		}
	}
	return model
}
