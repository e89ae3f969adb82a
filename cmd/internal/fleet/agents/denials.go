package agents

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/secret"
)

// mostDenials bounds how many of one session are kept.
const mostDenials = 20

// A Denial is a command that the client refused to run for its agent.
type Denial struct {
	// Command is the agent's own text, cut to one short line and without secrets.
	Command string
}

// Denials returns the commands that the client has refused, each once.
func (t *Transcript) Denials() []Denial {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.denials)
}

func (t *Transcript) denied(command string) {
	denial := Denial{Command: plain.Clip(plain.Line(secret.Hide(strings.TrimSpace(command))), widestLine)}
	if denial.Command != "" && len(t.denials) < mostDenials && !slices.Contains(t.denials, denial) {
		t.denials = append(t.denials, denial)
	}
}
