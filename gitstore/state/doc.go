// Package state is the folder that a clone's worktrees share: kiwi/ in git's common
// directory, where git clean does not reach.
//
// A [Dir] names that folder, and gives whatever is made in it the permissions of
// the repository. It holds the locks, the [Journal], the [Handoffs], and [Table]s of
// small facts. Unlike the journal, those are never rotated away, so rules may rely
// on them. A [Worktree] is the state of one worktree: its [Binding], and its links
// to the shared folder.
//
// A file that cannot be opened or trusted is an [*Error].
package state
