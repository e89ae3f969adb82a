package leftover

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// checkHistory checks a repository that would go as a whole.
func (r repository) checkHistory(ctx context.Context) error {
	records, _ := os.ReadDir(filepath.Join(r.gitDir, "worktrees")) // most have none
	for _, record := range records {
		if dotGit := pointer(filepath.Join(r.gitDir, "worktrees", record.Name(), "gitdir"), ""); exists(dotGit) {
			return r.found(InUse, "has a worktree of its own in "+filepath.Dir(dotGit))
		}
	}
	switch commit, err := r.unpushed(ctx); {
	case err != nil:
		return err
	case commit != "":
		return r.found(Unpushed, "has commit "+commit[:7]+", which was never pushed")
	}
	return r.checkModules(ctx)
}

// unpushed returns a commit that only this repository is known to have, or "". No
// remote branch need lead to a tag, or to a commit that was fetched by its id, so
// those count as copies unless the reflog says that they were made here.
func (r repository) unpushed(ctx context.Context) (string, error) {
	made, abandoned, err := r.reflog(ctx)
	if err != nil {
		return "", err
	}
	lacking, err := r.commits(ctx, abandoned, "--all", "--not", "--remotes")
	if err != nil || len(lacking) == 0 {
		return "", err
	}
	if at := slices.IndexFunc(lacking, func(commit string) bool { return made[commit] }); at >= 0 {
		return lacking[at], nil
	}
	for _, revisions := range [][]string{
		{"--branches", "--not", "--remotes"},
		{"--all", "--not", "--remotes", "--tags", "FETCH_HEAD"},
	} {
		if own, err := r.commits(ctx, nil, revisions...); err != nil {
			return "", err
		} else if len(own) > 0 {
			return own[0], nil
		}
	}
	return "", nil
}

// checkPrivateCommits looks for commits that only the worktree's own refs or its
// reflog lead to.
func (r repository) checkPrivateCommits(ctx context.Context) error {
	if r.plainlyHasNone() {
		return nil
	}
	if !exists(r.root) {
		r.root = r.gitDir
	}
	_, abandoned, err := r.reflog(ctx)
	if err != nil {
		return err
	}
	own, err := r.commits(ctx, abandoned, "--glob=refs/worktree", "--not", "--exclude=refs/worktree/*", "--glob=refs/*")
	if err == nil && len(own) > 0 {
		return r.found(Unpushed, "has commit "+own[0][:7]+", which is on no branch")
	}
	return err
}

// plainlyHasNone spares most worktrees the two processes of checkPrivateCommits.
func (r repository) plainlyHasNone() bool {
	log, err := os.ReadFile(filepath.Join(r.gitDir, "logs", "HEAD"))
	leftDetached, _ := regexp.Match(`checkout: moving from [0-9a-f]{40}`, log) // the pattern is well formed
	if err != nil || leftDetached {
		return false
	}
	return !exists(filepath.Join(r.gitDir, "refs", "worktree")) && !exists(filepath.Join(r.gitDir, "reftable"))
}

// reflog returns the commits that were made here, and those of them that a
// checkout left behind on a detached HEAD.
func (r repository) reflog(ctx context.Context) (made map[string]bool, abandoned []string, err error) {
	entries, err := r.git("log", "--walk-reflogs", "-z", "--no-show-signature", "--ignore-missing", "--format=%H %gs", "HEAD", "--").Fields(ctx)
	made = map[string]bool{}
	for _, entry := range slices.Backward(entries) {
		commit, action, _ := strings.Cut(entry, " ")
		if move, ok := strings.CutPrefix(action, "checkout: moving from "); ok {
			if from, _, _ := strings.Cut(move, " "); made[from] {
				abandoned = append(abandoned, from)
			}
		} else if makesCommit(action) {
			made[commit] = true
		}
	}
	return made, abandoned, err
}

// makesCommit reports whether a reflog's action made its commit, and did not only move to it.
func makesCommit(action string) bool {
	moves := strings.HasPrefix(action, "clone:") || strings.HasPrefix(action, "reset:") || strings.HasSuffix(action, "Fast-forward")
	return action != "" && !moves
}

// commits lists what tips and revisions lead to. The tips are read first, so a
// --not among the revisions does not apply to them.
func (r repository) commits(ctx context.Context, tips []string, revisions ...string) ([]string, error) {
	cmd := r.git(slices.Concat([]string{"rev-list", "--ignore-missing", "--stdin"}, revisions, []string{"--"})...)
	cmd.Stdin = strings.NewReader(strings.Join(tips, "\n"))
	out, err := cmd.Line(ctx)
	return strings.Fields(out), err
}
