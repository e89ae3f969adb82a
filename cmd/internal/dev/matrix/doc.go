// Package matrix tests the workflow in docs/example/fleet.yml. It lints the file, and runs its
// commands in clones that are made as a GitHub runner's are, and deleted afterwards.
package matrix
