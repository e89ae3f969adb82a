package flowagents

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
)

// ownProvider is the assignment provider for a lease that no issue shows.
const ownProvider = "kiwi"

// An Issue is the marks that a claim has left on GitHub.
type Issue struct {
	Owner, Name string
	Number      int
	// Assignee is also the author of the claim's comment.
	Assignee  string
	CommentID int64
}

// A Start is what `flow-agents workflow start` needs for one claimed item.
type Start struct {
	Worktree string
	Claim    Claim
	// Issue is nil unless GitHub shows the claim.
	Issue *Issue
}

var branchPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*(?:/\w[\w.-]*)*$`) })

// Refusal says why flow-agents would not start, and is empty if it would.
func (s Start) Refusal() string {
	switch claim := s.Claim; {
	case !Accepts(claim.WorkItemRef):
		return "flow-agents does not take " + claim.WorkItemRef + " as a work item"
	case claim.Branch == "":
		return "flow-agents needs a branch, and none is checked out"
	case !branchPattern().MatchString(claim.Branch):
		return "flow-agents does not take " + claim.Branch + " as a branch"
	}
	return ""
}

// Root is flow-agents' folder in the worktree.
func (s Start) Root() string { return filepath.Join(s.Worktree, filepath.FromSlash(artifactRoot)) }

// Session is the folder in which flow-agents keeps the item's run.
func (s Start) Session() string { return filepath.Join(s.Root(), s.Claim.SubjectID) }

// HandoffFile is where flow-agents looks for the handoff, which has to name the item's ref.
func (s Start) HandoffFile() string {
	return filepath.Join(s.Session(), s.Claim.SubjectID+"--pull-work.md")
}

// StatusFile is where [Start.Argv] says that [Start.Status] is.
func (s Start) StatusFile() string { return filepath.Join(s.Session(), "pull-work-status.json") }

// SnapshotFile is where flow-agents keeps the status that started a run.
func (s Start) SnapshotFile() string {
	return filepath.Join(s.Session(), "assignment-provider-state.json")
}

// Resumes reports whether the run that an earlier status started is this holder's, on this branch.
func (s Start) Resumes(earlier []byte) bool {
	var doc status
	old := &doc.Assignment.Record
	return json.Unmarshal(earlier, &doc) == nil && doc.Provider == s.provider() && old.Actor == s.Claim.Actor && old.Branch == s.Claim.Branch
}

// Env is the variable without which flow-agents would take the caller for another actor.
func (s Start) Env() string { return "FLOW_AGENTS_ACTOR=" + s.Claim.ActorKey }

func (s Start) provider() string {
	if s.Issue != nil {
		return "github"
	}
	return ownProvider
}

// Argv is the command that starts the Builder.
func (s Start) Argv() []string {
	return []string{
		"flow-agents", "workflow", "start", "--flow", "builder.build", "--work-item", s.Claim.WorkItemRef,
		"--assignment-provider", s.provider(), "--effective-state-json", s.StatusFile(), "--artifact-root", s.Root(),
	}
}

type status struct {
	Role       string     `json:"role"`
	Provider   string     `json:"provider"`
	Assignment assignment `json:"assignment"`
	Effective  struct {
		State  string `json:"effective_state"`
		Why    string `json:"reason"`
		Holder struct {
			Actor string `json:"actor"`
		} `json:"holder"`
	} `json:"effective"`
}

type assignment struct {
	SubjectID     string      `json:"subject_id"`
	Provider      string      `json:"provider"`
	Record        Claim       `json:"record"`
	Assignee      string      `json:"assignee,omitempty"`
	HasClaimLabel bool        `json:"has_claim_label,omitempty"`
	CommentAuthor string      `json:"claim_comment_author,omitempty"`
	CommentID     string      `json:"claim_comment_id,omitempty"`
	Repository    *repository `json:"repository,omitempty"`
	IssueNumber   int         `json:"issue_number,omitempty"`
}

type repository struct {
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// Status is the document which says that the claim's actor holds the item.
func (s Start) Status() []byte {
	doc := status{Role: "AssignmentStatus", Provider: s.provider(), Assignment: assignment{SubjectID: s.Claim.SubjectID, Provider: s.provider(), Record: s.Claim}}
	doc.Effective.State = "held"
	doc.Effective.Why = "self_is_holder"
	doc.Effective.Holder.Actor = s.Claim.ActorKey
	if a, issue := &doc.Assignment, s.Issue; issue != nil {
		a.Assignee = issue.Assignee
		a.CommentAuthor = issue.Assignee
		a.CommentID = strconv.FormatInt(issue.CommentID, 10)
		a.HasClaimLabel = true
		a.Repository = &repository{issue.Owner, issue.Name}
		a.IssueNumber = issue.Number
	}
	data, _ := json.MarshalIndent(doc, "", "  ") // its fields always encode
	return append(data, '\n')
}
