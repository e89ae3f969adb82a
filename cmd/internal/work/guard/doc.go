// Package guard installs the git hooks, and runs them.
package guard
