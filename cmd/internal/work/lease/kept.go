package lease

import (
	"time"

	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore/moves"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A kept is what a [Keeper] is told by the commands of the process that it
// works for. A record cannot say that its holder ended or moved a lease, because
// the record goes with the lease.
type kept struct {
	Actor string `json:"actor"`
	// Path and ID are where the holder has last moved the page to.
	Path  string `json:"path"`
	ID    string `json:"id,omitempty"`
	Ended bool   `json:"ended,omitempty"`
}

// keptFor outlasts the time between two renewals of the longest lease.
const keptFor = 48 * time.Hour

func keptLeases(ws *workspace.Workspace) state.Table[kept] {
	return state.Table[kept]{Folder: ws.Repo.State().Folder("kept")}
}

// TellEnded tells the keepers of actor's lease, if it has one on record, that
// actor itself is about to end it.
func TellEnded(ws *workspace.Workspace, record *selection.Record, actor string) {
	if record.HeldBy(actor) {
		tell(ws, actor, record.Path, record.ID, func(k *kept) { k.Ended = true })
	}
}

// TellMoved tells the keepers of actor's lease that its page is about to get a new name.
func TellMoved(ws *workspace.Workspace, actor string, move moves.FileMove) {
	tell(ws, actor, move.From, move.FromID, func(k *kept) {
		k.Path = move.To
		k.ID = move.ToID
	})
}

// tell may fail: a keeper that is not told takes its lease for lost, which is safe.
func tell(ws *workspace.Workspace, actor, path, id string, news func(*kept)) {
	table := keptLeases(ws)
	for name, k := range table.All() {
		samePage := k.Path == path || id != "" && k.ID == id
		if k.Actor == actor && samePage {
			news(&k)
			_ = table.Put(name, k)
		}
	}
}
