package hooks

import "os"

// A committer is the identity under which a commit is made.
type committer struct{ name, email string }

// isKiwiFS reports whether a KiwiFS server made the commit, which it does under the name of whoever
// edited the page. A repository that it created gives everybody else its address too, under the name KiwiFS.
func (c committer) isKiwiFS() bool {
	return c.email == "kiwifs@internal" && c.name != "KiwiFS"
}

// CalledByKiwiFS reports whether the commit in progress is a KiwiFS server's. To refuse one undoes nothing
// and tells nobody: the edit is saved already, and the server repeats it with every later commit, so those fail too.
func CalledByKiwiFS() bool {
	return committer{os.Getenv("GIT_COMMITTER_NAME"), os.Getenv("GIT_COMMITTER_EMAIL")}.isKiwiFS()
}
