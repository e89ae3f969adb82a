// Package land merges finished work into the target, once the result has passed the
// project's check, and returns the work that does not merge or does not pass.
//
// It goes in rounds. A round reads the queue, and merges each branch onto the one
// before it, which gives a chain of commits that no ref points to. It checks the end of
// that chain. If that fails, package culprit finds all the work that is to blame, and a chain
// without it that passes. The target moves there by compare-and-swap.
// So nothing that anybody can see changes until the last step, and a round that is
// killed, or that finds the target moved, is simply made again.
//
// Work that goes by pull request is handed to package pulls instead.
package land
