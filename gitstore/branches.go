package gitstore

import (
	"context"
	"strings"

	"pullwork/gitstore/internal/refs"
)

func (r *Repo) refs() refs.Reader {
	return refs.Reader{Root: r.Root, CommonDir: r.CommonDir, Opaque: r.opaqueRefs, Git: r.Git}
}

// Head returns this worktree's branch, which is "" when HEAD is detached, and
// its commit, which is "" before the branch's first.
func (r *Repo) Head(ctx context.Context) (branch, sha string, err error) {
	return r.refs().CheckedOut(ctx, r.gitDir)
}

// BranchTip returns a local branch's commit, or "" if there is no such branch.
func (r *Repo) BranchTip(ctx context.Context, branch string) (string, error) {
	return r.refs().Resolve(ctx, refs.BranchPrefix+branch)
}

// Branches lists the branches below a folder of names, such as "agent", each as
// a [Worktree] with no Path.
func (r *Repo) Branches(ctx context.Context, folder string) ([]Worktree, error) {
	out, err := r.Git("for-each-ref", "--format=%(objectname) %(refname)", "--", refs.BranchPrefix+folder+"/").Line(ctx)
	var branches []Worktree
	for line := range strings.Lines(out) {
		sha, ref, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		branches = append(branches, Worktree{Branch: strings.TrimPrefix(ref, refs.BranchPrefix), Head: sha})
	}
	return branches, err
}

// PushedTip returns the commit that some remote's branch of that name had when
// it was last seen, or "".
func (r *Repo) PushedTip(ctx context.Context, branch string) string {
	config, err := r.Config(ctx)
	if err != nil {
		return ""
	}
	for _, remote := range config.Remotes() {
		if sha, _ := r.refs().Resolve(ctx, refs.RemotePrefix+remote+"/"+branch); sha != "" { // an unreadable ref is none
			return sha
		}
	}
	return ""
}
