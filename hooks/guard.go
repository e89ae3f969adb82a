package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/selection"
)

// Leases is where the guard finds the claims. [gitstore.Leases] is one. Where claims
// are shared through a remote, a commit can be given the last known ones and a
// push the live ones.
type Leases interface {
	Read(ctx context.Context, q gitstore.Query) (*gitstore.Ledger, error)
	Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error
}

// Pages is the little that the guard needs to know of the board.
type Pages interface {
	// ID returns the id of the page at a path in this worktree, or "" if there is none.
	ID(path string) string
	// Key maps ids that name one item to the same text, as in [selection.Record.Item].
	Key(id string) string
}

// A Guard judges what one actor commits or pushes in one worktree.
type Guard struct {
	Repo   *gitstore.Repo
	Leases Leases
	Pages  Pages
	// Actor is who runs git, and where.
	Actor selection.Holder
	Now   time.Time
}

// A Violation is one reason to refuse a commit or a push.
type Violation struct {
	// Path is the file that was edited, or the page of the item that was lost.
	Path string `json:"path"`
	// Holder and ExpiresAt describe the lease that the edit runs into. For a
	// lost item, Holder is whoever took it.
	Holder    string    `json:"claimed_by"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Commit and Subject name the commit that made the edit, in a push.
	Commit  string `json:"commit,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Superseded is set when the item was taken over from the actor.
	Superseded bool `json:"superseded,omitempty"`
	// Branch is set when that is why the whole branch is refused.
	Branch string `json:"branch,omitempty"`
}

// keys names what a lease on each path could be filed under.
func (g Guard) keys(paths []string) []gitstore.Key {
	// Beside its old name, a page with the same id is a copy and no rename.
	twin := func(path string) bool {
		_, err := os.Lstat(filepath.Join(g.Repo.Root, filepath.FromSlash(path)))
		return err == nil
	}
	keys := make([]gitstore.Key, len(paths))
	for i, path := range paths {
		keys[i] = gitstore.Key{Path: path, Twin: twin}
		if id := g.Pages.ID(path); id != "" {
			keys[i].Item = g.Pages.Key(id)
		}
	}
	return keys
}

// loss returns the takeover in which the actor lost a record, or nil. An agent
// that acts under a worktree's name is still known by its runtime's id.
func (g Guard) loss(record *selection.Record) *selection.Loss {
	if record.Principal() == g.Actor.Actor {
		return nil
	}
	runtime := g.Actor.Runtime
	if record.Lease != nil && record.Lease.Runtime == runtime {
		runtime = "" // One session ran both holders, so it does not tell them apart.
	}
	at := slices.IndexFunc(record.Lost, func(loss selection.Loss) bool {
		sameRuntime := runtime != "" && loss.Runtime == runtime
		return loss.Superseded && (loss.Actor == g.Actor.Actor || sameRuntime)
	})
	if at < 0 {
		return nil
	}
	return &record.Lost[at]
}

// Bars reports whether a record, which may be nil, keeps the actor's edits out.
func (g Guard) Bars(record *selection.Record) bool {
	return record != nil && record.Excludes(g.Actor.Actor, g.Now) && !g.standsIn(record)
}

// standsIn reports whether the actor works for a live lease's holder, by being
// in the linked worktree where it was taken.
func (g Guard) standsIn(record *selection.Record) bool {
	lease := record.Lease
	inItsWorktree := lease.Live(g.Now) && lease.Linked && g.here(lease.Holder)
	return inItsWorktree && g.loss(record) == nil
}

func (g Guard) here(holder selection.Holder) bool {
	return holder.Worktree == g.Actor.Worktree && g.thisClone(holder)
}

func (g Guard) thisClone(holder selection.Holder) bool {
	return holder.Clone == "" || holder.Clone == g.Actor.Clone
}

func (g Guard) violation(path string, record *selection.Record) Violation {
	return Violation{Path: path, Holder: record.Lease.Actor, ExpiresAt: record.Lease.ExpiresAt, Superseded: g.loss(record) != nil}
}
