package testkit

import "testing"

// CloneOfSource commits the source as it is now to a new repository, and clones
// that by URL. The clone has no tag.
func CloneOfSource(t testing.TB) *Repo {
	t.Helper()
	NeedProgram(t, "make")
	origin := NewRepo(t)
	origin.Git("--work-tree", Root(t), "add", "-A")
	origin.Git("commit", "-q", "-m", "The source")
	return origin.Clone("source")
}

// Make runs make with the environment that the tests were started with, so that Go keeps
// its caches. It takes no flags from a make that runs the tests.
func (r *Repo) Make(args ...string) Result {
	host := *r
	host.Env = append(HostEnviron(), "MAKEFLAGS=", "DESTDIR=")
	return host.Exec("make", args...)
}
