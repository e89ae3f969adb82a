// Package remote shares a clone's leases with other clones through a claims remote: a git
// remote that holds one ref for each record, changed by compare-and-swap.
package remote
