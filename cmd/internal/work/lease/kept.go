package lease

import (
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/moves"
	"pullwork/selection"
)

// keptFor outlasts the time between two renewals of the longest lease.
const keptFor = 48 * time.Hour

// TellEnded tells the keepers of actor's lease, if it has one on record, that
// actor itself is about to end it.
func TellEnded(ws *workspace.Workspace, record *selection.Record, actor string) {
	if record.HeldBy(actor) {
		tell(ws, actor, record.Path, record.ID, func(k *slots.Kept) { k.Ended = true })
	}
}

// TellMoved tells the keepers of actor's lease that its page is about to get a new name.
func TellMoved(ws *workspace.Workspace, actor string, move moves.FileMove) {
	tell(ws, actor, move.From, move.FromID, func(k *slots.Kept) {
		k.Path = move.To
		k.ID = move.ToID
	})
}

// tell may fail: a keeper that is not told takes its lease for lost, which is safe.
func tell(ws *workspace.Workspace, actor, path, id string, news func(*slots.Kept)) {
	table := slots.KeptLeases(ws.Repo)
	for name, k := range table.All() {
		samePage := k.Path == path || id != "" && k.ID == id
		if k.Actor == actor && samePage {
			news(&k)
			_ = table.Put(name, k)
		}
	}
}
