package workspace

import (
	"cmp"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// sessionsKept is as long as Claude Code keeps a session to resume.
const sessionsKept = 30 * 24 * time.Hour

// ClaudeSessions keeps Claude Code one actor across /clear, which gives its shell a new
// session id and leaves its MCP servers the old one.
type ClaudeSessions struct {
	// firstIDs has that first id, under the ids of later sessions and under the client's process.
	firstIDs state.Table[string]
}

// ClaudeSessionsOf returns those that have run in a clone.
func ClaudeSessionsOf(repo *gitstore.Repo) ClaudeSessions {
	return ClaudeSessions{firstIDs: state.Table[string]{Folder: repo.State().Folder("sessions")}}
}

// Start notes that Claude Code has begun the session id, at its start or by
// clearing the one before.
func (s ClaudeSessions) Start(id string, cleared bool) error {
	pid := Variable("CLAUDE_PID")
	if id == "" || pid == "" {
		return nil
	}
	process := "process " + pid
	if first, ok := s.firstIDs.Get(process); ok && cleared {
		return s.firstIDs.Put(id, first)
	}
	s.firstIDs.Trim(sessionsKept)
	return s.firstIDs.Put(process, s.first(id))
}

// first returns the id of the session that id continues, or else id.
func (s ClaudeSessions) first(id string) string {
	first, _ := s.firstIDs.Get(id)
	return cmp.Or(first, id)
}
