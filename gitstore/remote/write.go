package remote

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/disk"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/selection"
)

const (
	// swapAttempts bounds how often a change starts again after losing a race.
	swapAttempts = 8
	// refWait outlasts a sibling process that is waiting for a dead remote.
	refWait = 45 * time.Second
)

// Update is [gitstore.Leases.Update] with the remote as the judge: what change does to
// the last known records is pushed as one compare-and-swap. If the remote has
// moved on, the records are refreshed and change is called again.
func (l *Leases) Update(ctx context.Context, q gitstore.Query, change func(*gitstore.Ledger) error) error {
	unlock, err := l.lockRefs(ctx, q)
	if err != nil {
		return err
	}
	defer unlock()
	for range swapAttempts {
		ledger, err := l.local.Read(ctx, q)
		if err != nil {
			return err
		}
		if err := change(ledger); err != nil {
			return err
		}
		if landed, err := l.swap(ctx, ledger); landed || err != nil {
			return err
		}
	}
	return l.failure(fmt.Errorf("other clones wrote first %d times in a row", swapAttempts))
}

// Publish pushes the changes that were made offline, and returns the paths
// that it pushed. prune may first remove what is no longer worth publishing.
func (l *Leases) Publish(ctx context.Context, prune func(*selection.Record)) (paths []string, err error) {
	all, err := l.local.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	const batch = 32
	for chunk := range slices.Chunk(slices.DeleteFunc(slices.Clone(all.Entries()), func(e *leasefile.Entry) bool { return !e.Unpublished() }), batch) {
		var q gitstore.Query
		for _, e := range chunk {
			q.Add(e.Record.Path, e.Record.Item)
		}
		var pushed []string
		err := l.Update(ctx, q, func(ledger *gitstore.Ledger) error {
			pushed = nil
			for _, e := range ledger.Entries() {
				if e.Unpublished() {
					prune(&e.Record)
					e.Record.Revise(leasefile.NewRevision())
					e.Mirrored = true
					if e.NeedsFile() {
						pushed = append(pushed, e.Record.Path)
					}
				}
			}
			return nil
		})
		if err != nil {
			return paths, err
		}
		paths = append(paths, pushed...)
	}
	return paths, nil
}

// lockRefs makes this clone's processes take turns on the same refs or actor,
// so that they do not race each other through the remote. The lock on the lease
// files stays free, and with it every hook and every other path.
func (l *Leases) lockRefs(ctx context.Context, q gitstore.Query) (unlock func(), err error) {
	const folder, digits = "turns", 2
	if _, err := l.repo.State().Make(folder); err != nil {
		return nil, err
	}
	var names []string
	for at, path := range q.Paths {
		item := ""
		if at < len(q.Items) {
			item = q.Items[at]
		}
		names = append(names, "ref-"+disk.Digest(refOf(path, item), digits))
	}
	if q.Actor != "" {
		names = append(names, "actor-"+disk.Digest(q.Actor, digits))
	}
	slices.Sort(names)
	var unlocks []func()
	unlock = func() {
		for _, one := range unlocks {
			one()
		}
	}
	for _, name := range slices.Compact(names) {
		one, err := l.repo.State().Lock(ctx, filepath.Join(folder, name+".lock"), refWait)
		if err != nil {
			unlock()
			return nil, err
		}
		unlocks = append(unlocks, one)
	}
	return unlock, nil
}
