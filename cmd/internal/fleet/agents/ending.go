package agents

import (
	"net/http"
	"regexp"
	"sync"
)

// statusOverloaded is Anthropic's.
const statusOverloaded = 529

// An ending is what a client's events say of how its turn has gone so far.
type ending struct {
	// well is set once the client says that the turn is complete.
	well bool
	// trouble is its last error, unless the model has answered since. limited is set if that was a usage limit or an overload.
	trouble string
	limited bool
	reset   reset
	// capped is set if it stopped at a cap of its own.
	capped bool
}

// FinalMessage returns the message that ended the agent's turn. It reports false if the client
// did not say that the turn ended well, or if the agent used a tool after its last message.
func (t *Transcript) FinalMessage() (string, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ending.well || !t.messages.latest {
		return "", false
	}
	return t.messages.last, true
}

// Trouble returns the client's last error, unless its model has answered since.
func (t *Transcript) Trouble() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ending.trouble
}

// Limited reports whether the provider was turning the client away for now, by the client's
// own errors. What the agent or a tool said never counts.
func (t *Transcript) Limited() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ending.limited
}

// Capped reports whether the client ended at the cap that its [Terms] gave it, and not at a lower one of the user's.
func (t *Transcript) Capped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ending.capped && !t.launch.uncapped
}

// Exited takes in the status of a client that has ended, which may tell of a limit.
func (t *Transcript) Exited(status int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.preset.exited != nil {
		t.preset.exited(&t.ending, status)
	}
}

// isLimit tells a usage limit or an overload from other errors. status is that of HTTP, or 0 if it is not known.
func isLimit(status int, message string) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, statusOverloaded:
		return true
	}
	return limitWords().MatchString(message)
}

var limitWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(usage|rate)[ _-]?limit|quota|overloaded|too many requests|resource_exhausted|` +
		`out of credits|at capacity|no capacity|your capacity|high demand|service unavailable`)
})
