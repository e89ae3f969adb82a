// Package pick is `next`: it finds the best item, claims it, and confirms the claim.
// Package worktree gives the caller a place to work, and package briefing writes the handoff.
package pick
