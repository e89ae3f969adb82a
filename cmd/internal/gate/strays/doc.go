// Package strays notices a run's agent that leaves its worktree: one that moves the target, changes the main
// checkout, or takes another's stash entry. It keeps what a person could lose by that, and puts each such
// [Deed] on record for the gate and the report. Package blame decides who did what.
//
// All that it knows is in the clone's state folder, so another process can finish what a killed run began.
package strays
