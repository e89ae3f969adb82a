package land

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/landing"
)

// mostLosses bounds the rounds of a landing that are made again because git lacked an object.
// One that is missing for good is then reported as git words it.
const mostLosses = 3

// shelter makes a round safe from what befalls the repository. Before it, files that an earlier
// one left half moved are put back. During it, its trees and commits are kept from `git gc`. If
// it fails because one was pruned all the same, that is [queue.ErrRaced].
func (j *job) shelter(ctx context.Context, ws *workspace.Workspace, round func(context.Context) error) error {
	target, err := ws.CommittedTarget(ctx)
	if err != nil {
		return err
	}
	name := "" // a dry run has no lock, and writes nothing
	if !j.req.DryRun {
		name = "LANDING"
		if err := landing.TakeBackMoves(ctx, ws.Repo); err != nil {
			return notFollowed(err)
		}
	}
	ctx, keeper := landing.Keep(ctx, ws.Repo, name, target.SHA)
	defer keeper.Release(ctx)
	err = round(ctx)
	switch {
	case err == nil || errors.Is(err, queue.ErrRaced):
		return err
	case landing.NoRoom(err):
		return notFollowed(err)
	case j.losses < mostLosses && keeper.Lost(ctx):
		j.losses++
		return queue.ErrRaced
	}
	return err
}
