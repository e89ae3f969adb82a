package workspace

import (
	"cmp"
	"time"

	"pullwork/gitstore/state"
)

// sessionsKept is as long as Claude Code keeps a session to resume.
const sessionsKept = 30 * 24 * time.Hour

// sessions keeps Claude Code one actor across /clear, which gives its shell a new
// session id and leaves its MCP servers the old one. It holds that first id, under
// the ids of later sessions and under the client's process.
func (ws *Workspace) sessions() state.Table[string] {
	return state.Table[string]{Folder: ws.Repo.State().Folder("sessions")}
}

// StartClaudeSession notes that Claude Code has begun the session id, at its
// start or by clearing the one before.
func (ws *Workspace) StartClaudeSession(id string, cleared bool) error {
	table := ws.sessions()
	pid := Variable("CLAUDE_PID")
	if id == "" || pid == "" {
		return nil
	}
	process := "process " + pid
	if first, ok := table.Get(process); ok && cleared {
		return table.Put(id, first)
	}
	table.Trim(sessionsKept)
	return table.Put(process, ws.firstSession(id))
}

// firstSession returns the id of the session that id continues, or else id.
func (ws *Workspace) firstSession(id string) string {
	first, _ := ws.sessions().Get(id)
	return cmp.Or(first, id)
}
