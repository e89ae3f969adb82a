package hooks

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/githooks"
	"pullwork/selection"
)

// An audit looks for edits under another's lease in commits that already exist.
type audit struct {
	Guard
	ledger *gitstore.Ledger
	// rewritten returns the earlier forms of rebased and amended commits. It is
	// nil in a clone that would not have them.
	rewritten func() ([]githooks.Outgoing, error)

	// The rest spares a git process for each commit. suspects are the commits that
	// touch each held file, and heads those that lead to all the others.
	suspects map[string][]githooks.Outgoing
	heads    []string
	files    map[string]*heldFile
	// beyond has, for each holder's tip, the commits that it lacks.
	beyond map[string]map[string]bool
}

func (g Guard) newAudit(ctx context.Context, ledger *gitstore.Ledger, madeHere bool) audit {
	a := audit{Guard: g, ledger: ledger, suspects: map[string][]githooks.Outgoing{}, files: map[string]*heldFile{}, beyond: map[string]map[string]bool{}}
	if madeHere {
		a.rewritten = sync.OnceValues(func() ([]githooks.Outgoing, error) { return githooks.CommitsOf(g.Repo).Rewritten(ctx) })
	}
	return a
}

func (a audit) violations(ctx context.Context, commits []githooks.Outgoing) ([]Violation, error) {
	commits = a.sinceFirstLease(commits)
	if len(commits) == 0 {
		return nil, nil
	}
	touched, err := githooks.CommitsOf(a.Repo).Touched(ctx, commits)
	if err != nil {
		return nil, err
	}
	barred := a.barredAmong(touched)
	a.heads = headsOf(commits)
	for _, commit := range commits {
		if (committer{commit.CommitterName, commit.CommitterEmail}).isKiwiFS() {
			delete(touched, commit.SHA) // the commit guard let it through, and nobody can take it back
		}
		touched[commit.SHA] = slices.DeleteFunc(touched[commit.SHA], func(path string) bool {
			return barred[path] == nil || commit.Committed.Before(barred[path].Lease.ClaimedAt) || a.madeByHolder(commit, barred[path])
		})
		for _, path := range touched[commit.SHA] {
			a.suspects[path] = append(a.suspects[path], commit)
		}
	}
	var found []Violation
	for _, commit := range slices.Backward(commits) {
		edited := touched[commit.SHA]
		if len(edited) > 0 && len(commit.Parents) > 1 {
			own, err := githooks.CommitsOf(a.Repo).ChangedBeyond(ctx, commit, commit.Parents[1:]...)
			if err != nil {
				return nil, err
			}
			edited = slices.DeleteFunc(edited, func(path string) bool { return !slices.Contains(own, path) })
		}
		for _, path := range edited {
			if carried, err := a.carried(ctx, commit, path, barred[path]); err != nil {
				return nil, err
			} else if !carried {
				violation := a.violation(path, barred[path])
				violation.Commit = commit.SHA
				violation.Subject = commit.Subject
				found = append(found, violation)
			}
		}
	}
	return found, nil
}

// headsOf returns the commits that are no other's parent.
func headsOf(commits []githooks.Outgoing) (heads []string) {
	parents := map[string]bool{}
	for _, commit := range commits {
		for _, parent := range commit.Parents {
			parents[parent] = true
		}
	}
	for _, commit := range commits {
		if !parents[commit.SHA] {
			heads = append(heads, commit.SHA)
		}
	}
	return heads
}

// sinceFirstLease drops the commits that are older than every lease in the way,
// so that the first push of a long history compares no trees.
func (a audit) sinceFirstLease(commits []githooks.Outgoing) []githooks.Outgoing {
	var first time.Time
	for _, record := range a.ledger.Records() {
		if a.Bars(record) && (first.IsZero() || record.Lease.ClaimedAt.Before(first)) {
			first = record.Lease.ClaimedAt
		}
	}
	return slices.DeleteFunc(commits, func(c githooks.Outgoing) bool { return first.IsZero() || c.Committed.Before(first) })
}

// barredAmong returns, by path, the records that keep the actor from touched files.
func (a audit) barredAmong(touched map[string][]string) map[string]*selection.Record {
	paths := slices.Concat(slices.Collect(maps.Values(touched))...)
	slices.Sort(paths)
	barred := map[string]*selection.Record{}
	for _, key := range a.keys(slices.Compact(paths)) {
		if record := a.ledger.Find(key); a.Bars(record) {
			barred[key.Path] = record
		}
	}
	return barred
}

// madeByHolder reports whether a commit's trailer marks it as the holder's. A file that
// is no page has no trailer, so that of any item of the holder's will do.
func (a audit) madeByHolder(commit githooks.Outgoing, record *selection.Record) bool {
	if record.Item != "" {
		// A superseded holder's commits carry the item's trailer too.
		return a.names(commit, record.Item) && a.loss(record) == nil
	}
	return slices.ContainsFunc(commit.Items, func(id string) bool {
		item := a.ledger.Find(gitstore.Key{Item: a.Pages.Key(id)})
		return item != nil && item.Principal() == record.Lease.Actor
	})
}
