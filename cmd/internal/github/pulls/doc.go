// Package pulls lands finished work through pull requests on GitHub.
//
// The first round of a landing pushes the work and opens its pull request. Each later
// round, of this landing or another, takes that one step on: it pushes new commits,
// returns the work for a failed check or a review, or finishes the items once the pull
// request is merged. What has been done so far is in the items' records.
package pulls
