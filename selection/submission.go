package selection

import (
	"slices"
	"time"
	"unicode/utf8"
)

// A Submission is what has been said of an item's work, by its agents and by the gate. It
// stays on record while the work is returned and finished again, and goes when that lands.
type Submission struct {
	// Brief is a digest of what the item asked for when it was last taken. Only a board
	// with no history in git needs it.
	Brief string `json:"brief,omitempty"`
	// FirstTerms is a digest of the same and of its scope, from when it was first taken.
	FirstTerms string `json:"first_terms,omitempty"`
	Account
	// Explained is set if the account's reason was given since the work last came back.
	Explained bool `json:"explained,omitempty"`
	// Refusals counts the returns for findings, and Rejections those by a reviewer.
	Refusals   int `json:"refusals,omitempty"`
	Rejections int `json:"rejections,omitempty"`
	// Awaited is the last commit for which a review was asked.
	Awaited string `json:"awaited,omitempty"`
	// Review is the latest that came to a verdict.
	Review *Appraisal `json:"review,omitempty"`
	// Held is set while the work waits for a person.
	Held *Holdup `json:"held,omitempty"`
	// OldAnswers are the answers, and the feedback of people, that [Return.Earlier] has no more room for, oldest first.
	OldAnswers []Feedback `json:"old_answers,omitempty"`
	// Stack is replaced whole, and never changed in place.
	Stack Stack `json:"stack,omitzero"`
}

// An Account is an agent's own word on its work.
type Account struct {
	// Summary says what was done, with any caveat.
	Summary string `json:"summary,omitempty"`
	// Explanation is the reason for whatever inspection finds that takes one.
	Explanation string `json:"explanation,omitempty"`
}

// A Verdict is a reviewer's decision.
type Verdict string

// The verdicts.
const (
	Approved    Verdict = "approved"
	Disapproved Verdict = "rejected"
)

// An Appraisal is a reviewer's verdict on one commit of a branch.
type Appraisal struct {
	Commit string `json:"commit"`
	// Basis is a digest of what else the reviewer was shown, such as the criteria and the agent's reason.
	Basis   string  `json:"basis"`
	Verdict Verdict `json:"verdict"`
	// By names the client or the command, and Text is what it said.
	By   string    `json:"by"`
	Text string    `json:"text,omitempty"`
	At   time.Time `json:"at"`
}

// A Holdup is why one commit of a branch waits for a person.
type Holdup struct {
	Commit   string    `json:"commit"`
	Findings []Finding `json:"findings,omitempty"`
	Message  string    `json:"message"`
	// Unreviewed is set if it waits only because its review came to no verdict.
	Unreviewed bool `json:"unreviewed,omitempty"`
}

// Bounds on the old answers of one record, in characters. With them it still fits a claims remote.
const (
	roomForOldAnswers = 5000
	longestOldAnswer  = 300
	// answerOverhead stands for the keys and the time of each.
	answerOverhead = 20
)

func (s Submission) clone() Submission {
	if s.Review != nil {
		s.Review = new(*s.Review)
	}
	if s.Held != nil {
		s.Held = new(*s.Held)
		s.Held.Findings = slices.Clone(s.Held.Findings)
	}
	s.OldAnswers = slices.Clone(s.OldAnswers)
	return s
}

// Tell takes in what an agent says on finishing. What it leaves out stays as an earlier
// finish gave it, so that whoever only resolves a conflict need not repeat it.
func (s *Submission) Tell(said Account) {
	if said.Summary != "" {
		s.Summary = said.Summary
	}
	if said.Explanation != "" {
		s.Explanation = said.Explanation
		s.Explained = true
	}
}

// Given notes the digests of what the item asks for, as it is given to an agent.
func (s *Submission) Given(brief, terms string) {
	s.Brief = brief
	if s.FirstTerms == "" {
		s.FirstTerms = terms
	}
}

// Await notes that a commit is to be reviewed, so that it does not land without if the review is cut short.
func (s *Submission) Await(commit string) { s.Awaited = commit }

// Appraise takes in a reviewer's verdict, which ends any wait for a person.
func (s *Submission) Appraise(verdict Appraisal) {
	s.Review = &verdict
	s.Held = nil
}

// Hold leaves the work for a person, or with nil no longer.
func (s *Submission) Hold(held *Holdup) { s.Held = held }

// HeldAt is why the work waits for a person while its branch is at a commit, or nil.
func (s *Submission) HeldAt(commit string) *Holdup {
	if s.Held == nil || s.Held.Commit != commit {
		return nil
	}
	return s.Held
}

// countReturn takes in that the work goes back. A person who sends it back has looked
// at it, so the gate may return it twice more.
func (s *Submission) countReturn(back Feedback) {
	s.Held = nil
	s.Explained = false
	if back.Reason == Refused {
		s.Brief = "" // if the item has changed, the feedback says so
	}
	switch {
	case back.Reason == Refused && !back.Blameless:
		s.Refusals++
	case back.Reason == Rejected && back.ByReviewer:
		s.Rejections++
	case back.Reason == Rejected && IsPerson(back.By):
		s.Refusals = 0
		s.Rejections = 0
	}
}

// keepAnswers keeps what people said among some feedback that is being dropped. When the room
// is used up, it shortens the oldest, and drops one only if that is not enough.
func (s *Submission) keepAnswers(dropped []Feedback) {
	for _, old := range dropped {
		if old.ByHand() {
			s.OldAnswers = append(s.OldAnswers, old)
		}
	}
	for at := range s.OldAnswers {
		if s.oldAnswersFit() {
			return
		}
		old := &s.OldAnswers[at]
		old.Question = shortened(old.Question)
		old.Text = shortened(old.Text)
	}
	for !s.oldAnswersFit() {
		s.OldAnswers = s.OldAnswers[1:]
	}
}

func (s *Submission) oldAnswersFit() bool {
	size := 0
	for _, old := range s.OldAnswers {
		size += answerOverhead + utf8.RuneCountInString(old.Question+old.Text+old.By+old.Log)
	}
	return size <= roomForOldAnswers
}

func shortened(text string) string {
	if runes := []rune(text); len(runes) > longestOldAnswer {
		return string(runes[:longestOldAnswer]) + "…"
	}
	return text
}

// FeedbackOf returns what people, landings and reviewers have said of a record's work, oldest first.
func FeedbackOf(r *Record) []Feedback {
	if r.Return == nil {
		return nil
	}
	return slices.Concat(r.Submission.OldAnswers, r.Return.Earlier, []Feedback{r.Return.Feedback})
}

// AnswersOf returns each answered question about a record's item, oldest first.
func AnswersOf(r *Record) []Feedback {
	return slices.DeleteFunc(FeedbackOf(r), func(f Feedback) bool { return f.Reason != Answered })
}
