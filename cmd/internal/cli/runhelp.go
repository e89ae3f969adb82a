package cli

import "pullwork/cmd/internal/cli/cmdline"

// firstRun is what to suggest once there are items. It changes nothing, and shows what a night would do.
const firstRun = "git pull-work run --agent NAME --land --dry-run"

// runFlagGroups orders the many flags of run in its help, with those of a first night at the top.
var runFlagGroups = []cmdline.FlagGroup{
	{Title: "Flags for a first night", Names: []string{"agent", "jobs", "land", "check", "max-cost", "until", "dry-run"}},
	{Title: "Limits", Names: []string{"max-tokens", "timeout", "idle", "attempts", "max-failures", "follow-ups"}},
	{Title: "Agents and their worktrees", Names: []string{"models", "setup", "sandbox", "notify", "worktree", "loop", "wait"}},
	{Title: "Reviewing and landing, with --land", Names: []string{
		"review-agent", "review", "no-review", "no-check", "checks", "squash", "push", "pr", "stack",
	}},
	{Title: "Choosing items", Names: []string{
		"label", "priority", "milestone", "assignee", "under", "no-overlap", "reclaim", "replan", "accept-gap", "bypass-board", "rationale",
	}},
	{Title: "Leases", Names: []string{"lease", "wip", "offline", "resume", "force", "authorized-by", "reason"}},
}
