package landing

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Cover makes a commit with just the files of onto that also has some others as parents. Merging a
// branch into it brings only what the branch has added to those.
func (w Worktree) Cover(ctx context.Context, onto string, others []string, at time.Time) (string, error) {
	if len(others) == 0 {
		return onto, nil
	}
	tree, err := w.TreeOf(ctx, onto)
	if err != nil {
		return "", err
	}
	return w.CommitTree(ctx, Draft{Tree: tree, Parents: slices.Concat([]string{onto}, others), Message: "Leave out work that did not land as it was\n", At: at})
}

// A Graft is a branch's own work, and where it is to go.
type Graft struct {
	// Tip is the branch's commit, and Onto the one to put its work on.
	Tip, Onto string
	// Without are commits whose changes the branch has, and that are no part of its work.
	Without []string
	// Copied is set if the branch has only copies of those, which cannot be told from its own commits.
	Copied bool
	At     time.Time
}

// A step is one commit of a branch's first-parent line.
type step struct {
	sha, message string
	isMerge      bool
}

// Replay makes a branch's own commits anew on another, or returns the files in which its work conflicts
// there. The result has none of g.Without, neither their changes nor the commits. It moves no ref.
func (w Worktree) Replay(ctx context.Context, g Graft, resolve Resolver) (commit string, conflicted []string, err error) {
	cover, err := w.Cover(ctx, g.Onto, g.Without, g.At)
	if err != nil {
		return "", nil, err
	}
	steps, err := w.stepsOf(ctx, g, cover)
	if err != nil {
		return "", nil, err
	}
	commit = g.Onto
	last, err := w.TreeOf(ctx, g.Onto)
	if err != nil {
		return "", nil, err
	}
	// A commit that conflicts is joined to the next, which may be the merge that settled it.
	var messages []string
	for _, s := range steps {
		var tree string
		tree, conflicted, err = w.Merge(ctx, cover, s.sha, resolve)
		if err != nil {
			return "", nil, err
		}
		if !s.isMerge || len(messages) == 0 && tree != last {
			messages = append(messages, strings.TrimSpace(s.message))
		}
		if len(conflicted) > 0 || tree == last {
			continue
		}
		commit, err = w.CommitTree(ctx, Draft{Tree: tree, Parents: []string{commit}, Message: strings.Join(messages, "\n\n") + "\n", At: g.At, AuthorOf: s.sha})
		if err != nil {
			return "", nil, err
		}
		last = tree
		messages = nil
	}
	if len(conflicted) > 0 {
		return "", conflicted, nil
	}
	return commit, nil, nil
}

// stepsOf returns the commits to replay, oldest first.
func (w Worktree) stepsOf(ctx context.Context, g Graft, cover string) (steps []step, err error) {
	entries, err := w.git("log", "-z", "--first-parent", "--reverse", "--no-show-signature", "--format=%H %P%n%B", "--end-of-options", g.Tip, "^"+cover, "--").Fields(ctx)
	for _, entry := range entries {
		header, message, _ := strings.Cut(entry, "\n")
		ids := strings.Fields(header)
		steps = append(steps, step{sha: ids[0], message: message, isMerge: len(ids) > 2})
	}
	if err != nil || !g.Copied || len(steps) == 0 {
		return steps, err
	}
	// All of it becomes one commit, with the message of the last that is the branch's own.
	whole := steps[len(steps)-1]
	for _, s := range steps {
		if !s.isMerge {
			whole = s
		}
	}
	tree, err := w.TreeOf(ctx, g.Tip)
	if err != nil {
		return nil, err
	}
	whole.sha, err = w.CommitTree(ctx, Draft{Tree: tree, Parents: slices.Concat([]string{g.Tip}, g.Without), Message: whole.message, At: g.At, AuthorOf: whole.sha})
	return []step{whole}, err
}

// HasCopy reports whether tip has a commit, and base does not, that a rebase or a cherry-pick made of another.
func (w Worktree) HasCopy(ctx context.Context, tip, base, original string) (bool, error) {
	const authorship = "--format=%at %ae %s"
	wanted, err := w.git("log", "-1", "--no-merges", "--first-parent", "--no-show-signature", authorship, "--end-of-options", original, "--").Line(ctx)
	if err != nil {
		return false, err
	}
	own, err := w.git("log", "-z", "--no-show-signature", authorship, "--end-of-options", tip, "^"+base, "--").Fields(ctx)
	return slices.Contains(own, wanted), err
}
