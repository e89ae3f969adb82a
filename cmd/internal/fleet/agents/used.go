package agents

import (
	"cmp"

	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/plain"
)

// Usage returns what the client has used so far, by its events or else by its own record of the session.
func (t *Transcript) Usage() usage.Amount {
	used, _ := t.used()
	return used
}

// Model returns the model that the client says it used, or "".
func (t *Transcript) Model() string {
	const longest = 100
	_, model := t.used()
	return plain.Clip(plain.Line(model), longest)
}

func (t *Transcript) used() (usage.Amount, string) {
	t.mu.Lock()
	reported := t.usage
	model := t.model
	files := t.files
	session := t.session
	endedWell := t.ending.well
	t.mu.Unlock()
	recorded, answered := files.read(session)
	// An event may name only a router, such as "auto".
	model = cmp.Or(answered, model)
	if recorded.InputTokens <= reported.InputTokens {
		return reported, model
	}
	recorded.Partial = !endedWell
	return recorded, model
}
