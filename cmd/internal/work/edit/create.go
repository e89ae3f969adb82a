package edit

import (
	"context"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/lineage"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// A NewRequest describes a page to create. Only Title is required.
type NewRequest struct {
	// ID is the item's id, in place of the one that the board would give.
	ID          string
	Title, Body string
	Criteria    []string

	Status, Priority, Parent, Assignee, Milestone, Risk string
	BlockedBy, Labels, Scope, ExpectedFiles             []string
	// Artifacts are files or links that the item refers to.
	Artifacts []string
	// Verify are commands that have to pass once its work is merged.
	Verify []string

	// Claim leases the page before it exists, so nobody can get in between.
	Claim bool
	Lease string

	// RequestID, unless it is empty, is a name that the caller gives to all its tries at making this one item.
	RequestID string
}

func (r *NewRequest) fields() []markdown.Change {
	var fields []markdown.Change
	for _, field := range []markdown.Change{
		{Key: "status", Values: []string{r.Status}}, {Key: "priority", Values: []string{r.Priority}},
		{Key: "blocked_by", Values: r.BlockedBy}, {Key: "parent", Values: []string{r.Parent}},
		{Key: "assignee", Values: []string{r.Assignee}}, {Key: "labels", Values: r.Labels},
		{Key: "milestone", Values: []string{r.Milestone}}, {Key: "risk", Values: []string{r.Risk}},
		{Key: "planning_scope_refs", Values: r.Scope}, {Key: "expected_files", Values: r.ExpectedFiles},
		{Key: "artifacts", Values: r.Artifacts}, {Key: "verify", Values: r.Verify},
	} {
		if strings.Join(field.Values, "") != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

// hideSecrets comes before the title gives the page its name, which the journal and the leases then have too.
func (r *NewRequest) hideSecrets(ctx context.Context, ws *workspace.Workspace) {
	secrets.Learn(ctx, ws.Repo, ws.Repo.Root)
	r.Title = secrets.HideKeys(r.Title)
	r.Body = secret.Hide(r.Body)
	r.Criteria = slices.Clone(r.Criteria)
	for at, criterion := range r.Criteria {
		r.Criteria[at] = secret.Hide(criterion)
	}
}

// Stamp plans a page at the target's tip.
func Stamp(tip gitstore.Target, now time.Time) []markdown.Change {
	return []markdown.Change{
		{Key: "planned_base_ref", Values: []string{tip.Branch}},
		{Key: "planned_base_sha", Values: []string{tip.SHA}},
		{Key: "planned_at", Values: []string{now.Format(time.RFC3339)}},
	}
}

// New creates a page, planned at the target's tip.
func New(ctx context.Context, ws *workspace.Workspace, req NewRequest) (*Edited, error) {
	if strings.TrimSpace(req.Title) == "" {
		return nil, api.Usage("the title is empty", "give one, as in `git pull-work new \"Add SSO\"`")
	}
	if req.Lease != "" && !req.Claim {
		return nil, api.Usage("--lease needs --claim", "add --claim, or leave out %s", api.Flag("lease"))
	}
	term, err := lease.Term(req.Lease)
	if err != nil {
		return nil, err
	}
	h, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	tip, err := ws.Target(ctx)
	if err != nil {
		return nil, err
	}
	req.hideSecrets(ctx, ws)
	warnings := api.Warnings{}
	draft := markdown.Draft{ID: req.ID, Title: req.Title, Body: req.Body, Criteria: req.Criteria, Fields: req.fields(), At: ws.Now()}
	if tip.SHA != "" {
		draft.Fields = append(draft.Fields, Stamp(tip, ws.Now())...)
	} else {
		warnings.Add(api.ReasonNoCommits, "the repository has no commits, so the page cannot record which commit it was planned at; commit, then run `git pull-work replan ITEM`")
	}
	if !req.Claim {
		term = 0
	}
	c := creation{draft: board.Draft{Draft: draft, Target: tip}, holder: h, term: term}
	var path string
	if req.RequestID == "" {
		path, err = create(ctx, ws, c)
	} else {
		path, err = createOnce(ctx, ws, &req, c)
	}
	if err != nil {
		return nil, err
	}
	made, err := describe(ctx, ws, path, warnings)
	if err == nil {
		checkReadBack(ws, made, Field{"priority", req.Priority})
		return made, nil
	}
	if _, onServer := ws.Board.(board.Fetched); !onServer {
		return nil, err
	}
	// A failure would have the caller repeat this, and so make a second item.
	warnings.Add(api.ReasonBoardUnreadable, path+" was made, but cannot be described: "+api.AsError(err).Error())
	return &Edited{Item: api.Item{ID: ws.Board.Key(path), Ref: path, Path: path, Title: req.Title}, Warnings: warnings}, nil
}

// A creation is an item to add.
type creation struct {
	draft  board.Draft
	holder selection.Holder
	// term is that of the holder's lease on it, or zero for none.
	term time.Duration
	// named, unless it is nil, is told the item's name before anybody can take the item.
	named func(gitstore.Key) error
}

func create(ctx context.Context, ws *workspace.Workspace, c creation) (string, error) {
	draft := c.draft
	h := c.holder
	var id string
	draft.Taken = func() ([]gitstore.Key, error) { return RecordedItems(ctx, ws) }
	if c.term != 0 {
		draft.Claimant = h.Actor
	}
	draft.Reserve = func(key gitstore.Key) (release func(), err error) {
		id = key.ID
		if c.named != nil {
			if err := c.named(key); err != nil {
				return nil, err
			}
		}
		lineage.NoteBirth(ctx, ws, key.Item)
		if c.term == 0 {
			return func() {}, nil
		}
		_, _, err = lease.Grant(ctx, ws, key, h, c.term)
		return func() {
			_ = ws.Leases.Update(ctx, key.Query(), func(ledger *gitstore.Ledger) error { // else it lapses
				return ledger.Open(key).Release(h.Actor, ws.Now(), false, "")
			})
		}, err
	}
	secrets.BeforeWriting(ctx, ws)
	path, err := ws.Board.Create(ctx, draft)
	if err != nil {
		return "", err
	}
	event := state.Event{At: ws.Now(), Event: "created", Actor: h.Actor, Path: path, ID: id, Branch: h.Branch, Worktree: h.Worktree}
	if files, ok := ws.Board.(board.Files); ok {
		event.Worktree = files.Root(ctx)
	}
	_ = ws.Repo.State().Journal().Log(ctx, event) // the item exists, and the journal only explains it
	return path, nil
}

// RecordedItems are the items that have a record, whether or not the board shows them.
func RecordedItems(ctx context.Context, ws *workspace.Workspace) (keys []gitstore.Key, err error) {
	ledger, err := ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	for _, record := range ledger.Records() {
		if record.Item != "" {
			keys = append(keys, backlog.KeyOf(record))
		}
	}
	return keys, nil
}
