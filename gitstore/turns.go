package gitstore

import (
	"context"
	"errors"
	"time"

	"pullwork/gitstore/internal/git"
)

// turnWait outlasts a long queue, and runs out behind a process that is stuck.
const turnWait = 2 * time.Minute

// inTurn runs do while no other process of this tool runs a job of that name.
// Git's own locks fail instead of waiting. These are apart from the leases'
// lock, so that a slow remote or checkout holds up no claim.
func (r *Repo) inTurn(ctx context.Context, job string, do func() error) error {
	unlock, err := r.State().Lock(ctx, job+".lock", turnWait)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// runPatiently repeats a command that tripped over another git: one that holds
// a ref's lock, or is halfway through registering a worktree.
func runPatiently(ctx context.Context, cmd git.Cmd) error {
	for pause := 20 * time.Millisecond; ; pause *= 2 {
		_, err := cmd.Output(ctx)
		if !collided(err) || pause > time.Second {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

func collided(err error) bool {
	if git.Said(err, "cannot lock ref") && !errors.Is(markUnwritable(err), ErrUnwritable) {
		return true
	}
	return git.Said(err, "bad object worktrees/") || git.Said(err, "/commondir")
}
