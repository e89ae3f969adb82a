package agents

import (
	"slices"
	"strings"
)

// sessionVariables are those by which a client tells its commands of its own session. A star ends a prefix.
// Variables that hold a login or a setting are not among them.
const sessionVariables = "AI_AGENT, CLAUDECODE, CLAUDE_PID, CLAUDE_ENV_FILE, CLAUDE_PROJECT_DIR, CLAUDE_EFFORT, " +
	"CLAUDE_CODE_SESSION_ID, CLAUDE_CODE_SESSION_ATTENDED, CLAUDE_CODE_ENTRYPOINT, CLAUDE_CODE_EXECPATH, CLAUDE_CODE_SSE_PORT, " +
	"CLAUDE_CODE_CHILD_*, CLAUDE_CODE_MESSAGING_*, CLAUDE_CODE_STARTER_*, " +
	"CODEX_THREAD_ID, CODEX_SESSION_ID, CODEX_TOOL_CALL_ID, CODEX_CI, CODEX_VERSION, " +
	"GEMINI_CLI, GEMINI_CLI_IN_SHELL, GEMINI_CLI_NO_RELAUNCH, GEMINI_CLI_SESSION_ID, GEMINI_SESSION_ID, GEMINI_PROJECT_DIR, GEMINI_CLI_IDE_*, " +
	"OPENCODE, OPENCODE_PID, OPENCODE_SESSION_ID"

// WithoutSession drops from env the marks of a client's session in which the caller may run. With
// them another client would refuse to start or would report to that session, and a command would pass for its agent.
func WithoutSession(env []string) []string {
	names := listed(sessionVariables)
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(names, func(pattern string) bool { return fits(name, pattern) })
	})
}
