package report

import (
	"context"
	"errors"
	"time"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
)

// mostLooks bounds how often one report reads a board whose target keeps moving.
const mostLooks = 5

// Read is [Of] for the board as it is now. A board that has no pages is an empty one.
func Read(ctx context.Context, ws *workspace.Workspace, since time.Time) (*Report, error) {
	_, r, err := Steadily(since, func() (*backlog.View, error) { return backlog.ReadEvenWithoutBoard(ctx, ws) })
	return r, err
}

// readBoard fails for want of a board only if there is no work to tell of either.
func readBoard(ctx context.Context, ws *workspace.Workspace) (*backlog.View, error) {
	feedback.Exchange(ctx, ws)
	v, err := backlog.Read(ctx, ws)
	if errors.Is(err, pages.ErrNoBoard) { // the last page may have been deleted over its work
		bare, bareErr := backlog.ReadEvenWithoutBoard(ctx, ws)
		if bareErr == nil && len(bare.Ledger.Records()) > 0 {
			return bare, nil
		}
	}
	return v, err
}

// Steadily makes a report whose needs are real. The target, the pages and the branches are read
// one after another, so a landing in between can make a page or a branch seem to have gone.
// A need is believed if the target stood still meanwhile, or if two looks in a row found it.
func Steadily(since time.Time, read func() (*backlog.View, error)) (*backlog.View, *Report, error) {
	seen := map[string]bool{}
	for looks := 1; ; looks++ {
		v, err := read()
		if err != nil {
			return nil, nil, err
		}
		r, err := Of(v, since)
		if err != nil {
			return nil, nil, err
		}
		found := map[string]bool{}
		hasNews := false
		for _, need := range r.NeedsYou {
			found[need.Identity()] = true
			hasNews = hasNews || !seen[need.Identity()]
		}
		if !hasNews || looks == mostLooks || !targetMoved(v) {
			return v, r, nil
		}
		seen = found
	}
}

// targetMoved waits for a landing's last step, since git changes the checkout before the branch.
func targetMoved(v *backlog.View) bool {
	if len(v.Ledger.Records()) > 0 {
		unlock, err := v.WS.Repo.State().LockVerdict(v.Ctx)
		if err == nil {
			unlock()
		}
	}
	now, err := v.WS.Target(v.Ctx)
	return err == nil && now != v.Target
}
