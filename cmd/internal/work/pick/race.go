package pick

import (
	"context"
	"math/rand/v2"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// longestGivingWay bounds one pause of a pass that has lost a race on the claims remote.
const longestGivingWay = 15 * time.Second

// A race is how one pass has fared against others that want the same items.
type race struct {
	// conflicts words each item that it has lost.
	conflicts []string
	// lostPushes counts the races that it has lost on the claims remote.
	lostPushes int
	// outbid is set when a forced claim was stored and was itself taken over.
	outbid bool
	// outdated is set when an item was found to differ from the view.
	outdated bool
	// endTurn is set while it has its turn in the queue.
	endTurn func()
}

func (r *race) lose(skip *api.Skip) { r.conflicts = append(r.conflicts, skip.ID+": "+skip.Message) }

// queue waits for the pass's turn among those that must rank anew, and adds to the view
// what the ones ahead of it have claimed. All at once, they would choose the same item again.
func (r *race) queue(ctx context.Context, v *backlog.View) {
	if r.endTurn != nil || v.WS.Remote != nil {
		return
	}
	r.endTurn = v.WS.Repo.State().Folder("queues").Queue(ctx, "overlap")
	ledger, err := v.WS.Leases.Read(ctx, gitstore.Query{All: true})
	if err == nil { // otherwise the claim says what is wrong
		backlog.NoteClaims(v, ledger, nil)
	}
}

// leaveQueue ends the pass's turn, if it has one.
func (r *race) leaveQueue() {
	if r.endTurn != nil {
		r.endTurn()
		r.endTurn = nil
	}
}

// giveWay pauses after a push that lost its race. spent is how long that push and the fetch
// after it took. Where the order is strict, all the losers want the same item next, and would
// lose together again. So each waits a random time, longer after each loss, and then learns
// which items have gone.
func (r *race) giveWay(ctx context.Context, ws *workspace.Workspace, spent time.Duration) error {
	r.lostPushes++
	doublings := min(r.lostPushes+1, 4)
	longest := min(spent<<doublings, longestGivingWay)
	select {
	case <-time.After(rand.N(1 + longest)):
	case <-ctx.Done():
		return ctx.Err()
	}
	return ws.RelearnLeases(ctx)
}
