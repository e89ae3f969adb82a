// Package ancestry finds where two lines of commits meet, and whether one has the
// other's work. Its answers are carried along as the target moves, so that a new commit
// there costs the same however many branches are behind it.
package ancestry

import (
	"pullwork/gitstore/internal/cache"
	"pullwork/gitstore/internal/git"
	"pullwork/gitstore/internal/objects"
)

// A Graph is one repository's commits, for the length of one command. It is not for
// concurrent use.
type Graph struct {
	commonDir string
	git       git.Prepare
	store     *objects.Store
	answers   *cache.Dir
}

// New returns a Graph that keeps what it learns in answers, which the caller trims.
func New(commonDir string, command git.Prepare, store *objects.Store, answers *cache.Dir) *Graph {
	return &Graph{commonDir: commonDir, git: command, store: store, answers: answers}
}
