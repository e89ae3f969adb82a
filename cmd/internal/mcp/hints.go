package mcp

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
)

// toolHint words a failure's next step for a caller that has tools, and perhaps
// no shell.
func toolHint(failure *api.Error) api.Hint {
	switch {
	case failure.Reason == api.ReasonNotHolder:
		return api.Advise("only its holder may do that; take other work with pull_work")
	case failure.Reason == api.ReasonWIPLimit && !failure.Hint.Names("actor"):
		// Sub-agents share their server, and so the name that it was started with.
		return api.Advise("%s; if another agent shares your name, pass an actor of your own", inTools(failure.Hint))
	case failure.Hint != nil:
		return inTools(failure.Hint)
	case failure.Kind == api.Invalid:
		return api.Advise("correct that argument and call the tool again")
	default:
		return api.Advise("call work_status to see where things stand; if this persists, tell the user")
	}
}

// inTools names tools and their arguments in place of commands and flags. What no
// tool stands for is worded as on the command line.
func inTools(hint api.Hint) api.Hint {
	return hint.In(api.Wording{Command: toolCall, Flag: func(flag api.Flag) string { return cmp.Or(argumentFor(flag), flag.String()) }})
}

// withoutOffline is inTools for a tool that cannot be told to stay offline, as its server can.
func withoutOffline(hint api.Hint) api.Hint {
	return hint.In(api.Wording{Command: toolCall, Flag: func(flag api.Flag) string { return flag.String() + " on this server's command line" }})
}

func toolCall(command api.Command) string {
	tool := map[string]string{
		"": "pull_work", "next": "pull_work", "show": "work_show", "done": "work_done", "status": "work_status", "drift": "work_drift",
		"replan": "work_replan", "claim": "kiwi_claim", "release": "kiwi_release", "claims": "kiwi_claims_list",
		"new": "kiwi_task_create", "note": "kiwi_task_progress", "list": "work_show",
		"ask": "work_ask", "answer": "work_answer", "reject": "work_reject", "stop": "work_stop", "undo": "work_undo",
	}[command.Name]
	switch {
	case tool == "":
		return command.String()
	case len(command.Args)+len(command.Options) == 0:
		return tool
	case command.Name == "list":
		return "kiwi_eligible"
	}
	var arguments []string
	for _, arg := range command.Args {
		arguments = append(arguments, plain.Arg(arg))
	}
	for _, option := range command.Options {
		argument := argumentFor(option.Flag)
		if argument == "" {
			return command.String()
		} else if option.Value != "" {
			argument += ": " + plain.Arg(option.Value)
		}
		arguments = append(arguments, argument)
	}
	return tool + "(" + strings.Join(arguments, ", ") + ")"
}

// argumentFor returns the tools' name for a flag, or "" if they have none.
func argumentFor(flag api.Flag) string {
	switch flag {
	case "worktree":
		return "new_worktree"
	case "lease":
		return "lease_duration"
	case "actor", "accept-gap", "authorized-by", "bypass-board", "dry-run", "force", "offline", "feedback", "no-overlap", "replan",
		"rationale", "reason", "reclaim", "resume", "stale", "wip", "drop", "dependents", "no-check", "now":
		return strings.ReplaceAll(string(flag), "-", "_")
	}
	return ""
}
