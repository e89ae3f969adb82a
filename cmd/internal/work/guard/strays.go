package guard

import (
	"context"
	"strings"

	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// commitsOnTarget reports whether a run's agent, which has a branch of its own, is making a commit on the target.
func (h *Hooks) commitsOnTarget(ctx context.Context) bool {
	if !strays.Watched(h.WS.Repo) {
		return false
	}
	branch, _, _ := h.WS.Repo.Head(ctx) // what gets past is noticed afterwards
	return branch != "" && branch == h.targetBranch(ctx)()
}

// pushesToTarget is commitsOnTarget for a push, given the hook's input.
func (h *Hooks) pushesToTarget(ctx context.Context, refs string) bool {
	if !strays.Watched(h.WS.Repo) {
		return false
	}
	target := "refs/heads/" + h.targetBranch(ctx)()
	for line := range strings.Lines(refs) {
		// A line is "local-ref local-id remote-ref remote-id".
		if fields := strings.Fields(line); len(fields) == 4 && fields[2] == target {
			return true
		}
	}
	return false
}

// refuseStray does not name the override, which is for whoever starts the run.
func (h *Hooks) refuseStray(ctx context.Context, answer *Answer, hook string) {
	answer.Error = api.Fail(api.Refused, api.ReasonSupervised, "you were started by a run, and only that run may change "+h.targetBranch(ctx)(),
		"make your changes and commit them in the worktree that you were started in, on its own branch")
	if reason := workspace.Variable("KIWI_OVERRIDE"); reason != "" {
		guard, _ := h.guard(ctx) // it only names the actor for the journal
		h.override(ctx, answer, guard, hook+": "+reason)
	}
}
