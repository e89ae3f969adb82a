package remote

import (
	"context"
	"maps"
	"slices"
	"time"

	"pullwork/gitstore"
	"pullwork/gitstore/internal/leasefile"
	"pullwork/gitstore/internal/refstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// Refresh brings the lease files up to date with the remote. It returns the
// paths of this clone's records whose refs have vanished, as after a git push
// --mirror. Those are kept, for [Leases.Publish] to restore.
func (m *Leases) Refresh(ctx context.Context) (vanished []string, err error) {
	_, vanished, err = m.refresh(ctx)
	return vanished, err
}

// refresh holds no lock while it reads the remote. Instead it leaves alone any
// record that another process has changed meanwhile, which is newer anyway.
func (m *Leases) refresh(ctx context.Context) (refs map[string]string, vanished []string, err error) {
	clone, err := m.repo.State().CloneID(ctx)
	if err != nil {
		return nil, nil, err
	}
	m.stamp().Write(m.now())
	before, err := m.local.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, nil, err
	}
	known := entriesByRef(before)
	refs, documents, err := m.download(ctx, known)
	if err != nil {
		m.failedStamp().Write(m.now())
		return nil, nil, m.failure(err)
	}
	m.failedStamp().Clear()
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
		err := m.local.Update(ctx, gitstore.Query{All: true}, func(ledger *gitstore.Ledger) error {
			current := entriesByRef(ledger)
			now := m.now()
			for _, ref := range chunk {
				was := known[ref]
				e := current[ref]
				switch {
				case (was == nil) != (e == nil), e != nil && e.Remote != was.Remote:
				case refs[ref] != "":
					mirror(ledger, e, ref, refs[ref], documents[ref], clone, now)
				case forgetRef(e, clone, now):
					vanished = append(vanished, e.Record.Path)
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
func (m *Leases) download(ctx context.Context, known map[string]*leasefile.Entry) (refs map[string]string, byRef map[string]refstore.Document, err error) {
	const attempts = 4
	store, err := m.store(ctx)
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
			if e := known[ref]; e == nil || e.Remote.Commit != commit || standInAges(e, m.now()) {
				wanted = append(wanted, ref)
				if _, have := byCommit[commit]; !have {
					missing = append(missing, commit)
				}
			}
		}
		if len(missing) > 0 {
			got, err := store.Get(ctx, missing)
			if err != nil && (attempt > 1 || ctx.Err() != nil || isTimeout(err)) {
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

// standInAges reports whether a stand-in is due to be read again, which also
// lets an upgraded tool read what it could not before.
func standInAges(e *leasefile.Entry, now time.Time) bool {
	lease := e.Record.Lease
	return lease != nil && lease.Problem != "" && (now.Sub(lease.ClaimedAt) > time.Minute || now.Before(lease.ClaimedAt))
}

// mirror sets e, which may be nil, from what the remote holds.
func mirror(l *gitstore.Ledger, e *leasefile.Entry, ref, commit string, document refstore.Document, clone string, now time.Time) {
	var local selection.Record
	if e != nil {
		local = e.Record
	}
	record, err := recordFrom(ref, document)
	if err != nil {
		record = standIn(ref, commit, local, err, now)
	}
	published := leasefile.Publication{Ref: ref, Commit: commit, Revision: record.Revision}
	if e == nil {
		e = l.Add(record)
	} else if err == nil && (e.Unpublished() || atStake(e, clone, now)) && local.Revision != record.Revision {
		var publish bool
		record, publish = selection.Arbitrate(local, record, clone, now)
		if publish {
			record.Revision = leasefile.NewRevision()
		}
	}
	for _, loss := range record.Lost {
		old := local.LossOf(loss.Actor)
		if loss.Clone == clone && (old == nil || !old.At.Equal(loss.At)) {
			event := state.Event{At: now, Event: "superseded", Actor: loss.By, Path: record.Path, ID: record.ID, Reason: loss.Reason}
			if loss.Verdict != "" {
				event.Event = "conceded"
				event.Actor = loss.Actor
				event.Settlement = &state.Settlement{Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor, Conceded: true}
			}
			l.Log(event)
		} else if won := record.Lease != nil && record.Lease.Clone == clone; won && old == nil && loss.Verdict != "" {
			l.Log(state.Event{
				At: now, Event: "prevailed", Actor: loss.By, Path: record.Path, ID: record.ID, Reason: loss.Reason,
				Settlement: &state.Settlement{Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor},
			})
		}
	}
	e.Record = record
	e.Remote = published
	e.Mirrored = true
}

// atStake reports whether e has this clone's live lease or work. A ref
// that was deleted and made again by another clone knows nothing of those.
func atStake(e *leasefile.Entry, clone string, now time.Time) bool {
	lease := e.Record.Lease
	merge := e.Record.Merge
	return lease.Live(now) && lease.Clone == clone || merge != nil && merge.Clone == clone || putAsideIn(e, clone)
}

func putAsideIn(e *leasefile.Entry, clone string) bool {
	aside := e.Record.WorkPutAside()
	return aside != nil && aside.Clone == clone
}

// forgetRef notes that e's ref is gone. Another clone's record goes with it.
// This clone's lease or finished work stays, since whoever ends those for it
// says so in the ref, and it reports whether that happened.
func forgetRef(e *leasefile.Entry, clone string, now time.Time) (vanished bool) {
	lease := e.Record.Lease
	merge := e.Record.Merge
	ownLease := lease != nil && lease.Clone == clone
	if !ownLease && (merge == nil || merge.Clone != clone) && !putAsideIn(e, clone) {
		e.Record = selection.Record{Path: e.Record.Path}
	}
	e.Remote = leasefile.Publication{}
	e.Mirrored = true
	return ownLease && lease.Live(now)
}
