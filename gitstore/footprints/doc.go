// Package footprints reads what shows who changed the things that all worktrees share: the git
// commands of a process tree, the logs of refs, the stash, and the uncommitted files of a checkout.
// It judges nothing.
package footprints
