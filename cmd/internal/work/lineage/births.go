package lineage

import (
	"context"
	"time"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

// keptFor is far longer than a run takes to see a new item.
const keptFor = 30 * 24 * time.Hour

// A birth is who made an item with the tool while some attempt was under way.
type birth struct {
	// Filers are the items of the agent that made it. There are none if no run supervised the caller.
	Filers []string `json:"filers,omitempty"`
}

// births are by the key of the new item.
func births(repo *gitstore.Repo) state.Table[birth] {
	return state.Table[birth]{Folder: repo.State().Folder("births")}
}

// NoteBirth tells the runs of the clone who is making the item with a key.
func NoteBirth(ctx context.Context, ws *workspace.Workspace, key string) {
	table := births(ws.Repo)
	if len(slots.Attempts(ws.Repo)) == 0 {
		table.Delete(key) // an earlier item may have had the name
		return
	}
	var made birth
	if attempt := lease.Supervision(ctx, ws); attempt != nil {
		made.Filers = attempt.Items
	}
	table.Trim(keptFor)
	_ = table.Put(key, made) // without it a run goes by how the page came
}
