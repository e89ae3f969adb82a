package agents

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
)

const (
	// mostDenials bounds how many of one session are kept, and mostRules the rules of each.
	mostDenials = 1000
	mostRules   = 5
	// mostCalls bounds the calls that wait for their results.
	mostCalls = 1000
)

// A Denial is something that the client refused to do for its agent.
type Denial struct {
	// Command is the agent's own text, cut to one short line and without secrets. For a tool other than the shell it begins with the tool's name.
	Command string `json:"command"`
	// Allow has the entries of config allow that would let it run. It is empty if none would, or if the command is known to do harm or to run anything.
	Allow []string `json:"allow"`
}

// Denials returns what the client has refused, each once. more is set if there were too many to keep.
func (t *Transcript) Denials() (denials []Denial, more bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.denials), t.moreDenials
}

// A toolCall is a use of one of the client's tools.
type toolCall struct{ tool, subject string }

func (c toolCall) isShell() bool {
	return slices.Contains([]string{"bash", "shell", "run_shell_command"}, strings.ToLower(c.tool))
}

// awaits keeps a call for a client that refuses it only by its id.
func (t *Transcript) awaits(id string, c toolCall) {
	if t.calls == nil || len(t.calls) >= mostCalls {
		t.calls = map[string]toolCall{}
	}
	c.subject = c.subject[:min(len(c.subject), longestLine+1)]
	t.calls[id] = c
}

func (t *Transcript) denied(c toolCall) {
	const longest = 200
	if strings.TrimSpace(c.subject) == "" || t.moreDenials {
		return
	}
	// Far more is read than is kept, since a secret that was cut would not be known.
	text := secrets.HideInCommand(plain.Clip(c.subject, 20*longest))
	denial := Denial{Allow: []string{}}
	if c.isShell() {
		denial.Allow = append(denial.Allow, t.launch.list.remedy(c.subject, text)...)
	} else {
		text = c.tool + " " + text
	}
	denial.Command = plain.Brief(text, longest)
	isSame := func(d Denial) bool { return d.Command == denial.Command && slices.Equal(d.Allow, denial.Allow) }
	switch {
	case slices.ContainsFunc(t.denials, isSame):
	case len(t.denials) == mostDenials:
		t.moreDenials = true
	default:
		t.denials = append(t.denials, denial)
	}
}
