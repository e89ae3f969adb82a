package inspect

import (
	"context"

	"golang.org/x/sync/errgroup"

	"pullwork/gitstore/changes"
)

// read gathers what the rules share.
func (in *inspection) read(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return in.readDiff(ctx) })
	group.Go(func() error {
		if err := in.readHistory(ctx); err != nil {
			return err
		}
		return in.readItems()
	})
	return group.Wait()
}

func (in *inspection) readHistory(ctx context.Context) (err error) {
	in.commits, err = in.git.Commits(ctx, []string{in.Tip}, []string{in.v.Target.SHA})
	if err != nil {
		return err
	}
	if in.Holder.Branch != "" && !in.v.WS.InOtherClone(in.Holder) {
		in.moves, err = in.git.BranchMoves(ctx, in.Holder.Branch)
	}
	if err != nil || in.fork != "" {
		return err
	}
	if shared := parentsOutside(in.commits); len(shared) == 1 {
		in.fork = shared[0]
		return nil
	}
	in.fork, err = in.git.MergeBase(ctx, in.v.Target.SHA, in.Tip)
	return err
}

// parentsOutside returns the parents of some commits that are not among them.
func parentsOutside(commits []changes.Commit) (parents []string) {
	seen := shasOf(commits)
	for _, c := range commits {
		for _, parent := range c.Parents {
			if !seen[parent] {
				seen[parent] = true
				parents = append(parents, parent)
			}
		}
	}
	return parents
}

func shasOf(commits []changes.Commit) map[string]bool {
	shas := make(map[string]bool, len(commits))
	for _, c := range commits {
		shas[c.SHA] = true
	}
	return shas
}
