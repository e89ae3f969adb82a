package backlog

import (
	"context"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// A JournalRequest asks for the newest events.
type JournalRequest struct {
	// Item, if set, is the item or path that they are about, and By their actor.
	Item, By string
	// Limit is how many at most. Zero means all.
	Limit int
}

// Journal is events, oldest first.
type Journal struct {
	Events []api.Event `json:"events"`
}

// ReadJournal reads the journal.
func ReadJournal(ctx context.Context, ws *workspace.Workspace, req JournalRequest) (*Journal, error) {
	if req.Limit < 0 {
		return nil, api.NegativeLimit()
	}
	var key gitstore.Key
	var unknown error
	if req.Item != "" {
		// The journal outlives pages, so a name that the board lacks is still looked for.
		about, err := SubjectOf(ctx, ws, req.Item)
		key = about.Key
		unknown = err
		if err != nil {
			key = gitstore.Key{Path: req.Item, ID: req.Item}
		}
	}
	log := &Journal{Events: []api.Event{}}
	err := ws.Repo.State().Journal().Read(func(event api.Event) bool {
		sameID := key.ID != "" && strings.EqualFold(event.ID, key.ID)
		about := req.Item == "" || event.Path == key.Path || sameID
		if about && (req.By == "" || event.Actor == req.By) {
			log.Events = append(log.Events, event)
		}
		return req.Limit <= 0 || len(log.Events) < req.Limit
	})
	if err == nil && len(log.Events) == 0 {
		err = unknown
	}
	if err != nil {
		return nil, err
	}
	slices.Reverse(log.Events)
	return log, nil
}
