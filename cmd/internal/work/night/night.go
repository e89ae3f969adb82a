// Package night is the report as the board shows it: what has landed and what that cost,
// what deserves a look, and where the time went.
package night

import (
	"context"
	"time"

	"pullwork/cmd/internal/fleet/models"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/fleet/warnings"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
)

// A Request asks for the night.
type Request struct {
	Since string `json:"since,omitempty" jsonschema:"a duration, a date or a time; by default 12 hours before the last landing, or when the last run began if that is earlier"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most items in landed"`

	AsFetched bool `json:"as_fetched,omitempty" jsonschema:"on a GitHub board, use the clone's copy of the issues however old it is"`
}

// A Night is what has happened since some time.
type Night struct {
	Now    time.Time `json:"now"`
	Since  time.Time `json:"since"`
	Target string    `json:"target"`
	// Caveat is set if the board's server could not be asked.
	Caveat string `json:"caveat,omitempty"`

	// LookAt is all that landed with findings, the most serious first.
	LookAt []Item `json:"look_at"`
	// Landed is the latest of Total landings, which were of Items different items.
	Landed []Item `json:"landed"`
	Total  int    `json:"total"`
	Items  int    `json:"items"`
	// Undone are the latest first.
	Undone []report.Undone `json:"undone"`
	// Held is the work that waits for a person's decision.
	Held []Held `json:"held"`
	// Queued is the rest of the finished work that has not landed.
	Queued []Queued `json:"queued"`

	Spending Spending         `json:"spending"`
	Charts   []timeline.Chart `json:"charts"`

	// These are the report's.
	Stopped  *report.Stopped    `json:"stopped,omitempty"`
	Warnings []warnings.Warning `json:"warnings"`
	Created  []report.Created   `json:"created"`
	StepsUp  []models.Step      `json:"steps_up"`
	Denied   *report.Denied     `json:"denied,omitempty"`
}

// Read returns the night. Where the board's server cannot be asked, that is of the last copy, and says so.
func Read(ctx context.Context, ws *workspace.Workspace, req Request) (*Night, error) {
	if req.Limit < 0 {
		return nil, api.Usage("the limit is negative", "give a number of items, or 0 for all")
	}
	now := ws.Now()
	since, err := report.Since(ctx, ws, req.Since)
	if err != nil {
		return nil, err
	}
	spans := timeline.Read(ws.Repo, ws.Clock()())
	if req.AsFetched {
		defer kanban.UseCopy(ws)()
	}
	v, r, err := report.MakeWithView(ctx, ws, since)
	if err != nil {
		return nil, err
	}
	n := &Night{
		Now: now, Since: since, Target: r.Target, Caveat: r.Caveat(now),
		Undone: api.OrEmpty(r.Undone), Held: heldIn(v, r), Spending: spendingOf(r, spans), Charts: timeline.Charts(spans, since),
		Stopped: r.Stopped, Warnings: r.Warnings, Created: r.Created, StepsUp: r.StepsUp, Denied: r.Denied,
	}
	n.LookAt = itemsOf(r.ToLookAt())
	n.Queued = queuedIn(r, n.Held)
	shown := r.Landings()
	n.Total = len(shown)
	n.Items = len(idsOf(shown))
	if req.Limit > 0 {
		shown = shown[:min(len(shown), req.Limit)]
	}
	n.Landed = itemsOf(shown)
	return n, nil
}

func idsOf(landings []report.Landed) map[string]bool {
	ids := map[string]bool{}
	for _, landed := range landings {
		ids[landed.ID] = true
	}
	return ids
}

// Queued is finished work that waits to land, and why.
type Queued struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

func queuedIn(r *report.Report, held []Held) []Queued {
	isHeld := map[string]bool{}
	for _, item := range held {
		isHeld[item.ID] = true
	}
	queued := []Queued{}
	for _, e := range r.Queue {
		if !isHeld[e.ID] {
			queued = append(queued, Queued{e.ID, e.Message})
		}
	}
	return queued
}
