// Package worktree gives work its place, and takes the place away again. It chooses,
// makes and sets up the worktree of an item that is being claimed, reuses those of a
// run's jobs, and prunes the ones that hold nothing which the target lacks.
//
// It reads leases, and changes none.
package worktree
