package guard

import (
	"context"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// Edit says why a commit that changed a file would be refused, before it is
// changed. It writes nothing.
func (h *Hooks) Edit(ctx context.Context, file string) ([]Violation, error) {
	path, err := gitstore.Canonical(h.WS.Repo.Root, file)
	if err != nil || !h.inUse() || workspace.Variable("KIWI_OVERRIDE") != "" {
		return nil, nil // what is not among the repository's files has no lease
	}
	guard, err := h.guard(ctx)
	if err != nil {
		return nil, err
	}
	found, err := guard.Edit(ctx, path)
	if err != nil {
		return nil, unchecked(err)
	}
	var answer Answer
	h.judge(&answer, "", found, nil)
	return answer.Violations, nil
}
