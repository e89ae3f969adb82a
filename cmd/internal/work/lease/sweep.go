package lease

import (
	"context"
	"reflect"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/handoff"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

const (
	// memory is how long a loss, or a lapsed lease on a plain file, is remembered.
	memory = 7 * 24 * time.Hour
	// sweepBatch bounds the records changed under one hold of the lock.
	sweepBatch = 32
)

// PageOnly is the outcome in the journal of a merge that brought the page, and no code that can be found.
const PageOnly = "page_only"

// Swept is the answer to a sweep.
type Swept struct {
	// Expired are the leases that had lapsed since the last sweep.
	Expired []api.Claim `json:"expired"`
	// Cleared counts the records that no rule needed any more.
	Cleared int `json:"cleared"`
}

// Sweep journals lapsed leases, and drops what no rule needs any more. No
// item's class depends on whether it has run.
func Sweep(ctx context.Context, ws *workspace.Workspace) (*Swept, error) {
	feedback.Exchange(ctx, ws)
	v, err := backlog.ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	updateMirror(v)
	result := &Swept{Expired: []api.Claim{}}
	for batch := range slices.Chunk(sweepable(v, true), sweepBatch) {
		if err := applySweep(v, batch, result); err != nil {
			return nil, err
		}
	}
	SortClaims(result.Expired)
	trimHandoffs(v)
	slots.KeptLeases(ws.Repo).Trim(keptFor)
	return result, nil
}

// Tidy is the part of a sweep that each pass does, so that state stays bounded
// where no watcher runs. What it leaves undone, the next pass finds again. With
// a claims remote it costs a push, so a busy pass waits until that is worth it.
func Tidy(v *backlog.View, idle bool) {
	trimHandoffs(v)
	updateMirror(v)
	due := sweepable(v, false)
	if v.WS.Remote != nil {
		if v.WS.Advisory() {
			return
		}
		_, _ = publish(v)
		if !idle {
			due = worthAPush(v, due)
		}
	}
	if len(due) > 0 {
		_ = applySweep(v, due[:min(len(due), sweepBatch)], &Swept{})
	}
}

// worthAPush returns what a busy pass sweeps on a claims remote: all that is due if that
// fills a batch, or else this clone's own merges once there are enough of them.
func worthAPush(v *backlog.View, due []swept) []swept {
	if len(due) >= sweepBatch {
		return due
	}
	own := slices.DeleteFunc(due, func(after swept) bool { return after.merged == nil || v.WS.InOtherClone(after.merged.Holder) })
	if len(own) < sweepBatch/4 {
		return nil
	}
	return own
}

// A swept is a record as a sweep would leave it.
type swept struct {
	record  selection.Record
	expired *api.Claim
	merged  *selection.Cleared
}

// sweepable returns the records that a sweep would change. Without expiries, it leaves lapsed leases as they are.
func sweepable(v *backlog.View, expiries bool) []swept {
	var due []swept
	for _, seen := range v.Ledger.Records() {
		if after := sweepOne(v, seen, expiries); !reflect.DeepEqual(&after.record, seen) {
			due = append(due, after)
		}
	}
	return due
}

func sweepOne(v *backlog.View, seen *selection.Record, expiries bool) swept {
	after := swept{record: seen.Clone()}
	record := &after.record
	if record.Lease != nil && record.Lease.Problem != "" {
		return after // what cannot be read is never rewritten unasked
	}
	if claim := api.ClaimOf(record); expiries || claim == nil {
		lapsed := record.Sweep(v.Now, memory)
		if lapsed {
			after.expired = claim
		}
	}
	if v.WS.Remote != nil && v.Target.UpstreamSHA == "" {
		return after // the other clones still need the record of a merge that only this one has
	}
	if v.Unclosed[record.Path] != "" {
		return after // only the record keeps the item from being offered again
	}
	after.merged = record.Tidy(v.StateOf(seen), v.Now, memory)
	return after
}

func applySweep(v *backlog.View, batch []swept, result *Swept) error {
	var query gitstore.Query
	for _, after := range batch {
		query.Add(after.record.Path, after.record.Item)
	}
	var done Swept
	err := v.WS.Leases.Update(v.Ctx, query, func(ledger *gitstore.Ledger) error {
		done = Swept{}
		for _, record := range ledger.Records() {
			at := slices.IndexFunc(batch, func(after swept) bool { return after.record.Revision == record.Revision })
			if at < 0 {
				continue
			}
			after := batch[at]
			if after.expired != nil {
				done.Expired = append(done.Expired, *after.expired)
				ledger.Log(Event("expired", record, after.expired.ClaimedBy, v.Now))
			}
			if m := after.merged; m != nil {
				event := state.Event{At: v.Now, Event: "merged", Actor: m.Actor, Path: record.Path, ID: record.ID, Branch: m.Branch, Worktree: m.Worktree}
				if m.Dropped {
					event.Outcome = PageOnly
				}
				ledger.Log(event)
			}
			record.Restore(after.record)
			if record.Empty() {
				done.Cleared++
			}
		}
		return nil
	})
	if err == nil {
		result.Expired = append(result.Expired, done.Expired...)
		result.Cleared += done.Cleared
	}
	return err
}

func trimHandoffs(v *backlog.View) {
	inUse := map[string]bool{}
	for i := range v.Records {
		inUse[handoff.Slug(v.Graph.Ref(i))] = true
	}
	v.WS.Repo.State().Handoffs().Trim(func(folder string) bool { return inUse[folder] })
}
