package pick

import (
	"context"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// An Outlook is what a plain pass would make of a view, whatever the caller holds.
type Outlook struct {
	// Ranked are the candidates, best first.
	Ranked []selection.Candidate
	// Next is the item that would be offered. If it is -1, Nothing says why.
	Next    int
	Nothing *api.Error
}

// Foresee ranks and checks the items that pass the filter, and takes none.
func Foresee(v *backlog.View, filter api.Filter, passes func(*pages.Page) bool) Outlook {
	req := &api.NextRequest{Filter: filter}
	items, _ := candidates(v, req, passes)
	outlook := Outlook{Ranked: v.Rank(items), Next: -1}
	var skips []*api.Skip
	for _, candidate := range outlook.Ranked {
		_, skip := backlog.Consider(v, candidate, req)
		if skip == nil {
			outlook.Next = candidate.Index
			return outlook
		}
		skips = append(skips, skip)
	}
	outlook.Nothing = emptyPass{view: v, filter: filter, counts: v.Count(passes), skips: skips}.failure()
	return outlook
}

// Preview is a dry run with no fetch and no limit on work in progress. It leaves out the
// isolation, which takes a look into every live worktree. It also returns the view that it picked from.
func Preview(ctx context.Context, ws *workspace.Workspace, reading *backlog.Shared) (*api.Selection, *backlog.View, error) {
	const unlimited = 1 << 30
	p, err := newPass(ctx, ws, &api.NextRequest{DryRun: true, WIP: unlimited})
	if err != nil {
		return nil, nil, err
	}
	p.preview = true
	p.view, err = reading.Read(ctx, ws)
	if err != nil {
		return nil, nil, err
	}
	err = p.run(ctx)
	p.result.Warnings = api.Warnings{} // they are about an item that is not being taken
	return p.result, p.view, p.conclude(err)
}
