package gitstore

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"pullwork/gitstore/internal/refstore"
	"pullwork/selection"
)

// Refresh brings the lease files up to date with the remote. It returns the
// paths of this clone's records whose refs have vanished, as after a git push
// --mirror. Those are kept, for [Remote.Publish] to restore.
func (m *Remote) Refresh(ctx context.Context) (vanished []string, err error) {
	_, vanished, err = m.refresh(ctx)
	return vanished, err
}

// refresh holds no lock while it reads the remote. Instead it leaves alone any
// record that another process has changed meanwhile, which is newer anyway.
func (m *Remote) refresh(ctx context.Context) (refs map[string]string, vanished []string, err error) {
	clone, err := m.repo.CloneID(ctx)
	if err != nil {
		return nil, nil, err
	}
	m.stamp().write(m.now(), m.repo.fileMode())
	before, err := m.local.Read(ctx, Query{All: true})
	if err != nil {
		return nil, nil, err
	}
	known := entriesByRef(before)
	refs, documents, err := m.download(ctx, known)
	if err != nil {
		m.failedStamp().write(m.now(), m.repo.fileMode())
		return nil, nil, m.failure(err)
	}
	_ = os.Remove(string(m.failedStamp())) // there is seldom one
	var stale []string
	for ref := range documents {
		stale = append(stale, ref)
	}
	for ref, e := range known {
		if e.remote.Commit != "" && refs[ref] == "" {
			stale = append(stale, ref)
		}
	}
	slices.Sort(stale)
	const batch = 64 // bounds each hold of the lock
	for chunk := range slices.Chunk(stale, batch) {
		err := m.local.Update(ctx, Query{All: true}, func(ledger *Ledger) error {
			current := entriesByRef(ledger)
			now := m.now()
			for _, ref := range chunk {
				was := known[ref]
				e := current[ref]
				switch {
				case (was == nil) != (e == nil), e != nil && e.remote != was.remote:
				case refs[ref] != "":
					ledger.mirror(e, ref, refs[ref], documents[ref], clone, now)
				case e.forgetRef(clone, now):
					vanished = append(vanished, e.record.Path)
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

func entriesByRef(ledger *Ledger) map[string]*entry {
	byRef := make(map[string]*entry, len(ledger.entries))
	for _, e := range ledger.entries {
		if ref := e.publishedRef(); byRef[ref] == nil || e.remote.Commit != "" {
			byRef[ref] = e
		}
	}
	return byRef
}

// download lists the refs, and gets the documents of those that are not known.
// A ref that moves in between is listed again.
func (m *Remote) download(ctx context.Context, known map[string]*entry) (refs map[string]string, byRef map[string]refstore.Document, err error) {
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
			if e := known[ref]; e == nil || e.remote.Commit != commit || e.standInAges(m.now()) {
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
func (e *entry) standInAges(now time.Time) bool {
	lease := e.record.Lease
	return lease != nil && lease.Problem != "" && (now.Sub(lease.ClaimedAt) > time.Minute || now.Before(lease.ClaimedAt))
}

// mirror sets e, which may be nil, from what the remote holds.
func (l *Ledger) mirror(e *entry, ref, commit string, document refstore.Document, clone string, now time.Time) {
	var local selection.Record
	if e != nil {
		local = e.record
	}
	record, err := recordFrom(ref, document)
	if err != nil {
		record = standIn(ref, commit, local, err, now)
	}
	published := publication{Ref: ref, Commit: commit, Revision: record.Revision}
	if e == nil {
		e = l.add(record, "")
	} else if err == nil && (e.unpublished() || e.atStake(clone, now)) && local.Revision != record.Revision {
		var publish bool
		record, publish = selection.Arbitrate(local, record, clone, now)
		if publish {
			record.Revision = newRevision()
		}
	}
	for _, loss := range record.Lost {
		old := local.LossOf(loss.Actor)
		if loss.Clone == clone && (old == nil || !old.At.Equal(loss.At)) {
			event := Event{At: now, Event: "superseded", Actor: loss.By, Path: record.Path, ID: record.ID, Reason: loss.Reason}
			if loss.Verdict != "" {
				event.Event = "conceded"
				event.Actor = loss.Actor
				event.Settlement = &Settlement{Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor, Conceded: true}
			}
			l.Log(event)
		} else if won := record.Lease != nil && record.Lease.Clone == clone; won && old == nil && loss.Verdict != "" {
			l.Log(Event{
				At: now, Event: "prevailed", Actor: loss.By, Path: record.Path, ID: record.ID, Reason: loss.Reason,
				Settlement: &Settlement{Verdict: loss.Verdict, Winner: loss.By, Loser: loss.Actor},
			})
		}
	}
	e.record = record
	e.remote = published
	e.mirrored = true
}

// atStake reports whether e has this clone's live lease or work. A ref
// that was deleted and made again by another clone knows nothing of those.
func (e *entry) atStake(clone string, now time.Time) bool {
	lease := e.record.Lease
	merge := e.record.Merge
	return lease.Live(now) && lease.Clone == clone || merge != nil && merge.Clone == clone || e.putAsideIn(clone)
}

func (e *entry) putAsideIn(clone string) bool {
	aside := e.record.WorkPutAside()
	return aside != nil && aside.Clone == clone
}

// forgetRef notes that e's ref is gone. Another clone's record goes with it.
// This clone's lease or finished work stays, since whoever ends those for it
// says so in the ref, and it reports whether that happened.
func (e *entry) forgetRef(clone string, now time.Time) (vanished bool) {
	lease := e.record.Lease
	merge := e.record.Merge
	ownLease := lease != nil && lease.Clone == clone
	if !ownLease && (merge == nil || merge.Clone != clone) && !e.putAsideIn(clone) {
		e.record = selection.Record{Path: e.record.Path}
	}
	e.remote = publication{}
	e.mirrored = true
	return ownLease && lease.Live(now)
}
