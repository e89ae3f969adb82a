package backlog

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/pages"
)

// Read looks at the leases, the target and the board.
func Read(ctx context.Context, ws *workspace.Workspace) (*View, error) {
	ledger, tip, err := ReadLeasesAndTarget(ctx, ws)
	if err != nil {
		return nil, err
	}
	return ReadAt(ctx, ws, ledger, tip)
}

// ReadLeasesAndTarget reads them in that order. A record is dropped once the
// target shows its work, so in the other order both could seem to lack it.
func ReadLeasesAndTarget(ctx context.Context, ws *workspace.Workspace) (*gitstore.Ledger, gitstore.Target, error) {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, gitstore.Target{}, err
	}
	tip, err := ws.Target(ctx)
	return ledger, tip, err
}

// ReadWith is Read for a caller that has the leases already.
func ReadWith(ctx context.Context, ws *workspace.Workspace, ledger *gitstore.Ledger) (*View, error) {
	tip, err := ws.Target(ctx)
	if err != nil {
		return nil, err
	}
	return ReadAt(ctx, ws, ledger, tip)
}

// ReadAt is Read for a caller that has the leases and the target already.
func ReadAt(ctx context.Context, ws *workspace.Workspace, ledger *gitstore.Ledger, tip gitstore.Target) (*View, error) {
	listing, err := ws.Board.List(ctx, tip)
	if err != nil {
		return nil, err
	}
	return NewView(ctx, ws, ledger, tip, listing)
}

// ReadEvenWithoutBoard is Read for a caller that is content with the leases.
func ReadEvenWithoutBoard(ctx context.Context, ws *workspace.Workspace) (*View, error) {
	ledger, tip, err := ReadLeasesAndTarget(ctx, ws)
	if err != nil {
		return nil, err
	}
	v, err := ReadAt(ctx, ws, ledger, tip)
	if errors.Is(err, pages.ErrNoBoard) {
		return NewView(ctx, ws, ledger, tip, &pages.Board{})
	}
	return v, err
}

// ReadItem is a view, and the one item in it that name means.
func ReadItem(ctx context.Context, ws *workspace.Workspace, name string) (*View, int, error) {
	if err := ReadLive(ctx, ws, name); err != nil {
		return nil, 0, err
	}
	v, err := Read(ctx, ws)
	if err != nil {
		return nil, 0, err
	}
	i, err := v.Find(name)
	return v, i, err
}
