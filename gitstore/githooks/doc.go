// Package githooks is what a hook needs from git: the commit in progress ([Pending]),
// the commits that a push would send ([Commits]), and where and which hooks git runs.
// It also runs the hook of Git LFS.
package githooks
