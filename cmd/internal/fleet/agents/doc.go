// Package agents knows how to run coding agents' clients with nobody watching.
//
// A [Preset] is data: a client's arguments, and how it spells a permission. For
// one [Job] it gives a [Launch], which lets the agent edit its worktree, use the project's
// toolchain and commit, and leaves the client's other safeguards on. For a [Reading]
// it gives one that lets a reviewer read, and nothing else. A [Transcript]
// turns what the client then prints into lines for a person, counts the tokens, and keeps
// each [Denial] with the rule that it lacks.
//
// The package starts no process.
package agents
