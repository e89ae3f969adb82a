// Package review has one piece of finished work judged by a reviewer: a coding agent's client in
// a fresh session that can only read, or any command. It runs one review and returns its outcome.
// When to review, what to store and when to try again are for its caller.
//
// The work's author is not trusted. What it wrote reaches the reviewer as fenced data, its
// changes to the files that instruct a client are taken back first, and a verdict needs a
// token that is made after the work was committed. wording.go has all that a reviewer is told.
package review
