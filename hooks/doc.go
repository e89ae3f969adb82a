// Package hooks enforces claims where work is recorded: in git's commit and
// push. Editing stays cooperative, and anyone may change a file.
//
// A [Guard] judges one commit or push. The commit guard is on the path of every
// commit, so it runs one git process, reads only the leases of the staged paths
// and of the committer, and never reads the board. The push guard catches what
// no commit hook saw, such as a cherry-pick or --no-verify. Agents share one git
// author, so it knows a holder's commit by who pushes it or by the trailer that
// [Guard.PrepareMessage] added.
//
// Both judge an edit where it is made. A merge, squash or rebase is compared
// with what git would have made by itself, and answers only for the difference.
//
// [Install] puts a few lines of shell where git, or the repository's hook
// manager, will run them, and in git's config where git runs hooks from there.
// It never changes core.hooksPath and never loses a byte of a hook that was
// there. [Inspect] reads the same places, and says whether each hook would fire.
package hooks
