package mcp

import (
	"context"

	"pullwork/cmd/internal/fleet/steer"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/kanban"
	"pullwork/cmd/internal/work/pick"
	"pullwork/cmd/internal/work/undo"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

type pullArguments struct {
	Items     []string `json:"items,omitempty" jsonschema:"consider only these; several are taken as one group, which needs a rationale"`
	Rationale string   `json:"rationale,omitempty" jsonschema:"why the items belong together"`

	Priority  priority `json:"priority,omitempty" jsonschema:"only items of this priority"`
	Labels    []string `json:"labels,omitempty" jsonschema:"only items with all of these"`
	Milestone string   `json:"milestone,omitempty"`
	Assignee  string   `json:"assignee,omitempty"`
	Under     string   `json:"under,omitempty" jsonschema:"only the pages under this folder"`

	Lease       string `json:"lease_duration,omitempty" jsonschema:"such as 45m; default 30m, at most 24h"`
	WIP         int    `json:"wip,omitempty" jsonschema:"how many items you may hold at once"`
	NewWorktree bool   `json:"new_worktree,omitempty" jsonschema:"make a worktree and a branch for the item"`
	DryRun      bool   `json:"dry_run,omitempty" jsonschema:"say what would be taken, and change nothing"`

	AcceptGap   string `json:"accept_gap,omitempty" jsonschema:"your reason for taking a plan that drifted or cannot be checked"`
	Replan      bool   `json:"replan,omitempty" jsonschema:"also take an item whose plan is stale, to correct the plan first"`
	NoOverlap   bool   `json:"no_overlap,omitempty" jsonschema:"skip items that share files with work that has not landed"`
	BypassBoard string `json:"bypass_board,omitempty" jsonschema:"your reason for ignoring the status column"`
	Offline     bool   `json:"offline,omitempty" jsonschema:"go on without fetching"`

	Resume       bool   `json:"resume,omitempty" jsonschema:"after a restart, take back this worktree's lease"`
	Reclaim      bool   `json:"reclaim,omitempty" jsonschema:"also continue work that a dead agent left"`
	Force        bool   `json:"force,omitempty" jsonschema:"take the named item from another agent, only if the user says so; needs a reason"`
	AuthorizedBy string `json:"authorized_by,omitempty" jsonschema:"the person who allowed you to take their item; needs a reason"`
	Reason       string `json:"reason,omitempty" jsonschema:"recorded with a takeover"`
	place
}

func (in pullArguments) request() api.NextRequest {
	filter := api.Filter{Labels: in.Labels, Milestone: in.Milestone, Assignee: in.Assignee, Under: in.Under}
	if in.Priority != "" {
		filter.Priorities = []string{string(in.Priority)}
	}
	return api.NextRequest{
		Items: in.Items, Rationale: in.Rationale, Filter: filter,
		Lease: in.Lease, WIP: in.WIP, Worktree: in.NewWorktree, DryRun: in.DryRun,
		AcceptGap: in.AcceptGap, BypassBoard: in.BypassBoard, Offline: in.Offline, Replan: in.Replan, NoOverlap: in.NoOverlap,
		Resume: in.Resume, Reclaim: in.Reclaim, Force: in.Force, AuthorizedBy: in.AuthorizedBy, Reason: in.Reason,
	}
}

type itemArguments struct {
	Item string `json:"item" jsonschema:"an id, a path or a ref"`
	place
}

type doneArguments struct {
	Item    string `json:"item,omitempty" jsonschema:"an id, a path or a ref; default the item that you hold"`
	Summary string `json:"summary,omitempty" jsonschema:"what was done, with any caveat"`
	Explain string `json:"explain,omitempty" jsonschema:"why, if existing tests had to change, no code was needed or a criterion stays open"`
	place
}

type replanArguments struct {
	Item  string `json:"item,omitempty" jsonschema:"an id, a path or a ref"`
	Stale bool   `json:"stale,omitempty" jsonschema:"every open item whose plan is stale, in place of item"`
	place
}

type askArguments struct {
	Item string `json:"item,omitempty" jsonschema:"default the item that you hold"`
	Text string `json:"text" jsonschema:"the question"`
	place
}

type answerArguments struct {
	Item string `json:"item" jsonschema:"an id, a path or a ref"`
	Text string `json:"text" jsonschema:"the answer"`
	place
	QuestionTag string `json:"question_tag,omitempty" jsonschema:"the tag of the question that the user saw"`
}

type rejectArguments struct {
	Item     string `json:"item" jsonschema:"an id, a path or a ref"`
	Feedback string `json:"feedback" jsonschema:"what has to change"`
	place
}

type stopArguments struct {
	steer.Request
	place
}

type undoArguments struct {
	kanban.UndoRequest
	place
}

// workTools answer as the commands do.
func (b *backend) workTools() []tool {
	return []tool{
		newTool("pull_work", writes,
			"Claim the best ready item that nobody else has and whose plan still fits the code. It needs no arguments. "+
				"The result has the item's text; read the handoff at its artifact next.", b.pull),
		newTool("work_show", reads, "Show one item: its text, acceptance criteria and holder, and why it is not offered.",
			func(ctx context.Context, ws *workspace.Workspace, in itemArguments) (*shortDetail, error) {
				detail, err := backlog.Show(ctx, ws, in.Item)
				if err != nil {
					return nil, err
				}
				return shortenDetail(detail), nil
			}),
		newTool("work_done", writes, "Mark an item done and end your lease. Then commit its page with the code.",
			func(ctx context.Context, ws *workspace.Workspace, in doneArguments) (*edit.Edited, error) {
				return edit.Done(ctx, ws, edit.Named(in.Item), selection.Account{Summary: in.Summary, Explanation: in.Explain})
			}),
		newTool("work_ask", writes, "Ask a person, and stop: your lease ends, your work is kept, and the item waits for the answer.",
			func(ctx context.Context, ws *workspace.Workspace, in askArguments) (*edit.Edited, error) {
				return edit.Ask(ctx, ws, in.Item, in.Text)
			}),
		newTool("work_answer", writes, "Give the user's answer to an item's question, so that its work goes on.",
			func(ctx context.Context, ws *workspace.Workspace, in answerArguments) (*edit.Edited, error) {
				return edit.Answer(ctx, ws, in.Item, in.QuestionTag, in.Text)
			}),
		newTool("work_reject", writes, "Return finished work that has not landed, to be fixed on its branch. A running agent starts again with the feedback.",
			func(ctx context.Context, ws *workspace.Workspace, in rejectArguments) (*edit.Edited, error) {
				return edit.Reject(ctx, ws, edit.Named(in.Item), in.Feedback)
			}),
		newTool("work_stop", writes, "Have this clone's runs finish what they have begun and end, or stop one item's agent, only if the user says so.",
			func(ctx context.Context, ws *workspace.Workspace, in stopArguments) (*steer.Stopped, error) {
				return steer.Stop(ctx, ws, in.Request)
			}),
		newTool("work_undo", writes, "Revert landed work and offer it again, only if the user says so. It runs the project's check, which may take minutes.",
			func(ctx context.Context, ws *workspace.Workspace, in undoArguments) (*undo.Result, error) {
				return kanban.Undo(ctx, ws, kanban.UndoOnTerms{UndoRequest: in.UndoRequest})
			}),
		newTool("work_status", reads, "Say who you are, what you hold or have lost, and what pull_work would take.",
			func(ctx context.Context, ws *workspace.Workspace, _ place) (*shortStatus, error) {
				status, err := kanban.ReadStatus(ctx, ws)
				if err != nil {
					return nil, err
				}
				return shortenStatus(status), nil
			}),
		newTool("work_drift", reads, "Say what changed in the code since an item was planned, and whether its plan is stale.", drift),
		newTool("work_replan", writes, "Stamp an item's plan as fitting today's code. First read work_drift, and update the page.", replan),
	}
}

func (b *backend) pull(ctx context.Context, ws *workspace.Workspace, in pullArguments) (*shortSelection, error) {
	pass, err := pick.Next(ctx, ws, in.request())
	if err != nil {
		return nil, err
	}
	if refusal := pass.Err(); refusal != nil {
		return shortenSelection(pass), workspace.Carried(refusal)
	}
	for _, item := range pass.Items {
		if !pass.DryRun {
			b.session.keep(ws, item.Claim)
		}
	}
	return shortenSelection(pass), nil
}

func drift(ctx context.Context, ws *workspace.Workspace, in itemArguments) (*shortDrift, error) {
	report, err := backlog.Drift(ctx, ws, in.Item)
	if err != nil {
		return nil, err
	}
	return new(shortenDrift(*report, 3*longestList)), workspace.Carried(report.Error)
}

func replan(ctx context.Context, ws *workspace.Workspace, in replanArguments) (*shortReplanned, error) {
	var items []string
	if in.Item != "" {
		items = []string{in.Item}
	}
	stamped, err := edit.Replan(ctx, ws, items, in.Stale)
	if err != nil {
		return nil, err
	}
	return shortenReplanned(stamped), nil
}
