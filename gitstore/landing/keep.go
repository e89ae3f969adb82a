package landing

import (
	"context"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/keep"
)

// A Keeper holds trees and commits that no ref points to, so that `git gc --prune=now` spares them.
type Keeper struct{ kept *keep.Keeper }

// Keep returns a context in which all that merges, reverts and new commits make is held until
// [Keeper.Release]. That takes no ref that git lists or pushes. The name is in capitals, digits
// and underscores, and only one Keeper in a clone may have it at a time. With no name nothing is
// written or held, but [Keeper.Lost] still answers. anchor is a commit that some ref has.
func Keep(ctx context.Context, repo *gitstore.Repo, name, anchor string) (context.Context, Keeper) {
	ctx, kept := keep.Start(ctx, repo, name, anchor)
	return ctx, Keeper{kept}
}

// Release lets go of the objects, and of any that a killed process held under the same name.
func (k Keeper) Release(ctx context.Context) { k.kept.Release(ctx) }

// Lost reports whether git has dropped some of the objects all the same. To make them again is then enough.
func (k Keeper) Lost(ctx context.Context) bool { return k.kept.Lost(ctx) }

// Incomplete reports whether git has dropped a commit, or something of it that base does not have.
func Incomplete(ctx context.Context, repo *gitstore.Repo, commit, base string) bool {
	return keep.Lacks(ctx, repo, []string{commit}, base)
}
