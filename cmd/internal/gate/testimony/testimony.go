// Package testimony is what is said of work as it lands: by its agent, by inspection, by its
// reviewer and by people. It is written into the message of the landing's commit, so that it
// outlives the clone, and the report reads it from there.
//
// Each part of a message is a heading, and below it somebody's text, indented. So no such
// text can pose as a heading or as a trailer.
package testimony

import (
	"slices"

	"pullwork/selection"
)

// A Testimony is about one piece of work, which may be for several items.
type Testimony struct {
	Items    []Item              `json:"items,omitempty"`
	Findings []selection.Finding `json:"findings,omitempty"`
	// Review is nil if the work was not reviewed as it landed.
	Review *Review `json:"review,omitempty"`
	// OverriddenBy is who named the work, if it would not have landed otherwise.
	OverriddenBy string `json:"overridden_by,omitempty"`
}

// An Item is what is said of one of them.
type Item struct {
	ID string `json:"id"`
	selection.Account
	Answers []Answer `json:"answers,omitempty"`
	// Attempts is how often an agent was started on it.
	Attempts int `json:"attempts"`
}

// An Answer is a person's, to an agent's question.
type Answer struct {
	Question string `json:"question"`
	By       string `json:"by"`
	Text     string `json:"text"`
}

// A Review is a reviewer's verdict, and its own words.
type Review struct {
	Verdict selection.Verdict `json:"verdict"`
	By      string            `json:"by"`
	Text    string            `json:"text,omitempty"`
}

// Of returns what a record has of its item. attempts is the count that is known from elsewhere, if any is.
func Of(record *selection.Record, attempts int) Item {
	item := Item{ID: record.ID, Account: record.Submission.Account, Attempts: max(attempts, 1)}
	if record.Return != nil {
		item.Attempts = max(attempts, record.Return.Attempts-record.Return.Repeats+1)
	}
	for _, answer := range selection.AnswersOf(record) {
		item.Answers = append(item.Answers, Answer{Question: answer.Question, By: answer.By, Text: answer.Text})
	}
	return item
}

// About returns what is said of an item. Of one that is not spoken of, only one attempt is known.
func (t Testimony) About(id string) Item {
	if at := slices.IndexFunc(t.Items, func(item Item) bool { return item.ID == id }); at >= 0 {
		return t.Items[at]
	}
	return Item{ID: id, Attempts: 1}
}
