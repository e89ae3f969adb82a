// Package undo takes landed work back out of the target, and offers its items again.
//
// It finds each item's commits, reverts them in a tree that no worktree has, reopens the pages there,
// and hands that to package land, which checks it and moves the target. The one commit is the whole
// record: its trailers say which items were undone, and their pages have the feedback. So an undo that
// is killed after the target has moved can be run again, and then does only what lies outside git.
package undo
