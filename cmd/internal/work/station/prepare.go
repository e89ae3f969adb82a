package station

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/checkout"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// prepare puts the order's commit in the checkout, gives the job its variables, and returns how the set-up
// went. The set-up runs every time, since nothing shows which files it reads, or what else it makes.
func (s *Station) prepare(ctx context.Context, order Order, job *worktree.Job) (worktree.Ran, error) {
	first := order.Commit
	if s.commands.Setup != "" {
		first = cmp.Or(order.SetUpOn, order.Commit)
	}
	if err := s.checkout.Renew(ctx, first, s.keep(order)); err != nil {
		return worktree.Ran{}, s.notCheckedOut(ctx, first, err)
	}
	env, err := s.submodules.Env(ctx)
	if err != nil {
		return worktree.Ran{}, s.unusable(err)
	}
	job.Env = append(slices.Clip(env), "KIWI_SLOT="+strconv.Itoa(s.slot.Number))
	if err := s.supply(ctx); err != nil || s.commands.Setup == "" {
		return worktree.Ran{}, err
	}
	ran, err := worktree.RunLogged(ctx, s.ws, *job, "setup", s.commands.Setup)
	if err != nil || ran.Failure != "" {
		return ran, err
	}
	if first == order.Commit {
		return ran, nil
	}
	return ran, s.notCheckedOut(ctx, order.Commit, s.checkout.Switch(ctx, order.Commit, s.keep(order)))
}

// keep says which caches stay. A second try gets none, since it must not pass on what the first left in one.
func (s *Station) keep(order Order) checkout.Keep {
	keep := checkout.Keep{Input: listsDependencies}
	if order.Afresh || s.failed[order.Commit] {
		return keep
	}
	keep.Tagged = true
	if len(s.commands.Keep) > 0 {
		keep.Named = func(folder string) bool { return len(selection.Intersect(s.commands.Keep, []string{folder})) > 0 }
	}
	return keep
}

// listsDependencies reports whether a change to a file outdates the kept folders. An installer may leave a package that was dropped.
func listsDependencies(file string) bool { return selection.IsManifest(file) || file == ".gitmodules" }

// supply copies the files that .worktreeinclude names.
func (s *Station) supply(ctx context.Context) error {
	if s.ws.Repo.Main == "" {
		return nil
	}
	err := s.checkout.Supply(ctx, s.ws.Repo.Main)
	if landing.NoRoom(err) {
		return s.unusable(err)
	}
	if err != nil {
		return api.Fail(api.Unverified, api.ReasonSetupFailed, "the checkout for the check could not be prepared: "+err.Error(),
			"correct .worktreeinclude, or make that file readable")
	}
	return nil
}

// notCheckedOut is [Station.unusable] for a commit that git may have dropped.
func (s *Station) notCheckedOut(ctx context.Context, commit string, err error) error {
	if err == nil || !landing.Incomplete(ctx, s.ws.Repo, commit, "") {
		return s.unusable(err)
	}
	return api.Fail(api.Unverified, api.ReasonWorktreeFailed, "git has lost part of the commit to be checked, which can happen if `git gc` prunes after reflogs were expired: "+err.Error(),
		"run %s once nothing prunes the repository; if that fails too, run `git fsck`", api.Run("land"))
}

// unusable explains an error of the checkout's, unless that is nil.
func (s *Station) unusable(err error) error {
	if err == nil {
		return nil
	}
	message := "cannot check out the work in " + s.checkout.Dir + ": " + err.Error()
	if landing.NoRoom(err) {
		return api.Fail(api.Unverified, api.ReasonDiskFull, message, "free some space, then run %s; nothing is lost", api.Run("land"))
	}
	return api.Fail(api.Unverified, api.ReasonWorktreeFailed, message,
		"make that folder writable, or remove it, or set worktree_dir in "+config.Path)
}
