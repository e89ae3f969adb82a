package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pullwork/gitstore/internal/gitconfig"
	"pullwork/gitstore/internal/refs"
)

// Target is the branch that work merges into.
type Target struct {
	// Branch is its name, such as "main".
	Branch string
	// Ref and SHA are the copy in use: "main" or "origin/main", whichever
	// contains the other, and the upstream where they diverge.
	Ref, SHA string
	// UpstreamSHA is "" if this clone lacks that copy.
	UpstreamSHA string
	// Remote is the upstream's remote, and "" when there is nothing to fetch.
	Remote string
	// Diverged is set when neither copy is known to contain the other.
	Diverged bool

	// localSHA is "" if there is no local branch.
	localSHA string
}

// Target finds the configured branch, which may be written "main" or
// "origin/main". With none configured it is origin/HEAD's branch, else main,
// master or trunk, else the main worktree's branch. The error wraps
// [ErrNoCommits] or [ErrNoTarget] when there is no such branch.
func (r *Repo) Target(ctx context.Context, configured string) (Target, error) {
	config, err := r.Config(ctx)
	if err != nil {
		return Target{}, err
	}
	candidates := namedBy(config, configured)
	if configured == "" {
		candidates, err = usualTargets(ctx, r.refs())
		if err != nil {
			return Target{}, err
		}
	}
	for _, candidate := range candidates {
		if t, err := r.readTarget(ctx, config, candidate); err != nil || t.SHA != "" {
			return t, err
		}
	}
	if _, sha, err := r.Head(ctx); err != nil {
		return Target{}, err
	} else if sha == "" {
		return Target{}, fmt.Errorf("%s: %w", r.Root, ErrNoCommits)
	}
	if configured != "" {
		return Target{}, fmt.Errorf("%w: %q is neither a local branch nor one fetched from a remote", ErrNoTarget, configured)
	}
	return Target{}, fmt.Errorf("%w: there is no origin/HEAD, main, master or trunk, and the main worktree is on no branch", ErrNoTarget)
}

// targetName is a branch that may be the target. Its remote is "" unless the
// name came with one.
type targetName struct{ remote, branch string }

// namedBy lists the readings of a configured name, the likeliest first.
func namedBy(config gitconfig.Config, configured string) []targetName {
	names := []targetName{{branch: strings.TrimPrefix(configured, refs.BranchPrefix)}}
	for _, remote := range config.Remotes() {
		if branch, ok := strings.CutPrefix(strings.TrimPrefix(configured, refs.RemotePrefix), remote+"/"); ok {
			names = append(names, targetName{remote, branch})
		}
	}
	return names
}

// usualTargets lists the branches that may be the target when none is configured, the
// likeliest first.
func usualTargets(ctx context.Context, reader refs.Reader) ([]targetName, error) {
	const origin = refs.RemotePrefix + "origin/"
	link, err := reader.Link(ctx, origin+"HEAD")
	if err != nil {
		return nil, err
	}
	var names []targetName
	if branch, ok := strings.CutPrefix(link, origin); ok {
		names = append(names, targetName{branch: branch})
	}
	names = append(names, targetName{branch: "main"}, targetName{branch: "master"}, targetName{branch: "trunk"})
	head, err := reader.Head(ctx, reader.CommonDir)
	if branch, ok := strings.CutPrefix(head.Link, refs.BranchPrefix); ok {
		names = append(names, targetName{branch: branch})
	}
	return names, err
}

// readTarget leaves SHA empty if the clone has no copy of the branch.
func (r *Repo) readTarget(ctx context.Context, config gitconfig.Config, name targetName) (t Target, err error) {
	t.Branch = name.branch
	t.localSHA, err = r.BranchTip(ctx, t.Branch)
	if err != nil {
		return t, err
	}
	remotes := []string{cmp.Or(name.remote, config.Get("branch."+t.Branch+".remote"))}
	if name.remote == "" && t.localSHA == "" {
		remotes = config.Remotes()
	}
	var tracking string
	for _, remote := range remotes {
		_, tracking = config.Upstream(remote, t.Branch)
		if tracking == "" {
			continue
		}
		t.Remote = remote
		t.UpstreamSHA, err = r.refs().Resolve(ctx, tracking)
		if err != nil {
			return t, err
		} else if t.UpstreamSHA != "" {
			break
		}
	}
	t.Ref = t.Branch
	t.SHA = t.localSHA
	if t.UpstreamSHA == "" || t.UpstreamSHA == t.localSHA {
		return t, nil
	}
	if t.localSHA != "" {
		base, err := r.MergeBase(ctx, t.localSHA, t.UpstreamSHA)
		if err != nil || base == t.UpstreamSHA {
			return t, err
		}
		t.Diverged = base != t.localSHA
	}
	t.Ref = strings.TrimPrefix(tracking, refs.RemotePrefix)
	t.SHA = t.UpstreamSHA
	return t, nil
}
