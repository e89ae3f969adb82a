package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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
	config, err := r.gitConfig(ctx)
	if err != nil {
		return Target{}, err
	}
	candidates := config.namedBy(configured)
	if configured == "" {
		candidates, err = r.usualTargets(ctx)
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
func (c gitConfig) namedBy(configured string) []targetName {
	names := []targetName{{branch: strings.TrimPrefix(configured, branchPrefix)}}
	for _, remote := range c.remotes() {
		if branch, ok := strings.CutPrefix(strings.TrimPrefix(configured, remotePrefix), remote+"/"); ok {
			names = append(names, targetName{remote, branch})
		}
	}
	return names
}

func (r *Repo) usualTargets(ctx context.Context) ([]targetName, error) {
	const origin = remotePrefix + "origin/"
	link, err := r.refLink(ctx, origin+"HEAD")
	if err != nil {
		return nil, err
	}
	var names []targetName
	if branch, ok := strings.CutPrefix(link, origin); ok {
		names = append(names, targetName{branch: branch})
	}
	names = append(names, targetName{branch: "main"}, targetName{branch: "master"}, targetName{branch: "trunk"})
	head, err := r.headOf(ctx, r.CommonDir)
	if branch, ok := strings.CutPrefix(head.link, branchPrefix); ok {
		names = append(names, targetName{branch: branch})
	}
	return names, err
}

// readTarget leaves SHA empty if the clone has no copy of the branch.
func (r *Repo) readTarget(ctx context.Context, config gitConfig, name targetName) (t Target, err error) {
	t.Branch = name.branch
	t.localSHA, err = r.BranchTip(ctx, t.Branch)
	if err != nil {
		return t, err
	}
	remotes := []string{cmp.Or(name.remote, config.get("branch."+t.Branch+".remote"))}
	if name.remote == "" && t.localSHA == "" {
		remotes = config.remotes()
	}
	var tracking string
	for _, remote := range remotes {
		_, tracking = config.upstream(remote, t.Branch)
		if tracking == "" {
			continue
		}
		t.Remote = remote
		t.UpstreamSHA, err = r.resolveRef(ctx, tracking)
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
	t.Ref = strings.TrimPrefix(tracking, remotePrefix)
	t.SHA = t.UpstreamSHA
	return t, nil
}

// remotes lists the remotes that are fetched from, origin first.
func (c gitConfig) remotes() []string {
	var names []string
	for key := range c {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		if name, ok := strings.CutSuffix(rest, ".fetch"); ok && isRemote {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if i := slices.Index(names, "origin"); i > 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, "origin")
	}
	return names
}

// upstream returns a branch's ref on a remote, and the ref that tracks it here.
// tracking is "" if the remote's refspecs keep no such copy.
func (c gitConfig) upstream(remote, branch string) (source, tracking string) {
	source = branchPrefix + branch
	if merge := c["branch."+branch+".merge"]; len(merge) > 0 && c.get("branch."+branch+".remote") == remote {
		source = branchPrefix + strings.TrimPrefix(merge[0], branchPrefix)
	}
	for _, refspec := range c["remote."+remote+".fetch"] {
		// A mirror's refspec lands on the local branches, which are the user's.
		if to := mapRef(refspec, source); strings.HasPrefix(to, "refs/") && !strings.HasPrefix(to, branchPrefix) {
			return source, to
		}
	}
	return source, ""
}

// mapRef returns where a fetch refspec stores a remote's ref, or "".
func mapRef(refspec, ref string) string {
	from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	if from == ref {
		return to
	}
	prefix, suffix, wild := strings.Cut(from, "*")
	rest, hasPrefix := strings.CutPrefix(ref, prefix)
	if middle, hasSuffix := strings.CutSuffix(rest, suffix); wild && hasPrefix && hasSuffix {
		return strings.Replace(to, "*", middle, 1)
	}
	return ""
}
