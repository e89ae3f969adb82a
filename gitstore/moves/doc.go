// Package moves renames and merges files of a worktree as one change, which a crash
// cannot leave half done for good. A [Plan] lists the steps, and a [Store] keeps it
// until they have all been taken or taken back.
package moves
