package rest

import (
	"context"
	"net/http"

	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/briefing"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/report"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

type itemsQuery struct {
	api.Filter
	Ready bool `json:"ready,omitempty" jsonschema:"only the ready items"`
	All   bool `json:"all,omitempty" jsonschema:"finished items too"`
	Limit int  `json:"limit,omitempty" jsonschema:"the most items to return"`
}

type itemQuery struct {
	Item string `json:"item" jsonschema:"an id, a path or a ref"`
}

type handoffQuery struct {
	Item string `json:"item,omitempty" jsonschema:"an id, a path or a ref; with none, the actor's last pass that took nothing"`
}

type doneBody struct {
	Item    string `json:"item,omitempty" jsonschema:"an id, a path or a ref; by default the item that the actor holds"`
	Summary string `json:"summary,omitempty" jsonschema:"what was done, with any caveat"`
	Explain string `json:"explain,omitempty" jsonschema:"why, if existing tests had to change, no code was needed or a criterion stays open"`
}

type newBody struct {
	Title     string   `json:"title"`
	ID        string   `json:"id,omitempty" jsonschema:"in place of the one that the board would give"`
	Text      string   `json:"text,omitempty" jsonschema:"the page's markdown"`
	Criteria  []string `json:"acceptance_criteria,omitempty"`
	Status    string   `json:"status,omitempty"`
	Priority  string   `json:"priority,omitempty"`
	Parent    string   `json:"parent,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	Milestone string   `json:"milestone,omitempty"`
	BlockedBy []string `json:"blocked_by,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Scope     []string `json:"planning_scope_refs,omitempty" jsonschema:"the files and folders that its plan relies on"`
	Risk      string   `json:"risk,omitempty"`
	Expected  []string `json:"expected_files,omitempty" jsonschema:"the files that the work is expected to change"`
	Artifacts []string `json:"artifacts,omitempty" jsonschema:"related files or links"`
	RequestID string   `json:"request_id,omitempty" jsonschema:"any name that is new for each item; a repeat with it adds no second one"`
}

type setBody struct {
	Item   string `json:"item" jsonschema:"an id, a path or a ref"`
	Fields fields `json:"fields" jsonschema:"front-matter keys and their values; an empty value removes its key"`
}

type noteBody struct {
	Item string `json:"item" jsonschema:"an id, a path or a ref"`
	Text string `json:"text"`
}

type askBody struct {
	Item string `json:"item,omitempty" jsonschema:"default the item that the actor holds"`
	Text string `json:"text"`
}

type answerBody struct {
	Item        string `json:"item" jsonschema:"an id, a path or a ref"`
	Text        string `json:"text"`
	QuestionTag string `json:"question_tag,omitempty" jsonschema:"the question's tag, to answer only while that question is open"`
}

type rejectBody struct {
	Item     string `json:"item" jsonschema:"an id, a path or a ref"`
	Feedback string `json:"feedback"`
	LeaseTag string `json:"lease_tag,omitempty" jsonschema:"the card's lease_tag, to act only if it has not changed hands since"`
}

type reofferBody struct {
	Item     string `json:"item" jsonschema:"an id, a path or a ref"`
	LeaseTag string `json:"lease_tag,omitempty" jsonschema:"the card's lease_tag, to act only if it has not changed hands since"`
}

type reportQuery struct {
	Since string `json:"since,omitempty" jsonschema:"a duration, a date or a time; by default 12 hours before the last landing, or when the last run began if that is earlier"`
}

type replanBody struct {
	Items []string `json:"items,omitempty"`
	Stale bool     `json:"stale,omitempty" jsonschema:"every open item whose plan is stale, in place of items"`
}

// workRoutes answer as the commands of the same names do.
func workRoutes() []route {
	return []route{
		getShared("/api/work/items", "List the open items, ready ones first in rank order",
			func(ctx context.Context, ws *workspace.Workspace, shared *kanban.Shared, in itemsQuery) (*backlog.ItemList, error) {
				return shared.Reading.List(ctx, ws, backlog.ListRequest{Filter: in.Filter, Ready: in.Ready, All: in.All, Limit: in.Limit})
			}),
		getShared("/api/work/item", "Show one item, and why it is not offered",
			func(ctx context.Context, ws *workspace.Workspace, shared *kanban.Shared, in itemQuery) (*backlog.Detail, error) {
				return shared.Reading.Show(ctx, ws, in.Item)
			}),
		getShared("/api/work/status", "Say who the actor is, what it holds, and what is next",
			func(ctx context.Context, ws *workspace.Workspace, shared *kanban.Shared, _ none) (*kanban.Status, error) {
				return shared.ReadStatus(ctx, ws)
			}),
		get("/api/work/drift", "Say what changed on the target since an item was planned", drift),
		get("/api/work/changes", "List the commits and files of the work on an item, or of what made its plan stale", kanban.ReadChanges),
		get("/api/work/diff", "Read the start of one changed file's patch", kanban.ReadDiff),
		get("/api/work/handoff", "Read the handoff of a selection pass",
			func(ctx context.Context, ws *workspace.Workspace, in handoffQuery) (*briefing.HandoffNote, error) {
				return briefing.ReadHandoff(ctx, ws, in.Item)
			}),
		send(http.MethodPost, "/api/work/next", "Claim the best item that the actor may take", next),
		conditional("/api/work/done", "Finish an item and end its lease",
			func(ctx context.Context, ws *workspace.Workspace, in doneBody, expect board.Precondition) (*edit.Edited, error) {
				return edit.Done(ctx, ws, edit.Subject{Name: in.Item, Expect: expect}, selection.Account{Summary: in.Summary, Explanation: in.Explain})
			}),
		send(http.MethodPost, "/api/work/new", "Add an item, planned at the target's tip", create),
		conditional("/api/work/set", "Change fields of an item's page",
			func(ctx context.Context, ws *workspace.Workspace, in setBody, expect board.Precondition) (*edit.Edited, error) {
				return edit.Set(ctx, ws, edit.Subject{Name: in.Item, Expect: expect}, in.Fields.edits())
			}),
		conditional("/api/work/note", "Append a note under an item's Progress heading",
			func(ctx context.Context, ws *workspace.Workspace, in noteBody, expect board.Precondition) (*edit.Edited, error) {
				return edit.Note(ctx, ws, edit.Subject{Name: in.Item, Expect: expect}, in.Text, "")
			}),
		send(http.MethodPost, "/api/work/ask", "End the actor's lease, and hold the item back until a question is answered",
			func(ctx context.Context, ws *workspace.Workspace, in askBody) (*edit.Edited, error) {
				return edit.Ask(ctx, ws, in.Item, in.Text)
			}),
		send(http.MethodPost, "/api/work/answer", "Answer an item's question, so that its work goes on",
			func(ctx context.Context, ws *workspace.Workspace, in answerBody) (*edit.Edited, error) {
				return edit.Answer(ctx, ws, in.Item, in.QuestionTag, in.Text)
			}),
		send(http.MethodPost, "/api/work/reject", "Return finished work to be fixed on its branch, or start a running agent again with feedback",
			func(ctx context.Context, ws *workspace.Workspace, in rejectBody) (*edit.Edited, error) {
				return edit.Reject(ctx, ws, edit.Subject{Name: in.Item, LeaseTag: in.LeaseTag}, in.Feedback)
			}),
		send(http.MethodPost, "/api/work/reoffer", "Let the next agent continue an item whose holder died, failed or gave up",
			func(ctx context.Context, ws *workspace.Workspace, in reofferBody) (*edit.Edited, error) {
				return edit.Reoffer(ctx, ws, edit.Subject{Name: in.Item, LeaseTag: in.LeaseTag})
			}),
		send(http.MethodPost, "/api/work/stop", "Have the clone's runs end, or stop one item's agent", steer.StopIf),
		landRoute(),
		undoRoute(),
		get("/api/work/report", "Say what needs a person, what has landed, and what is under way", makeReport),
		get("/api/work/logs", "Read the end of one of an item's logs, or what is new in it", report.ReadTail),
		send(http.MethodPost, "/api/work/replan", "Stamp plans with the target's tip",
			func(ctx context.Context, ws *workspace.Workspace, in replanBody) (*edit.Replanned, error) {
				return edit.Replan(ctx, ws, in.Items, in.Stale)
			}),
		{
			method: http.MethodGet, path: "/api/work/events", summary: "Follow the watcher's events",
			resultMedia: eventsMedia, serve: (*Server).streamEvents,
		},
	}
}

func next(ctx context.Context, ws *workspace.Workspace, in api.NextRequest) (*api.Selection, error) {
	pass, err := pick.Next(ctx, ws, in)
	if err != nil {
		return nil, err
	}
	return pass, workspace.Carried(pass.Err())
}

func create(ctx context.Context, ws *workspace.Workspace, in newBody) (*edit.Edited, error) {
	return edit.New(ctx, ws, edit.NewRequest{
		Title: in.Title, Body: in.Text, Criteria: in.Criteria, Status: in.Status, Priority: in.Priority, Parent: in.Parent,
		Assignee: in.Assignee, Milestone: in.Milestone, BlockedBy: in.BlockedBy, Labels: in.Labels, Scope: in.Scope,
		ID: in.ID, Risk: in.Risk, ExpectedFiles: in.Expected, Artifacts: in.Artifacts, RequestID: in.RequestID,
	})
}

func makeReport(ctx context.Context, ws *workspace.Workspace, in reportQuery) (*report.Report, error) {
	made, err := report.MakeSince(ctx, ws, in.Since)
	if err != nil {
		return nil, err
	}
	return made, workspace.Carried(made.Error)
}

func drift(ctx context.Context, ws *workspace.Workspace, in itemQuery) (*backlog.DriftReport, error) {
	found, err := backlog.Drift(ctx, ws, in.Item)
	if err != nil {
		return nil, err
	}
	return found, workspace.Carried(found.Error)
}
