// Package runner ties a lease to the life of a process. It pulls an item, runs
// the user's command for it, keeps the lease while the command lives, stops the
// command if the lease is lost, and ends the lease when the command ends.
//
// One goroutine, the dispatcher, makes every pass, which is one search for an item to
// claim. Attempts and landings run beside it, and tell it how they ended. It decides
// nothing itself: it tells package policy what happened, and does what that says.
package runner
