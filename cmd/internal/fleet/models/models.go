// Package models remembers which models have worked on each item and reviewed it in this
// clone, so that a later run goes on from there, and the report can say so.
package models

import (
	"cmp"
	"slices"
	"time"

	"pullwork/cmd/internal/fleet/policy"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// keptFor is how long an item's history is kept after its last attempt.
const keptFor = 90 * 24 * time.Hour

// A History is what is known of the models of one item. It is zero if none is.
type History struct {
	// Client is that of the last attempt, or "" for a command. Chosen is the model that the
	// run gave it, and Reported the one that it said it used.
	Client   string `json:"client,omitempty"`
	Chosen   string `json:"chosen,omitempty"`
	Reported string `json:"reported,omitempty"`
	// Failed is set if that attempt failed in a way that a better model might not.
	Failed bool `json:"failed,omitempty"`
	// Returns and ReturnedAt tell the last return that an attempt has been made for.
	Returns    int       `json:"returns,omitempty"`
	ReturnedAt time.Time `json:"returned_at,omitzero"`
	Steps      []Step    `json:"steps,omitempty"`
	// Reviewer is the model of the last review that came to a verdict.
	Reviewer string `json:"reviewer,omitempty"`
}

// A Step is an item's move to the next model of a ladder.
type Step struct {
	ID   string    `json:"id"`
	From string    `json:"from"`
	To   string    `json:"to"`
	Why  string    `json:"why"`
	At   time.Time `json:"at"`
}

// Worker is the model of the last attempt, or "".
func (h History) Worker() string { return cmp.Or(h.Chosen, h.Reported) }

// ForReviewer returns the model that keeps a review from being lower than the work, or "". client
// is "" for a command. Another client than the worker would not know the name.
func (h History) ForReviewer(client string) string {
	if client != "" && client != h.Client {
		return ""
	}
	return h.Chosen
}

// A Start is an attempt that is about to begin.
type Start struct {
	ID, Client string
	Ladder     policy.Ladder
	// Page is the model that the item's page names, and Back its open return. Both may be zero.
	Page string
	Back *selection.Return
	At   time.Time
}

// Begin chooses the model of an attempt, and returns the step up that this is, or nil.
func (h *History) Begin(start Start) *Step {
	var failure string
	if h.Failed {
		failure = "its attempt failed"
	}
	if back := start.Back; back != nil && !h.hasAnswered(back) {
		failure = cmp.Or(policy.FailureIn(back.Feedback), failure)
		h.Returns = back.Attempts
		h.ReturnedAt = back.At
	}
	last := h.Chosen
	h.Chosen = start.Ladder.Choose(start.Page, last, failure != "")
	h.Client = start.Client
	h.Reported = ""
	h.Failed = false
	if failure == "" || !start.Ladder.Climbs(last, h.Chosen) {
		return nil
	}
	h.Steps = append(h.Steps, Step{ID: start.ID, From: last, To: h.Chosen, Why: failure, At: start.At})
	return &h.Steps[len(h.Steps)-1]
}

func (h *History) hasAnswered(back *selection.Return) bool {
	return back.Attempts == h.Returns && back.At.Equal(h.ReturnedAt)
}

func table(repo *gitstore.Repo) state.Table[History] {
	return state.Table[History]{Folder: repo.State().Folder("models")}
}

// Of returns the history of the item with a key.
func Of(repo *gitstore.Repo, key string) History {
	history, _ := table(repo).Get(key)
	return history
}

// All returns each history by its item's key.
func All(repo *gitstore.Repo) map[string]History { return table(repo).All() }

// Change changes the history of the item with a key. One that would name no model is not begun.
func Change(repo *gitstore.Repo, key string, change func(*History)) error {
	history, existed := table(repo).Get(key)
	change(&history)
	if !existed && history.Worker() == "" && history.Reviewer == "" {
		return nil
	}
	return table(repo).Put(key, history)
}

// Trim forgets the old histories.
func Trim(repo *gitstore.Repo) { table(repo).Trim(keptFor) }

// StepsSince returns the steps of some histories since a time, oldest first. It is never nil.
func StepsSince(histories map[string]History, since time.Time) []Step {
	steps := []Step{}
	for _, history := range histories {
		steps = append(steps, history.Steps...)
	}
	steps = slices.DeleteFunc(steps, func(step Step) bool { return step.At.Before(since) })
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return steps
}
