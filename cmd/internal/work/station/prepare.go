package station

import (
	"cmp"
	"context"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore/checkout"
	"pullwork/selection"
)

// prepare puts the order's commit in the checkout, and returns how the set-up went. The set-up
// runs every time, since nothing shows which files it reads, or what else it makes.
func (s *Station) prepare(ctx context.Context, order Order, job worktree.Job) (worktree.Ran, error) {
	first := order.Commit
	if s.commands.Setup != "" {
		first = cmp.Or(order.SetUpOn, order.Commit)
	}
	if err := s.checkout.Renew(ctx, first, s.keep(order)); err != nil {
		return worktree.Ran{}, s.unusable(err)
	}
	if err := s.supply(ctx); err != nil || s.commands.Setup == "" {
		return worktree.Ran{}, err
	}
	ran, err := worktree.RunLogged(ctx, s.ws, job, "setup", s.commands.Setup)
	if err != nil || ran.Failure != "" {
		return ran, err
	}
	if first == order.Commit {
		return ran, nil
	}
	return ran, s.unusable(s.checkout.Switch(ctx, order.Commit))
}

// keep says which caches stay. A second try gets none, since it must not pass on what the first left in one.
func (s *Station) keep(order Order) checkout.Keep {
	if order.Afresh || s.failed[order.Commit] {
		return checkout.Keep{}
	}
	return s.caches()
}

func (s *Station) caches() checkout.Keep {
	keep := checkout.Keep{Tagged: true}
	if len(s.commands.Keep) > 0 {
		keep.Named = func(folder string) bool { return len(selection.Intersect(s.commands.Keep, []string{folder})) > 0 }
	}
	return keep
}

// supply copies the files that .worktreeinclude names.
func (s *Station) supply(ctx context.Context) error {
	if s.ws.Repo.Main == "" {
		return nil
	}
	if err := s.checkout.Supply(ctx, s.ws.Repo.Main); err != nil {
		return api.Fail(api.Unverified, api.ReasonSetupFailed, "the checkout for the check could not be prepared: "+err.Error(),
			"correct .worktreeinclude, or make that file readable")
	}
	return nil
}

// unusable explains an error of the checkout's, unless that is nil.
func (s *Station) unusable(err error) error {
	if err == nil {
		return nil
	}
	return api.Fail(api.Unverified, api.ReasonWorktreeFailed, "cannot check out the work in "+s.checkout.Dir+": "+err.Error(),
		"make that folder writable, or remove it, or set worktree_dir in "+config.Path)
}
