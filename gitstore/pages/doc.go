// Package pages reads a board's pages from the worktree and from commits.
//
// A [Board] is the target's pages plus this worktree's own edits. [Drift] is what
// happened on the target after a page was planned. A [History] answers both, and other
// questions about a page's past, for the length of one command: with go-git, and behind
// caches that may only skip work.
package pages
