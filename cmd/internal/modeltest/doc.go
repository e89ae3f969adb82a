// Package modeltest holds one test: agents in real worktrees run the real binary
// and git in a random order, beside a model of who holds and who finished what.
//
// Each change of an item's phase, and what a pass may take, is held to the tables in
// docs/phases.md. Where the tool and those differ, the manual decides.
//
// No item may have two holders, no finished item may be offered, a dead agent's
// commits must come back with its item, and at the end a newcomer must be able
// to finish whatever is still open. The set-up and the check leave files behind, and
// wherever a landing moves the target, a fresh clone must pass.
//
// It is a package of its own because rapid's settings are global. To try other
// histories, or to replay one that failed, pass -rapid.seed.
package modeltest
