// Package secrets keeps keys and passwords out of what lands and what is pushed.
//
// It knows a secret in two ways. A supplied secret is one that an agent was handed: a file
// that .worktreeinclude names, a value in such a file or in the main worktree's .env, or
// the value of a variable. A key is text that looks like one, by the rule set of gitleaks
// and a few rules of this package. Looks can deceive, so those rules are narrow, and a
// line may opt out of them with the marker gitleaks:allow.
package secrets
