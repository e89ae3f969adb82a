package rest

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/night"
	"pullwork/cmd/internal/work/workspace"
)

type boardQuery struct {
	api.Filter
	Search  string   `json:"q,omitempty" jsonschema:"words that a card has in its id, title, labels, milestone, assignees, holder or text"`
	Stuck   string   `json:"stuck,omitempty" jsonschema:"only cards that are stuck: any, unreadable, lapsed, awaiting_merge, stale, invalid, question, stopped, failed or review"`
	Limit   int      `json:"limit,omitempty" jsonschema:"the most cards in a column"`
	Columns []string `json:"column_limit,omitempty" jsonschema:"another limit for one column, such as ready:100"`

	AsFetched bool `json:"as_fetched,omitempty" jsonschema:"on a GitHub board, use the clone's copy of the issues however old it is"`
}

type moveBody struct {
	Item     string          `json:"item" jsonschema:"an id, a path or a ref"`
	Column   kanban.ColumnID `json:"column" jsonschema:"backlog, blocked, ready, in_progress, review or done"`
	LeaseTag string          `json:"lease_tag,omitempty" jsonschema:"the card's lease_tag, to move it only if it has not changed hands since"`
}

type correctBody struct {
	Path string `json:"path" jsonschema:"a page's path from the repository's root"`
	Text string `json:"text" jsonschema:"all of the page"`
}

type claimCardBody struct {
	Item  string `json:"item" jsonschema:"an id, a path or a ref"`
	Lease string `json:"lease_duration,omitempty" jsonschema:"such as 45m; by default 30m, or for a renewal the lease's own length"`
}

type editBody struct {
	Item   string  `json:"item" jsonschema:"an id, a path or a ref"`
	Fields fields  `json:"fields,omitempty" jsonschema:"front-matter keys and their values; an empty value removes its key"`
	Text   *string `json:"text,omitempty" jsonschema:"all of the page after its front matter"`
}

// boardRoutes are the further calls that the board's page makes.
func boardRoutes() []route {
	return []route{
		getShared("/api/work/board", "Lay the board out in columns, with what is under way, next and stuck", layOut),
		get("/api/work/night", "Say what has landed, what that cost, what deserves a look and where the time went", night.Read),
		getShared("/api/work/card", "Open a card: its rendered page, links, drift, handoff and history",
			func(ctx context.Context, ws *workspace.Workspace, shared *kanban.Shared, in itemQuery) (*kanban.Sheet, error) {
				return shared.OpenSheet(ctx, ws, in.Item)
			}),
		conditional("/api/work/move", "Give an item the status of a column",
			func(ctx context.Context, ws *workspace.Workspace, in moveBody, expect board.Precondition) (*kanban.MovedCard, error) {
				return kanban.MoveCard(ctx, ws, edit.Subject{Name: in.Item, Expect: expect, LeaseTag: in.LeaseTag}, in.Column)
			}),
		send(http.MethodPost, "/api/work/claim", "Claim an item, or renew its lease by that lease's own length",
			func(ctx context.Context, ws *workspace.Workspace, in claimCardBody) (*lease.Claimed, error) {
				return kanban.ClaimCard(ctx, ws, in.Item, in.Lease)
			}),
		get("/api/work/source", "Read a whole page as text, whether or not it parses",
			func(ctx context.Context, ws *workspace.Workspace, in fileQuery) (*edit.Source, error) {
				return edit.ReadSource(ctx, ws, in.Path)
			}),
		conditional("/api/work/correct", "Replace a whole page, in its own encoding and line ends",
			func(ctx context.Context, ws *workspace.Workspace, in correctBody, expect board.Precondition) (*edit.Written, error) {
				return edit.WriteSource(ctx, ws, in.Path, in.Text, expect)
			}),
		send(http.MethodPost, "/api/work/commit", "Commit uncommitted pages to the target, and nothing else", kanban.Commit),
		get("/api/work/fetch", "Fetch GitHub's issues, and the leases, the target and the branches of other clones", kanban.Fetch),
		get("/api/work/form", "Read the fields and the text of the copy that an edit would write",
			func(ctx context.Context, ws *workspace.Workspace, in itemQuery) (*kanban.Form, error) {
				return kanban.OpenForm(ctx, ws, in.Item)
			}),
		send(http.MethodPost, "/api/work/rebase-draft", "Join an unsaved edit with what has changed since it began, and write nothing", kanban.RebaseDraft),
		conditional("/api/work/edit", "Change an item's fields and its text in one write",
			func(ctx context.Context, ws *workspace.Workspace, in editBody, expect board.Precondition) (*edit.Edited, error) {
				return edit.Revise(ctx, ws, edit.Subject{Name: in.Item, Expect: expect}, in.Fields.edits(), in.Text)
			}),
	}
}

func layOut(ctx context.Context, ws *workspace.Workspace, shared *kanban.Shared, in boardQuery) (*kanban.Overview, error) {
	limits := map[kanban.ColumnID]int{}
	for _, entry := range in.Columns {
		column, number, _ := strings.Cut(entry, ":")
		limit, err := strconv.Atoi(number)
		if err != nil {
			return nil, api.Usage("the parameter column_limit cannot be "+entry, "write it like ready:100")
		}
		limits[kanban.ColumnID(column)] = limit
	}
	return shared.LayOut(ctx, ws, kanban.Request{
		Filter: in.Filter, Search: in.Search, Stuck: kanban.TroubleKind(in.Stuck), Limit: in.Limit, Limits: limits, AsFetched: in.AsFetched,
	})
}
