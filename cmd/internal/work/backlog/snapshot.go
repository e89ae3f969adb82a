package backlog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A Snapshot is the board and the leases, in a form for telling what changed.
type Snapshot struct {
	At                   time.Time
	TargetRef, TargetSHA string
	// Settings changes with the config and with the board's dialect.
	Settings string
	// Pages and Leases are by path.
	Pages  map[string]PageMark
	Leases map[string]LeaseMark
	// Journal is what happened since the last snapshot with the same tail. It may
	// be ahead of Leases, and is never behind.
	Journal []api.Event
	// Due is when the clock alone will next change something, or zero.
	Due time.Time
	// Records counts what a sweep would look at.
	Records int
	// Remote is set when leases or items can change with no trace in this clone.
	Remote bool
}

// A PageMark is one page in a Snapshot.
type PageMark struct {
	ID string
	// Revision changes with the page's bytes, and Class with its class.
	Revision, Class string
	// Open is set for a ready item that nobody has started or finished.
	Open bool
	// Asked is its open question, and Returned the last return of its work.
	Asked, Returned FeedbackMark
}

// A FeedbackMark is a question or a return in a Snapshot, or zero for none.
type FeedbackMark struct {
	// Tag tells it from the item's others.
	Tag           string
	Actor, Reason string
}

// A LeaseMark is a lease, live or lapsed, in a Snapshot.
type LeaseMark struct {
	api.Claim
	// Swept is set once the lease's expiry has been journaled.
	Swept bool
	// Superseded is set when the holder took the item over from another.
	Superseded bool
}

// A JournalTail remembers how much of the journal has been reported.
type JournalTail = state.JournalTail

// TakeSnapshot looks at everything once. A repository with no board has no pages.
func TakeSnapshot(ctx context.Context, ws *workspace.Workspace, tail *JournalTail) (*Snapshot, error) {
	v, err := ReadEvenWithoutBoard(ctx, ws)
	if err != nil {
		return nil, err
	}
	snap := &Snapshot{
		At: v.Now, TargetRef: v.Target.Ref, TargetSHA: v.Target.SHA, Settings: fmt.Sprint(ws.Config.File, ws.Config.Accept, ws.Policy, ws.Config.Skip, ws.Config.WIPLimit, ws.Board.Fingerprint()),
		Pages: make(map[string]PageMark, len(v.Listing.Pages)), Leases: map[string]LeaseMark{},
		Records: len(v.Ledger.Records()), Remote: ws.Config.ClaimsRemote != "" || ws.Config.GitHub.On(),
	}
	if len(v.Listing.Pages) > 0 {
		if err := markPages(v, snap); err != nil {
			return nil, err
		}
	}
	for _, record := range v.Ledger.Records() {
		if claim := api.ClaimOf(record); claim != nil {
			snap.Leases[record.Path] = LeaseMark{Claim: *claim, Swept: record.Lease.Swept, Superseded: tookOver(record)}
			snap.expect(claim.ExpiresAt, claim.ExpiresAt.Add(ws.Config.Grace))
		}
		if record.Merge != nil {
			snap.expect(record.Merge.At.Add(ws.Config.MergeWait))
		}
	}
	snap.Journal, err = tail.Next(ctx, ws.Repo.State().Journal())
	if err != nil {
		return nil, err
	}
	return snap, nil
}

func markPages(v *View, snap *Snapshot) error {
	revisions, err := v.WS.Board.Marks(v.Ctx, v.Listing, v.Target)
	if err != nil {
		return err
	}
	for i := range v.Listing.Pages {
		page := v.Page(i)
		st := v.State(i)
		revision, still := revisions[page.Path]
		if !still {
			continue
		}
		mark := PageMark{
			ID: page.Item.ID, Revision: revision, Class: st.Why,
			Open: v.Graph.Ready(i) && st.Started == nil && st.Awaiting == nil,
		}
		if record := v.Records[i]; record != nil {
			if q := record.Question; q != nil {
				mark.Asked = FeedbackMark{Tag: QuestionTag(q), Actor: q.Holder.Actor}
			}
			if back := record.Return; back != nil {
				mark.Returned = FeedbackMark{Tag: fmt.Sprint(back.At.Unix(), back.Attempts), Actor: back.By, Reason: string(back.Reason)}
			}
		}
		snap.Pages[page.Path] = mark
		snap.expect(page.Item.ClaimedUntil)
	}
	return nil
}

func (s *Snapshot) expect(times ...time.Time) {
	for _, t := range times {
		if t.After(s.At) && (s.Due.IsZero() || t.Before(s.Due)) {
			s.Due = t
		}
	}
}

func tookOver(record *selection.Record) bool {
	return slices.ContainsFunc(record.Lost, func(loss selection.Loss) bool {
		return loss.Superseded && loss.By == record.Lease.Actor && loss.At.Equal(record.Lease.ClaimedAt)
	})
}
