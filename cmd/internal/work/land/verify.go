package land

import (
	"slices"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/worktree"
)

// verifyKind is the kind of the log of a page's command.
const verifyKind = "verify"

// A verification is one command that an item's page asks for.
type verification struct{ id, line string }

// verifications returns the commands of the items that land with some work. They are the
// target's, so a page that only the branch has asks for none.
func (r *round) verifications(w *queue.Work) (all []verification, err error) {
	records := w.Carries(r.v)
	for _, it := range w.Items {
		records = append(records, it.Record)
	}
	for _, record := range records {
		task, err := backlog.TaskOf(r.v, record)
		if err != nil {
			return nil, err
		}
		if task == nil {
			continue
		}
		for _, line := range task.Item.Verify {
			all = append(all, verification{record.ID, line})
		}
	}
	return all, nil
}

// verify runs some commands on the commit that is checked out. It returns the first that fails, or else zero.
func (c *checker) verify(job worktree.Job, commands []verification) (worktree.Ran, error) {
	env := job.Env
	for _, command := range commands {
		job.Env = append(slices.Clip(env), "KIWI_ITEM="+command.id)
		ran, err := worktree.RunLogged(c.ctx, c.ws, job, verifyKind, command.line)
		if err != nil || ran.Failure != "" {
			ran.Failure = "command `" + plain.Clip(plain.Line(command.line), 300) + "` of " + command.id + " " + ran.Failure
			return ran, err
		}
	}
	return worktree.Ran{}, nil
}

// verifyBeforePull runs the commands of work that is about to go into a pull request, since GitHub
// knows nothing of them. It returns the work that fails to an agent, and the rest to its caller.
func (r *round) verifyBeforePull(works []*queue.Work) (rest []*queue.Work, err error) {
	for _, w := range works {
		passed := true
		if r.pulls.GoesByPull(w) && !r.pulls.Published(w) && !r.req.DryRun {
			passed, err = r.verifyAlone(w)
			if err != nil {
				return nil, err
			}
		}
		if passed {
			rest = append(rest, w)
		}
	}
	return rest, nil
}

func (r *round) verifyAlone(w *queue.Work) (passed bool, err error) {
	commands, err := r.verifications(w)
	if err != nil || len(commands) == 0 {
		return true, err
	}
	l, conflicts, err := r.merge(r.v.Target.SHA, w)
	if err != nil {
		return false, err
	}
	if l == nil {
		return false, r.back.ReturnConflict(w, r.v.Target.SHA, conflicts)
	}
	err = r.withChecker(func(c *checker) (err error) {
		c.commands.Check = ""
		passed, err = c.passesInTwo(*l)
		if passed || err != nil {
			return err
		}
		return r.returnFailed(*l, c.ran[l.commit])
	})
	return passed, err
}
