package workspace

import (
	"os"
	"slices"
	"strconv"
)

// A runtime is an agent's client or a CI service, which shows in the environment
// of the commands that it starts.
type runtime struct {
	// program is a client's name, and empty for a service.
	program string
	prefix  string
	// The first of variables must be set. The rest tell jobs apart.
	variables []string
}

// Codex comes first because it alone hides the others' variables from its MCP
// servers. In any other order its shell and its server would be two actors.
var runtimes = []runtime{
	{"codex", "agent:codex-", []string{"CODEX_THREAD_ID"}},
	{"claude", "agent:claude-", []string{"CLAUDE_CODE_SESSION_ID"}},
	{"opencode", "agent:opencode-", []string{"OPENCODE_SESSION_ID"}},
	{"", "", []string{"FLOW_AGENTS_ACTOR"}},
	{"", "agent:github-", []string{"GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "GITHUB_JOB", "RUNNER_NAME"}},
	{"", "agent:gitlab-", []string{"CI_JOB_ID"}},
	{"", "agent:buildkite-", []string{"BUILDKITE_JOB_ID"}},
	{"", "agent:circleci-", []string{"CIRCLE_WORKFLOW_JOB_ID", "CIRCLE_NODE_INDEX"}},
	{"opencode", "agent:opencode-", []string{"OPENCODE_PID"}},
	{"gemini", "agent:gemini", []string{"GEMINI_CLI"}},
	{"gemini", "agent:gemini", []string{"GEMINI_SESSION_ID"}},
}

// runtimeIdentity names the caller after the agent session or CI job that runs it.
func runtimeIdentity(sessions ClaudeSessions) Identity {
	present := slices.DeleteFunc(slices.Clone(runtimes), func(r runtime) bool { return Variable(r.variables[0]) == "" })
	if len(present) == 0 {
		return Identity{}
	}
	r := innermost(present)
	actor := r.prefix + r.id(sessions)
	return Identity{Actor: actor, Source: r.variables[0], Inferred: true, runtime: actor}
}

// innermost chooses among runtimes that started one another. The first wins,
// unless it is a client that is seen to have started another of them.
func innermost(present []runtime) runtime {
	chosen := present[0]
	for _, other := range present[1:] {
		if chosen.program == "" || other.program == "" || other.program == chosen.program {
			continue
		}
		if depth := ancestorDepth(other.program); depth >= 0 && depth < ancestorDepth(chosen.program) {
			chosen = other
		}
	}
	return chosen
}

// id tells the session or the job apart from others of the same runtime.
func (r runtime) id(sessions ClaudeSessions) string {
	id := Variable(r.variables[0])
	switch r.program {
	case "claude":
		return sessions.first(id)
	case "gemini":
		// Only its hooks are told its session, but its process is above all that it starts.
		if depth := ancestorDepth(r.program); depth >= 0 {
			return "-" + strconv.Itoa(int(ancestors()[depth].pid))
		}
		return ""
	}
	for _, name := range r.variables[1:] {
		if part := Variable(name); part != "" {
			id += "-" + part
		}
	}
	return id
}

// AdoptCodexThread makes this process act as the commands of a Codex thread do.
// Codex gives the thread's id to those in their environment, but to an MCP
// server or a hook only with each call.
func AdoptCodexThread(id string) error {
	if Variable("CODEX_THREAD_ID") != "" {
		return nil
	}
	return os.Setenv("CODEX_THREAD_ID", id)
}
