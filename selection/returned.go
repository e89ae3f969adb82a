package selection

import (
	"cmp"
	"slices"
	"time"
)

// A ReturnReason says why work came back.
type ReturnReason string

// The reasons for a return.
const (
	Conflicted  ReturnReason = "conflict"     // it does not merge with the target
	CheckFailed ReturnReason = "check_failed" // a check of the work failed
	Uncommitted ReturnReason = "uncommitted"  // some of it is in no commit
	Refused     ReturnReason = "refused"      // inspection found something to mend or to explain
	Rejected    ReturnReason = "rejected"     // a person or a reviewer sent it back
	Answered    ReturnReason = "answered"     // its question has an answer
)

// Feedback is what the next holder of returned work has to read first.
type Feedback struct {
	Reason ReturnReason `json:"reason"`
	Text   string       `json:"feedback"`
	// Question is what an answer answers.
	Question string    `json:"question,omitempty"`
	By       string    `json:"by,omitempty"`
	At       time.Time `json:"at"`
	// Log has the whole of a text that was cut, in the clone that returned the work.
	Log string `json:"log,omitempty"`
	// ByReviewer marks a rejection by the gate's reviewer, and Blameless a refusal for what others did.
	ByReviewer bool `json:"by_reviewer,omitempty"`
	Blameless  bool `json:"blameless,omitempty"`
	// Unfinished marks work that is offered again though nobody had finished it. Its reason is [Uncommitted].
	Unfinished bool `json:"unfinished,omitempty"`
	// Redirected marks a rejection that went to an agent at work, and so judged nothing finished.
	Redirected bool `json:"redirected,omitempty"`
	// OnPull marks what was said on a pull request, where whoever said it can read an answer before the merge.
	OnPull bool `json:"on_pull,omitempty"`
}

// ByHand reports whether somebody wrote the feedback, as an answer or a rejection. The rest is the gate's or a landing's.
func (f Feedback) ByHand() bool { return f.Reason == Answered || f.Reason == Rejected && !f.ByReviewer }

// A Return is work that was sent back to be continued where it is. It stays on
// record while the work awaits its merge again, and goes when that is merged.
type Return struct {
	Feedback
	// Holder is who did the work, and where.
	Holder Holder `json:"holder"`
	// Commit is the branch's tip as it was returned, if the target lacked it.
	Commit string `json:"commit,omitempty"`
	// Files are those that conflicted.
	Files []string `json:"files,omitempty"`
	// Objections name the checks and reviews of a pull request that it has come back for.
	Objections []string `json:"objections,omitempty"`
	// Attempts counts the times that the work has come back.
	Attempts int `json:"attempts"`
	// Repeats counts those of them that came before anybody had taken the work again.
	Repeats int `json:"repeats,omitempty"`
	// Earlier is what people said before, and whatever no holder has yet dealt
	// with, oldest first.
	Earlier []Feedback `json:"earlier,omitempty"`
	// Thread is zero unless this is an answer that was read from the board.
	Thread Thread `json:"thread,omitzero"`
}

// A Question holds an item back until it is answered.
type Question struct {
	// Holder is who asked, and where its work is.
	Holder Holder    `json:"holder"`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
	// Commit is the branch's tip as it was asked, if the target lacked it.
	Commit string `json:"commit,omitempty"`
	// StoppedBy is who stopped the holder, if that is why the item waits.
	StoppedBy string `json:"stopped_by,omitempty"`
	// Key is the name under which a board shows it, if it has had an answer there that was withdrawn.
	Key string `json:"key,omitempty"`
	// Overlooked tells of a comment on the board that may have been meant as the answer.
	Overlooked string `json:"overlooked,omitempty"`
}

// Asker is who had the item wait.
func (q *Question) Asker() string { return cmp.Or(q.StoppedBy, q.Holder.Actor) }

// A Remark is why an item was last put down or reopened, for whoever takes it next.
type Remark struct {
	Actor string    `json:"actor"`
	Text  string    `json:"text,omitempty"`
	At    time.Time `json:"at"`
	// Failure is why a supervisor gave up on the item, if nobody has taken it since.
	Failure string `json:"failure,omitempty"`
}

// withoutFailure returns what is left of a remark once its failure has been dealt with. Both may be nil.
func (m *Remark) withoutFailure() *Remark {
	if m == nil || m.Text == "" {
		return nil
	}
	return &Remark{Actor: m.Actor, Text: m.Text, At: m.At}
}

// earlierKept bounds the earlier feedback that one record keeps.
const earlierKept = 4

// Returned is the return that the item's next holder has to deal with, or nil.
// r may be nil.
func (r *Record) Returned() *Return {
	if r == nil || r.Merge != nil {
		return nil
	}
	return r.Return
}

// ReturnedByLanding is the feedback with which a landing last returned the work, until that is
// finished again. It is nil if only people have returned it since it was finished. r may be nil.
func (r *Record) ReturnedByLanding() *Feedback {
	back := r.Returned()
	if back == nil {
		return nil
	}
	// Rejections stay on record after they are dealt with, so one from before a person's may be of earlier work.
	mayBeDealtWith := false
	for _, f := range slices.Backward(slices.Concat(back.Earlier, []Feedback{back.Feedback})) {
		switch {
		case f.Reason == Answered, f.Unfinished:
		case f.Reason != Rejected:
			return &f
		case !f.ByReviewer && !f.OnPull:
			mayBeDealtWith = true
		case !mayBeDealtWith:
			return &f
		}
	}
	return nil
}

// Conflicted reports whether the work was last returned for a conflict. r may be nil.
func (r *Record) Conflicted() bool {
	return r != nil && r.Return != nil && r.Return.Reason == Conflicted
}

// SendBack takes back a finish, or ends the wait for an answer, so that the work
// is offered again. It fills in the count and the earlier feedback.
func (r *Record) SendBack(back Return) { r.sendBack(back, r.awaitsHolder()) }

func (r *Record) sendBack(back Return, repeat bool) {
	submission := r.Submission.clone()
	submission.countReturn(back.Feedback)
	back.Attempts = 1
	if old := r.Return; old != nil {
		back.Attempts = old.Attempts + 1
		back.Repeats = old.Repeats
		if repeat {
			back.Repeats++
		}
		back.Earlier = slices.Clone(old.Earlier)
		if back.Objections == nil {
			back.Objections = old.Objections
		}
		if dealtWith := r.Merge != nil; !dealtWith || old.Reason == Rejected || old.Reason == Answered {
			back.Earlier = append(back.Earlier, old.Feedback)
		}
		surplus := max(0, len(back.Earlier)-earlierKept)
		submission.keepAnswers(back.Earlier[:surplus])
		back.Earlier = back.Earlier[surplus:]
	}
	r.Reopen(back.At)
	r.Submission = submission
	r.Return = &back
	r.Remark = r.Remark.withoutFailure() // somebody has dealt with it
}

// awaitsHolder reports whether nothing shows that the work was taken since it last came back.
func (r *Record) awaitsHolder() bool {
	taken := r.Lease != nil || len(r.Left) > 0 || r.Merge != nil
	return !taken && r.Question == nil
}

// Ask ends the asker's lease, and holds the item back until [Record.SendBack] brings
// the answer. It fails as [Record.CheckHolder] does, and then changes nothing.
func (r *Record) Ask(q Question) error {
	if err := r.CheckHolder(q.Holder.Actor, q.At); err != nil {
		return err
	}
	r.HoldBack(q)
	return nil
}

// HoldBack is [Record.Ask] for a holder that has been stopped, whatever it did last.
func (r *Record) HoldBack(q Question) {
	r.voidMerge(q.At)
	r.Lease = nil
	r.Left = nil
	r.Question = &q
}

// Redirect is [Record.SendBack] for a holder that has been stopped, whatever it did last. An open
// question stays. It reports false for a repeat, which changes nothing.
func (r *Record) Redirect(back Return) bool {
	if last := r.Returned(); last != nil && r.Lease == nil && last.Feedback == back.Feedback {
		return false
	}
	open := r.Question
	repeat := r.awaitsHolder()
	r.Lease = nil
	r.sendBack(back, repeat)
	r.Question = open
	return true
}

// WorkPutAside returns who did the work that waits for an answer, or else the work
// that was returned, and where. It is nil if there is neither. r may be nil.
func (r *Record) WorkPutAside() *Holder {
	switch {
	case r != nil && r.Question != nil:
		return &r.Question.Holder
	case r.Returned() != nil:
		return &r.Return.Holder
	}
	return nil
}

// commitPutAside is the last commit that is known of [Record.WorkPutAside], or "".
func (r *Record) commitPutAside() string {
	if r.Question != nil {
		return r.Question.Commit
	}
	return r.Return.Commit
}

// OpenQuestion is the question that holds the item back, or nil. r may be nil.
func (r *Record) OpenQuestion() *Question {
	if r == nil {
		return nil
	}
	return r.Question
}

// RejectedCommit is the commit that a person rejected, from then until the work is
// committed to and found at fault otherwise, or a review of its pull request is answered
// with a reason. At any other time it is "". r may be nil.
func (r *Record) RejectedCommit() string {
	if r == nil || r.Return == nil {
		return ""
	}
	back := r.Return
	last := back.Feedback
	for _, earlier := range slices.Backward(back.Earlier) {
		if last.Reason == Uncommitted {
			last = earlier
		}
	}
	answered := last.OnPull && r.Submission.Explained
	if last.Reason != Rejected || last.ByReviewer || answered {
		return ""
	}
	return back.Commit
}

// ResumeAt notes that rejected work is taken up for the first time at a commit, on a branch
// that other items share. What was committed until then was for them, and is no mend of it.
func (r *Record) ResumeAt(commit string) {
	untouched := r.Lease == nil && len(r.Left) == 0
	if untouched && r.Merge == nil && r.RejectedCommit() != "" {
		r.Return.Commit = commit
	}
}

// Failure is why a supervisor gave up on the item, or "". r may be nil.
func (r *Record) Failure() string {
	if r == nil || r.Remark == nil {
		return ""
	}
	return r.Remark.Failure
}

// Fail records that a supervisor has given up on the item, unless somebody has taken it
// since. It keeps what a person or an agent said before, since nobody has dealt with that.
func (r *Record) Fail(actor, why string, now time.Time) {
	if r.Lease.Live(now) {
		return
	}
	if r.Remark == nil {
		r.Remark = &Remark{Actor: actor, At: now}
	}
	r.Remark.Failure = why
}

// LeaveRemark keeps a text for whoever takes the item next. An empty one changes nothing.
func (r *Record) LeaveRemark(actor, text string, now time.Time) {
	if text != "" {
		r.Remark = &Remark{Actor: actor, Text: text, At: now}
	}
}

// KeepsOwnBlockers reports whether the blockers count that the item's last holder recorded in
// its own copy of the page. A rejection overrules them, until somebody takes the item again.
func (r *Record) KeepsOwnBlockers(now time.Time) bool {
	if r.Merge != nil || r.Lease.Live(now) {
		return false
	}
	untouched := r.Lease == nil && len(r.Left) == 0 && r.Question == nil
	return !untouched || r.Return == nil || r.Return.Reason != Rejected
}
