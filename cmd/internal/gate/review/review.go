package review

import (
	"strings"
	"time"

	"pullwork/cmd/internal/fleet/agents"
	"pullwork/cmd/internal/fleet/consult"
	"pullwork/cmd/internal/fleet/usage"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/selection"
)

// longestName bounds the name of a command, which stands in records and in commit messages.
const longestName = 60

// A Reviewer is a client or a command. One of Agent and Command is set.
type Reviewer struct {
	Agent *agents.Preset
	// Args are the user's own flags for the worker, if that is the same client. The reviewer
	// gets only those that choose a model.
	Args []string
	// Command is a line for the shell.
	Command string
	// Terms are those of one review. A command is told only the model.
	Terms agents.Terms
	// Spending, unless it is nil, is told each second what a client has used so far. It reports whether that is too much.
	Spending func(usage.Amount) (stop bool)
}

// Name is the client's, or a short form of the command, less its secrets.
func (r Reviewer) Name() string {
	if r.Agent != nil {
		return r.Agent.Name
	}
	words := strings.Fields(plain.Line(secrets.HideInCommand(r.Command)))
	return plain.Clip(strings.Join(words, " "), longestName)
}

// Client is the name of the client, or "" for a command.
func (r Reviewer) Client() string {
	if r.Agent == nil {
		return ""
	}
	return r.Agent.Name
}

// Check fails for a reviewer that could never start, such as a client that is not installed.
func (r Reviewer) Check() error {
	if r.Agent != nil {
		_, err := consult.Reviewer.Program(r.Agent)
		return err
	}
	if strings.TrimSpace(r.Command) == "" {
		return api.Usage("the reviewer's command is empty", "give a line for the shell that exits 0 to approve, and 1 to return the work")
	}
	return api.CheckLine("the reviewer's command", r.Command)
}

// An Item is what was asked for, as the target has it.
type Item struct {
	// Key is the item's name in leases and logs.
	ID, Key, Title string
	// Text is the body of its page.
	Text     string
	Criteria []string
	// ByAuthor is set if the target lacks the item, so that its words are the author's own.
	ByAuthor bool
}

// A Case is one piece of finished work, and all that is known of it.
type Case struct {
	// Items are at least one. The first gets the log and the cost.
	Items []Item
	// Commit is the work, and Base the last commit of the target that it has. Both are full SHAs.
	Base, Commit string
	// Instructions are the project's standing ones.
	Instructions string
	Findings     []selection.Finding
	Account      selection.Account
	// Feedback has the answers to questions, and what people said of the work, oldest first.
	Feedback []selection.Feedback
	// Earlier is the last verdict, if this is not the first review.
	Earlier *selection.Appraisal
	// Check is the project's check, or "".
	Check string
}

// An Outcome is how one review ended.
type Outcome struct {
	// Verdict is "" if the review came to none, so that the work is not verified.
	Verdict selection.Verdict
	// Text is the reviewer's own words. It fits a record.
	Text string
	// Failure says in one line why there is no verdict, as in "claude exited 1: …".
	Failure string
	// Limit is set if that was a usage limit or an overload, which is worth waiting for. ResetsAt is when it ends, if that is known.
	Limit    bool
	ResetsAt time.Time
	// Used and Model are as a client reported them. Capped is set if it stopped at a cap of its terms.
	Used   usage.Amount
	Model  string
	Capped bool
	// Log has all that the reviewer printed. It is "" if it could not be written.
	Log string
}
