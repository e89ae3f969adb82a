package gitstore

import (
	"context"

	"pullwork/gitstore/internal/objects"
)

// A Session lets the calls of one command or request share an open object store. With it in
// their context, this package and those below it answer small questions about commits, trees
// and files with no git process. The answers are the same. It is safe for concurrent use.
type Session struct{ objects *objects.Session }

// NewSession returns one that has opened nothing yet. Close it.
func (r *Repo) NewSession() Session { return Session{objects.NewSession(r.CommonDir, r.Git)} }

// In returns a context that has the session. Use that only with the session's repository.
func (s Session) In(ctx context.Context) context.Context { return s.objects.In(ctx) }

// Close closes the store. A context that has the session still works, through git.
func (s Session) Close() { s.objects.Close() }
