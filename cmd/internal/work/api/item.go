package api

import (
	"time"

	"pullwork/selection"
)

// A Conflict is other work, under a live claim or not yet landed, that overlaps an item.
type Conflict struct {
	Path  string   `json:"path"`
	Actor string   `json:"actor"`
	Files []string `json:"files"`
}

// Freshness says in brief whether an item's plan still fits the code.
type Freshness struct {
	Classification selection.Classification `json:"classification"`
	Summary        string                   `json:"summary"`
	CommitsSince   *int                     `json:"commits_since"`
	PlannedAgeDays *int                     `json:"planned_age_days"`
}

// Isolation says whether the work may share its checkout with others.
type Isolation struct {
	// Mode is "worktree", or "shared" if no live claim overlaps the work.
	Mode   string `json:"mode"`
	Reason string `json:"reason"`
	Branch string `json:"branch"`
	// Others are the actors with live claims in the same worktree.
	Others        []string   `json:"others"`
	ExpectedFiles []string   `json:"expected_files"`
	Conflicts     []Conflict `json:"conflict_risks"`
}

// An Item is a page as callers see it.
type Item struct {
	ID    string `json:"id"`
	Ref   string `json:"ref"`
	Path  string `json:"path"`
	Title string `json:"title"`
	// URL is the address of an item that is an issue.
	URL string `json:"url,omitempty"`
	// Status is a neutral word, or "unknown" with the page's own in StatusText.
	Status     selection.Status   `json:"status"`
	StatusText string             `json:"status_text,omitempty"`
	Priority   int                `json:"priority"`
	Ready      bool               `json:"ready"`
	WhyNot     []selection.WhyNot `json:"why_not"`
	BlockedBy  []string           `json:"blocked_by"`
	// UnknownBlockers name no item, and are as the page wrote them.
	UnknownBlockers []string `json:"unknown_blockers,omitempty"`
	Parent          string   `json:"parent,omitempty"`
	Assignees       []string `json:"assignees,omitempty"`
	Labels          []string `json:"labels,omitempty"`
	Milestone       string   `json:"milestone,omitempty"`

	// Phase is where it is in its life.
	Phase selection.Phase `json:"phase"`
	Class selection.Class `json:"class"`
	// ClassReason is the class in words, for any but a free item.
	ClassReason string `json:"class_reason,omitempty"`
	// Claim is the lease, live or lapsed.
	Claim *Claim `json:"claim,omitempty"`
	// Previous is the holder whose work a reclaimable item has.
	Previous      *Previous  `json:"previous,omitempty"`
	AwaitingMerge *Awaiting  `json:"awaiting_merge,omitempty"`
	Freshness     *Freshness `json:"freshness,omitempty"`
	Returned      *Returned  `json:"returned,omitempty"`
	Question      *Question  `json:"question,omitempty"`
	Note          *Note      `json:"note,omitempty"`
}

// Returned is work that came back, to be continued on its branch.
type Returned struct {
	Reason   selection.ReturnReason `json:"reason"`
	Feedback string                 `json:"feedback"`
	Branch   string                 `json:"branch"`
	// Attempts counts the times that it has come back.
	Attempts int `json:"attempts"`
	// Redirected is set if the feedback went to an agent at work.
	Redirected bool `json:"redirected,omitempty"`
}

// A Question holds an item back until it is answered.
type Question struct {
	Text    string    `json:"text"`
	AskedBy string    `json:"asked_by"`
	AskedAt time.Time `json:"asked_at"`
	// Stopped is set if AskedBy is a person who stopped the item's agent.
	Stopped bool `json:"stopped,omitempty"`
	// Tag tells it from the item's other questions. An answer can be made conditional on it.
	Tag string `json:"tag"`
}

// A Note is why an item was last put down or reopened.
type Note struct {
	Text string    `json:"text"`
	By   string    `json:"by"`
	At   time.Time `json:"at"`
}

// Awaiting is finished work that the target does not show yet.
type Awaiting struct {
	Actor    string           `json:"actor"`
	Branch   string           `json:"branch"`
	Worktree string           `json:"worktree"`
	Status   selection.Status `json:"status"`
	Since    time.Time        `json:"since"`
	Overdue  bool             `json:"overdue"`
	// Pull is the address of the work's pull request.
	Pull string `json:"pull_request,omitempty"`
}

// A Problem is a page that cannot be read.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (p Problem) String() string { return At(p.Path, p.Line) + ": " + p.Message }

// A Criterion is one acceptance criterion.
type Criterion struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}
