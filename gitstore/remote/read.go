package remote

import (
	"context"
	"maps"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refstore"
)

// Refresh brings the lease files up to date with the remote. It returns the
// paths of this clone's records whose refs have vanished, as after a git push
// --mirror. Those are kept, for [Leases.Publish] to restore.
func (l *Leases) Refresh(ctx context.Context) (vanished []string, err error) {
	_, vanished, err = l.refresh(ctx)
	return vanished, err
}

// refresh holds no lock while it reads the remote. Instead it leaves alone any
// record that another process has changed meanwhile, which is newer anyway.
func (l *Leases) refresh(ctx context.Context) (refs map[string]string, vanished []string, err error) {
	clone, err := l.repo.State().CloneID(ctx)
	if err != nil {
		return nil, nil, err
	}
	l.askedStamp().Write(l.now())
	before, err := l.local.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, nil, err
	}
	known := entriesByRef(before)
	refs, documents, err := l.download(ctx, known)
	if err != nil {
		l.failedStamp().Write(l.now())
		return nil, nil, l.failure(err)
	}
	l.failedStamp().Clear()
	var stale []string
	for ref := range documents {
		stale = append(stale, ref)
	}
	for ref, e := range known {
		if e.Remote.Commit != "" && refs[ref] == "" {
			stale = append(stale, ref)
		}
	}
	slices.Sort(stale)
	const batch = 64 // bounds each hold of the lock
	for chunk := range slices.Chunk(stale, batch) {
		err := l.local.Update(ctx, gitstore.Query{All: true}, func(ledger *gitstore.Ledger) error {
			current := entriesByRef(ledger)
			here := mirror{ledger: ledger, clone: clone, now: l.now()}
			for _, ref := range chunk {
				e := current[ref]
				switch {
				case !samePublication(known[ref], e): // another process has been here since
				case refs[ref] != "":
					here.copyRef(e, ref, refs[ref], documents[ref])
				default:
					if here.forgetRef(e) {
						vanished = append(vanished, e.Record.Path)
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return refs, vanished, nil
}

// samePublication reports whether two entries are of one state of a ref, or are both nil.
func samePublication(a, b *leasefile.Entry) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Remote == b.Remote
}

func entriesByRef(ledger *gitstore.Ledger) map[string]*leasefile.Entry {
	byRef := make(map[string]*leasefile.Entry, len(ledger.Entries()))
	for _, e := range ledger.Entries() {
		if ref := publishedRef(e); byRef[ref] == nil || e.Remote.Commit != "" {
			byRef[ref] = e
		}
	}
	return byRef
}

// download lists the refs, and gets the documents of those that are not known.
// A ref that moves in between is listed again.
func (l *Leases) download(ctx context.Context, known map[string]*leasefile.Entry) (refs map[string]string, byRef map[string]refstore.Document, err error) {
	const attempts = 4
	store, err := l.store(ctx)
	if err != nil {
		return nil, nil, err
	}
	byCommit := map[string]refstore.Document{}
	for attempt := 1; ; attempt++ {
		refs, err = store.List(ctx)
		if err != nil {
			return nil, nil, err
		}
		var wanted, missing []string
		for ref, commit := range refs {
			if e := known[ref]; e == nil || e.Remote.Commit != commit || standInIsDue(e, l.now()) {
				wanted = append(wanted, ref)
				if _, have := byCommit[commit]; !have {
					missing = append(missing, commit)
				}
			}
		}
		if len(missing) > 0 {
			got, err := store.Get(ctx, missing)
			worthRetrying := attempt == 1 && ctx.Err() == nil && !isTimeout(err)
			if err != nil && !worthRetrying {
				return nil, nil, err
			}
			maps.Copy(byCommit, got)
		}
		byRef = map[string]refstore.Document{}
		for _, ref := range wanted {
			if document, have := byCommit[refs[ref]]; have {
				byRef[ref] = document
			} else if attempt == attempts {
				byRef[ref] = refstore.Document{Problem: "the remote does not give out its commit"}
			}
		}
		if len(byRef) == len(wanted) {
			return refs, byRef, nil
		}
	}
}

// standInIsDue reports whether a stand-in is due to be read again, which also
// lets an upgraded tool read what it could not before.
func standInIsDue(e *leasefile.Entry, now time.Time) bool {
	lease := e.Record.Lease
	if lease == nil || lease.Problem == "" {
		return false
	}
	return now.Sub(lease.ClaimedAt) > time.Minute || now.Before(lease.ClaimedAt)
}
