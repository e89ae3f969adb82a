package agents

import "strings"

// longestMessage bounds the memory that a message in many parts may take. No model writes as much at once.
const longestMessage = 1 << 20

// messages follows what an agent says to the user.
type messages struct {
	// last is the latest whole message, and id the client's name for it.
	last, id string
	// latest is set until the agent uses a tool.
	latest bool
	// pieces are those of a message that may not be whole yet.
	pieces []byte
}

// add takes a whole text. Texts with one id, unless that is empty, are the parts of one message.
func (m *messages) add(id, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	continues := id != "" && id == m.id
	if continues && len(m.last) < longestMessage {
		text = m.last + "\n" + text
	}
	m.last = text
	m.id = id
	m.latest = true
}

// extend takes the next piece of a message.
func (m *messages) extend(piece string) {
	if len(m.pieces) >= longestMessage {
		m.pieces = nil
	}
	m.pieces = append(m.pieces, piece...)
}

// complete says that no piece is missing.
func (m *messages) complete() {
	m.add("", string(m.pieces))
	m.pieces = nil
}
