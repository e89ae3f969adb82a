// Package briefing writes and reads the handoff of a selection pass: the prompt that
// tells an agent what to do, and the record of how its item was chosen.
package briefing
