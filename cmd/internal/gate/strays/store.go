package strays

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/gate/blame"
	"pullwork/gitstore"
	"pullwork/gitstore/footprints"
	"pullwork/gitstore/state"
)

// keptFor is how long deeds, and copies of a person's files, stay on record.
const keptFor = 30 * 24 * time.Hour

// A dossier is what is known of one attempt. It stays until all that ran beside it have been judged.
type dossier struct {
	blame.Attempt
	// Mark is that of the attempt's slot.
	Mark string `json:"mark"`
	// ID is that of its first item.
	ID    string `json:"id"`
	Items []Item `json:"items"`
	// TargetRef and UpstreamRef are full names. LastMoves has the latest move of each before the attempt, and of the checkout's HEAD.
	TargetRef   string                     `json:"target_ref"`
	UpstreamRef string                     `json:"upstream_ref,omitempty"`
	LastMoves   map[string]footprints.Move `json:"last_moves"`
	// TargetSHA is where the target was then.
	TargetSHA string `json:"target_sha"`
	Confined  bool   `json:"confined,omitempty"`
	Judged    bool   `json:"judged,omitempty"`
}

// An Item is one that an attempt is for.
type Item struct {
	// Key is as in [selection.Record.Item], and Path is its page's.
	Key  string `json:"key"`
	Path string `json:"path"`
	// Scope has the page's scope and expected files.
	Scope []string `json:"scope,omitempty"`
}

// A store is this package's part of a clone's state.
type store struct{ repo *gitstore.Repo }

func (s store) folder(name string) state.Folder {
	return s.repo.State().Folder(filepath.Join("strays", name))
}

func (s store) dossiers() state.Table[*dossier] {
	return state.Table[*dossier]{Folder: s.folder("attempts")}
}

func (s store) deeds() state.Table[Deed] { return state.Table[Deed]{Folder: s.folder("deeds")} }

// allDossiers are in the order in which the attempts began.
func (s store) allDossiers() []*dossier {
	all := slices.Collect(maps.Values(s.dossiers().All()))
	all = slices.DeleteFunc(all, func(d *dossier) bool { return d == nil })
	slices.SortFunc(all, func(a, b *dossier) int { return a.Began.Compare(b.Began) })
	return all
}

func (s store) traceFile(mark string) string {
	return filepath.Join(s.folder("traces").Path, mark+footprints.TraceSuffix)
}

// inTurn calls do while no other goroutine or process looks at the checkout or the stash, or judges.
func (s store) inTurn(ctx context.Context, do func() error) error {
	lock, err := s.folder("").Lock(ctx, "turn", func() {})
	if err != nil {
		return err
	}
	defer lock.Unlock()
	return do()
}

// alive reports whether an attempt's job, or a command of it, still runs.
func (s store) alive(d *dossier) bool {
	return slices.ContainsFunc(slots.Attempts(s.repo), func(a slots.Attempt) bool { return a.Mark == d.Mark && slots.Held(s.repo, a.Slot) })
}

// readTrace brings a dossier's git commands up to date.
func (s store) readTrace(d *dossier) error {
	// A project's tests may run git in repositories of their own, which have a main branch and a stash too.
	ours := map[string]bool{"": false, d.Worktree: true, d.Checkout: true}
	wanted := func(c footprints.Command) bool {
		if !blame.Matters(c) {
			return false
		}
		if _, known := ours[c.Dir]; !known {
			repo, err := gitstore.Open(c.Dir)
			ours[c.Dir] = err == nil && repo.Root == c.Dir && repo.CommonDir == s.repo.CommonDir
		}
		return ours[c.Dir]
	}
	return d.Trace.Read(s.traceFile(d.Mark), wanted)
}

// lastSign is when an attempt whose run was killed has ended at the latest.
func (s store) lastSign(d *dossier) time.Time {
	info, err := os.Stat(s.traceFile(d.Mark))
	if err != nil {
		return d.Began
	}
	return info.ModTime().Add(2 * glanceEvery)
}

// checkoutOf returns the worktree that people work in.
func checkoutOf(repo *gitstore.Repo) *gitstore.Repo {
	if repo.Linked() && repo.Main != "" {
		return repo.MainWorktree()
	}
	return repo
}
