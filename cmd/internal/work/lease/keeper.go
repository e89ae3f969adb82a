package lease

import (
	"context"
	"crypto/rand"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A Keeper keeps one lease alive for a process that works under it, and follows
// it when the holder moves the page. It is not safe for concurrent use.
type Keeper struct {
	// regrants makes it keep the same actor's later leases on the item too.
	regrants  bool
	actor     string
	key       gitstore.Key
	claimedAt time.Time
	table     state.Table[slots.Kept]
	name      string

	// until is the last expiry that is known to be stored.
	until time.Time
	term  time.Duration
	// ended is set while the holder itself has ended the lease.
	ended bool
	// shown is the last expiry that a board which mirrors leases was told of.
	shown time.Time
	// unshown is set while a board that mirrors leases has not heard of the last renewal.
	unshown bool
	outage  outage
}

// A Loss is why the work under a kept lease has to stop.
type Loss struct {
	// Lost has no By if the lease has just gone, or has run out.
	Lost  api.Lost
	Error *api.Error
}

// Keep starts to keep a claim that has just been made. Close the result.
func Keep(ws *workspace.Workspace, claim *api.Claim) *Keeper { return keepAs(ws, claim, rand.Text()) }

// KeepForAttempt is [Keep] for a run's attempt, which has the given mark. It keeps the same
// actor's later leases on the item too, as when the command releases it and claims it again.
func KeepForAttempt(ws *workspace.Workspace, claim *api.Claim, mark string) *Keeper {
	k := keepAs(ws, claim, slots.KeeperName(mark, ws.Board.Key(claim.ID)))
	k.regrants = true
	return k
}

func keepAs(ws *workspace.Workspace, claim *api.Claim, name string) *Keeper {
	k := &Keeper{actor: claim.ClaimedBy, claimedAt: claim.ClaimedAt, until: claim.ExpiresAt, table: slots.KeptLeases(ws.Repo), name: name}
	k.shown = claim.ExpiresAt
	k.term = claim.ExpiresAt.Sub(claim.ClaimedAt)
	k.key = keyOf(ws, claim.Path, claim.ID)
	k.listen()
	return k
}

func keyOf(ws *workspace.Workspace, path, id string) gitstore.Key {
	if id == "" {
		return gitstore.Key{Path: path}
	}
	return gitstore.Key{Path: path, ID: id, Item: ws.Board.Key(id)}
}

// listen makes the entry in which the holder's commands tell the keeper of a move or an end.
func (k *Keeper) listen() {
	_ = k.table.Put(k.name, slots.Kept{Actor: k.actor, Path: k.key.Path, ID: k.key.ID}) // without it the keeper takes its lease for lost, which is safe
}

// Close leaves the lease to lapse, if it still stands.
func (k *Keeper) Close() { k.table.Delete(k.name) }

// Key names the lease as it was last seen.
func (k *Keeper) Key() gitstore.Key { return k.key }

// Ended reports whether the last check found that the holder had ended the lease.
func (k *Keeper) Ended() bool { return k.ended }

// Check renews the lease once a quarter of its term has gone, and returns its
// loss, if it is lost. A lease that its holder ended is no loss. State that cannot
// be reached is an error, and a loss only once the lease has run out. If it ran out while
// the machine slept, the network first gets time to come back.
//
// It is cheap, so one workspace can serve every check for as long as the work lasts.
func (k *Keeper) Check(ctx context.Context, ws *workspace.Workspace) (*Loss, error) {
	if k.outage.rests(ws.Now()) && !k.forfeited(ws) {
		return nil, nil
	}
	ws.ChooseLeases() // a provider asks its remote only once
	loss, err := k.renew(ctx, ws)
	switch {
	case err != nil:
		k.outage.fail(ws.Now(), k.until.Add(-k.term/2), retryPause)
	case k.unshown:
		k.outage.fail(ws.Now(), k.until, mirrorPause)
	default:
		k.outage = outage{}
	}
	if err == nil || !k.forfeited(ws) {
		return loss, err
	}
	cause := api.AsError(err)
	return k.gone(ws, "ran out and cannot be renewed: "+cause.Error(), cause.Hint), err
}

// forfeited reports whether the work has to stop unless the lease is renewed now.
func (k *Keeper) forfeited(ws *workspace.Workspace) bool {
	overdue := !k.ended && !ws.Now().Before(k.until)
	return overdue && !k.Waking(ws)
}

// Waking reports whether the machine has slept, and its network still has time to come back.
func (k *Keeper) Waking(ws *workspace.Workspace) bool { return ws.Now().Before(k.outage.excusedUntil) }

func (k *Keeper) holds(record *selection.Record) bool {
	return record.HeldBy(k.actor) && (k.regrants || record.Lease.ClaimedAt.Equal(k.claimedAt))
}

// find returns the lease's record, at its page's new name if it was moved. While
// a move is under way both names are the holder's, so the old one is tried first.
func (k *Keeper) find(ctx context.Context, ws *workspace.Workspace) (*selection.Record, error) {
	for {
		ledger, err := ws.Leases.Read(ctx, k.key.Query())
		if err != nil {
			return nil, err
		}
		record := ledger.Open(k.key)
		if k.holds(record) {
			return record, nil
		}
		told, ok := k.table.Get(k.name)
		if !ok || told.Path == k.key.Path {
			return record, nil
		}
		k.key = keyOf(ws, told.Path, told.ID)
	}
}

func (k *Keeper) renew(ctx context.Context, ws *workspace.Workspace) (*Loss, error) {
	owed := k.unshown
	k.unshown = false
	seen, err := k.find(ctx, ws)
	switch {
	case err != nil:
		return nil, err
	case !k.holds(seen):
		return k.whyEnded(ws, seen), nil
	case lapsedForGood(ctx, ws, seen, k.actor):
		k.ended = true
		return nil, nil
	case k.ended:
		k.listen()
	}
	k.until = seen.Lease.ExpiresAt
	k.ended = false
	k.term = time.Duration(seen.Lease.Seconds) * time.Second
	if k.until.Sub(ws.Now()) > k.term*3/4 {
		// A commit renews the lease too, and tells no board.
		if owed || k.until.After(k.shown) {
			return k.show(ctx, ws, seen)
		}
		return nil, nil
	}
	k.table.Touch(k.name)
	var renewed *selection.Record
	err = ws.Leases.Update(ctx, k.key.Query(), func(ledger *gitstore.Ledger) error {
		record := ledger.Open(k.key)
		now := ws.Now()
		renewed = nil
		if !k.holds(record) {
			return nil
		}
		extended := record.Renew(k.actor, now, 0)
		if extended {
			renewed = new(record.Clone())
			ledger.Log(Event("renewed", record, k.actor, now))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case renewed == nil:
		return k.renew(ctx, ws) // it has just ended or moved, as the record now shows
	}
	k.until = renewed.Lease.ExpiresAt
	return k.show(ctx, ws, renewed)
}

// show tells a board that mirrors leases of a renewal, which is also how a rival there is noticed.
func (k *Keeper) show(ctx context.Context, ws *workspace.Workspace, renewed *selection.Record) (*Loss, error) {
	shown, err := showRenewal(ctx, ws, renewed)
	k.shown = renewed.Lease.ExpiresAt
	k.unshown = shown == unheard || err != nil
	if shown == outbidThere && err == nil {
		return k.renew(ctx, ws)
	}
	return nil, err
}

// whyEnded returns nil if the holder ended the lease itself.
func (k *Keeper) whyEnded(ws *workspace.Workspace, record *selection.Record) *Loss {
	if k.ended {
		return nil
	}
	if loss := record.Lost.Of(k.actor); loss != nil {
		lost := api.Lost{Path: record.Path, ID: record.ID, By: loss.By, At: loss.At, Reason: loss.Reason}
		return &Loss{Lost: lost, Error: api.LostLease(lost)}
	}
	told, _ := k.table.Get(k.name)
	k.ended = told.Ended || record.Principal() == k.actor
	if k.ended {
		return nil
	}
	return k.gone(ws, "has gone, though you did not release it", api.Advise("see %s", api.Run("log")))
}

func (k *Keeper) gone(ws *workspace.Workspace, how string, hint api.Hint) *Loss {
	message := "the lease on " + k.key.Path + " " + how
	return &Loss{
		Lost:  api.Lost{Path: k.key.Path, ID: k.key.ID, At: ws.Now(), Reason: message},
		Error: api.Fail(api.NotHolder, api.ReasonLeaseLost, message, "%s", hint),
	}
}
