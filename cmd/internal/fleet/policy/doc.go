// Package policy decides what a run does: when to start an agent, try again, pause,
// land and end. It reads no clock, starts no process and runs no git, so a test can
// simulate a whole night in a millisecond.
//
// The runner drives a [Fleet] with two calls. [Fleet.Tell] takes in something that
// happened, and returns the decisions that follow from it. [Fleet.Next] says what to do now.
package policy
