// Package stack builds work on its blockers' branches before those have landed, and keeps the
// target from getting any of theirs that did not land by itself.
//
// A branch is given a footing: the target, with the finished work that it waits for merged in.
// The record keeps that, so the branch's own work can always be told apart. The gate judges it
// against the same merge of the branches as they are by then. If a commit of the footing is no
// longer part of that, as after an amend, a squash or a cancellation, a landing makes the
// branch's own commits anew without it.
package stack
