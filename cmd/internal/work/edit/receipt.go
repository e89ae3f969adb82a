package edit

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
)

const (
	// receiptLife is how long a request can be repeated.
	receiptLife = 30 * 24 * time.Hour
	// receiptWait bounds the wait for an earlier try, which on a server's board takes several requests.
	receiptWait = 50 * time.Second
)

// A receipt says which item a request for a new one has made. It is written before
// anybody can take that item, so a process that dies in between leaves no item without one.
type receipt struct {
	// Digest is that of all that was asked for.
	Digest string `json:"digest"`
	Path   string `json:"path"`
	ID     string `json:"id"`
	// Complete is false until the board has confirmed the item.
	Complete bool `json:"complete"`
}

func receipts(ws *workspace.Workspace) state.Table[receipt] {
	return state.Table[receipt]{Folder: ws.Repo.State().Folder("requests")}
}

// createOnce is [create] for a request that may have been sent before. It goes on if its caller
// leaves, since that caller will ask again.
func createOnce(ctx context.Context, ws *workspace.Workspace, req *NewRequest, c creation) (string, error) {
	unlock, err := ws.Repo.State().Lock(ctx, "requests.lock", receiptWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	ctx = context.WithoutCancel(ctx)
	table := receipts(ws)
	now := receipt{Digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", *req)))}
	if earlier, repeated := table.Get(req.RequestID); repeated {
		path, err := earlier.made(ctx, ws.Board, now.Digest)
		if path != "" || err != nil {
			return path, err
		}
	}
	c.named = func(key gitstore.Key) error {
		now.Path = key.Path
		now.ID = key.ID
		return table.Put(req.RequestID, now)
	}
	path, err := create(ctx, ws, c)
	if err != nil {
		return "", err
	}
	now.Complete = true
	_ = table.Put(req.RequestID, now) // the first one still names the item
	table.Trim(receiptLife)
	return path, nil
}

// made returns the path of the receipt's item, or "" if the board has yet to make or to finish it.
// It refuses a repeat that asks for something else, which would otherwise be lost.
func (r receipt) made(ctx context.Context, b board.Board, digest string) (string, error) {
	page, err := board.Find(ctx, b, r.Path, r.ID)
	switch {
	case errors.Is(err, board.ErrNoItem):
		return "", nil
	case err != nil:
		return "", err
	case digest != r.Digest:
		return "", api.Fail(api.Refused, api.ReasonAlreadyExists, r.ID+" was added by an earlier try, without what you have changed since",
			"make those changes to "+r.ID+", or send this with another request_id to add a second item")
	case !r.Complete && page.Item.Parked != "":
		return "", nil
	}
	return page.Path, nil
}
