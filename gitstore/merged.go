package gitstore

import (
	"context"

	"pullwork/gitstore/internal/ancestry"
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// MergeBase returns the best common ancestor of two commits, or "" if this
// clone has none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	graph, done := r.openGraph()
	defer done()
	return graph.MergeBase(ctx, a, b)
}

// Unmerged reports whether commit has work that target lacks. It has none if
// merging it would have added nothing at some point of the target's history,
// which holds after a merge, a rebase or a squash, whatever came later. In
// doubt, as when the work was altered on its way in, the answer is true.
func (r *Repo) Unmerged(ctx context.Context, commit, target string) (bool, error) {
	graph, done := r.openGraph()
	defer done()
	return graph.Unmerged(ctx, commit, target)
}

// openGraph starts afresh for each question, because a Repo outlives any `git gc`.
func (r *Repo) openGraph() (graph *ancestry.Graph, done func()) {
	answers := cache.In(r.State())
	return ancestry.New(r.CommonDir, r.Git, objects.New(r.CommonDir, r.Git), answers), answers.Trim
}

// Reaches reports whether commit is tip or one of its ancestors.
func (r *Repo) Reaches(ctx context.Context, tip, commit string) (bool, error) {
	session := objects.SessionOf(ctx)
	if session.SurelyReaches(tip, commit) {
		return true, nil
	}
	if tip != commit && session.SurelyReaches(commit, tip) {
		return false, nil
	}
	if base, sure := session.MergeBase(ctx, commit, tip); sure {
		return base == commit, nil
	}
	_, err := r.Git("merge-base", "--is-ancestor", "--end-of-options", commit, tip).Output(ctx)
	if git.Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}
