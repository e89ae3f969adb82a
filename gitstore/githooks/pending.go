package githooks

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/refs"
	"pullwork/gitstore/internal/trial"
)

// Pending is the commit that git is making in one worktree.
type Pending struct{ repo *gitstore.Repo }

// PendingIn returns the commit in progress in a worktree.
func PendingIn(repo *gitstore.Repo) Pending { return Pending{repo: repo} }

// Staged lists the files that the commit in progress adds, changes or deletes,
// with both names of a renamed one. Inside a hook it reads the index that git
// is about to commit. It runs one process, and calls meanwhile, which may be
// nil, while that runs.
func (p Pending) Staged(ctx context.Context, meanwhile func()) ([]string, error) {
	_, base, err := p.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if base == "" {
		const emptyTree = "tree 0\x00"
		base = fmt.Sprintf("%x", sha1.Sum([]byte(emptyTree)))
		if p.repo.GitConfig(ctx, "extensions.objectFormat") == "sha256" {
			base = fmt.Sprintf("%x", sha256.Sum256([]byte(emptyTree)))
		}
	}
	return stagedSince(ctx, p.repo.Git, base, meanwhile)
}

func stagedSince(ctx context.Context, command git.Prepare, tree string, meanwhile func()) ([]string, error) {
	cmd := command("diff-index", "--cached", "--name-only", "-z", "--no-renames", "--ita-invisible-in-index", tree, "--")
	cmd.KeepIndex = true
	cmd.Meanwhile = meanwhile
	return cmd.Fields(ctx)
}

// An Operation is a merge, squash or rebase that the commit in progress is part
// of. The zero value is none.
type Operation struct {
	// Merge is set when the commit will have several parents.
	Merge bool
	// Carried are the commits whose changes it brings in.
	Carried []string
	// replay means that only the carried commit's own change comes, without
	// those of its ancestors.
	replay bool
}

// Operation reads what git is in the middle of, without a process.
func (p Pending) Operation() Operation {
	read := func(name string) string {
		line, _ := disk.ReadLine(filepath.Join(p.repo.GitDir(), name)) // absent in all but one case
		return line
	}
	heads := strings.Fields(read("MERGE_HEAD"))
	if len(heads) == 0 {
		// A clean merge runs its first hook before it writes MERGE_HEAD.
		for _, entry := range os.Environ() {
			name, _, _ := strings.Cut(entry, "=")
			if sha, ok := strings.CutPrefix(name, "GITHEAD_"); ok {
				heads = append(heads, sha)
			}
		}
	}
	heads = objectNames(heads...)
	if len(heads) > 0 {
		return Operation{Merge: true, Carried: heads}
	}
	if _, log, ok := strings.Cut(read("SQUASH_MSG"), "\ncommit "); ok {
		tip, _, _ := strings.Cut(log, "\n")
		return Operation{Carried: objectNames(tip)}
	}
	return Operation{Carried: objectNames(read("rebase-merge/stopped-sha"), read("rebase-apply/original-commit")), replay: true}
}

func objectNames(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		value, ok := refs.Parse(name)
		return !ok || value.SHA == ""
	})
}

// Replaying reports whether the commit in progress repeats an earlier one, in a
// rebase, a cherry-pick or git am.
func (p Pending) Replaying(ctx context.Context) bool {
	for _, name := range []string{"rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD"} {
		if disk.Exists(filepath.Join(p.repo.GitDir(), name)) {
			return true
		}
	}
	if !p.repo.OpaqueRefs() {
		return false
	}
	_, err := p.repo.Git("rev-parse", "--quiet", "--verify", "CHERRY_PICK_HEAD").Output(ctx)
	return err == nil
}

// StagedBeyond lists the files in which the commit in progress differs from what
// op makes by itself: those edited by hand, or resolved after a conflict.
func (p Pending) StagedBeyond(ctx context.Context, op Operation) (paths []string, err error) {
	err = trial.With(p.repo.CommonDir, p.repo.Git, func(scratch trial.Scratch) error {
		onto := "HEAD"
		if op.replay {
			// With this parent, the merge's base is the one that a replay uses.
			onto, err = scratch.Commit(ctx, "HEAD^{tree}", op.Carried[0]+"^")
			if err != nil {
				return err
			}
		}
		tree, err := scratch.Merge(ctx, onto, op.Carried)
		if err == nil {
			paths, err = stagedSince(ctx, scratch.Git, tree, nil)
		}
		return err
	})
	return paths, err
}

// AddTrailers appends "Key: value" lines to the commit message in a file. If
// the message has comments, which git will strip, they stay below the trailers.
func (p Pending) AddTrailers(ctx context.Context, file string, comments bool, trailers ...string) error {
	args := []string{"interpret-trailers", "--in-place", "--no-divider", "--where=end", "--if-exists=addIfDifferent", "--if-missing=add"}
	if !comments {
		args = append([]string{"-c", "core.commentChar=\x01"}, args...)
	}
	for _, trailer := range trailers {
		args = append(args, "--trailer="+trailer)
	}
	_, err := p.repo.Git(append(args, "--", file)...).Output(ctx)
	return err
}
