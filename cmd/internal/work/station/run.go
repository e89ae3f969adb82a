package station

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/work/worktree"
)

// An Order is what to run, and on which commit.
type Order struct {
	Commit string
	// SetUpOn, if it is set, is the commit that the set-up runs on. The tracked files are then switched to Commit.
	SetUpOn string
	// Line is a shell line, or empty for none. Kind names it in its log, and is "check" if it is empty.
	Kind, Line string
	// Verify runs once Line has passed.
	Verify []Verification
	// Afresh keeps no cache. Nor does a run on a commit that has failed at this station before.
	Afresh bool
	// About says what the commit has.
	About string
	// Started, unless it is nil, is told of each command: its kind, its log, and the mark of its processes.
	Started func(kind, log, mark string)
}

// A Result is how an order went.
type Result struct {
	// Ran is the first command that failed, or else the order's line.
	worktree.Ran
	// Checked is set if the line was run, and Changed has the tracked files that it edited.
	Checked bool
	Changed []string
}

// Run prepares the checkout, and runs the set-up, the line and the verifications until one fails. All that
// they started has ended when it returns. The error is for a run that was interrupted or could not be made.
func (s *Station) Run(ctx context.Context, order Order) (Result, error) {
	job := s.job(order)
	if err := s.occupants().Put(s.name, occupant{job.Mark, os.Getpid()}); err != nil {
		return Result{}, err
	}
	defer s.occupants().Delete(s.name)
	result, err := s.run(ctx, order, job)
	if result.Failure != "" {
		s.failed[order.Commit] = true
	}
	return result, err
}

func (s *Station) run(ctx context.Context, order Order, job worktree.Job) (Result, error) {
	result, err := s.build(ctx, order, &job)
	if err != nil || result.Failure != "" {
		return result, err
	}
	failed, err := s.verify(ctx, order, job)
	if failed.Failure != "" {
		result.Ran = failed
	}
	return result, err
}

// build makes what verifications find: the commit, after the set-up and the line.
func (s *Station) build(ctx context.Context, order Order, job *worktree.Job) (Result, error) {
	ran, err := s.prepare(ctx, order, job)
	if err != nil || ran.Failure != "" {
		return Result{Ran: ran}, err
	}
	return s.check(ctx, order, *job)
}

// check runs the order's line, if it has one.
func (s *Station) check(ctx context.Context, order Order, job worktree.Job) (Result, error) {
	if order.Line == "" {
		return Result{}, nil
	}
	watch := s.checkout.Watch()
	ran, err := worktree.RunLogged(ctx, s.ws, job, cmp.Or(order.Kind, "check"), order.Line)
	changed, _ := watch.Edited(ctx) // it is only for a warning
	return Result{Ran: ran, Checked: true, Changed: changed}, err
}

func (s *Station) job(order Order) worktree.Job {
	mark := rand.Text()
	job := worktree.Job{
		Worktree: s.checkout.Dir,
		Commands: s.commands,
		Item:     logs.Target,
		About:    order.About,
		Mark:     mark,
		Lock:     s.guard,
	}
	if order.Started != nil {
		job.Started = func(kind, log string) { order.Started(kind, log, mark) }
	}
	return job
}
