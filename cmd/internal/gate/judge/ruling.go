package judge

import (
	"reflect"
	"slices"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/gate/testimony"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// An Outcome is what a landing has yet to do for work that was ruled on. It is zero for work that was returned or held.
type Outcome struct {
	// Admitted is set if the work goes on to the check. It then has its testimony.
	Admitted bool
	// Review is one that the work waits for.
	Review *Review
	// Outdated is set if the work may go on, but only once the leases have been read again.
	Outdated bool
}

// Rule carries out the ruling on a docket.
func (j *Judge) Rule(d *Docket) (Outcome, error) {
	c := j.Case(d)
	ruling := c.Rule()
	if ruling == selection.AwaitReview && j.Back.DryRun && j.Reviewer != nil {
		ruling = selection.Admit
	}
	switch ruling {
	case selection.Refuse:
		return Outcome{}, j.refuse(d, c)
	case selection.Disapprove:
		return Outcome{}, j.disapprove(d)
	case selection.HoldForFindings:
		return Outcome{}, j.hold(d, whyHeld(c))
	case selection.HoldForReviewer:
		last := d.submission().Review
		return Outcome{}, j.hold(d, "the reviewer has returned it twice, and still says: "+inBrief(last.Text))
	}
	if j.outlivedHoldup(d, ruling) {
		return Outcome{Outdated: true}, j.setHoldup(d.Work, nil)
	}
	if ruling == selection.AwaitReview {
		return j.awaitReview(d)
	}
	j.admit(d, c)
	return Outcome{Admitted: true}, nil
}

// outlivedHoldup reports whether the record says that the work waits for a person, which it no longer does.
func (j *Judge) outlivedHoldup(d *Docket, ruling selection.Ruling) bool {
	held := d.Work.Holdup()
	if held == nil || j.approvedByName(d) || j.Back.DryRun {
		return false
	}
	return ruling == selection.Admit || !held.Unreviewed
}

func (j *Judge) refuse(d *Docket, c selection.Case) error {
	e := queue.Entry{Outcome: queue.Refused, Findings: d.Findings, Message: listed(c.ForAgent())}
	text, log := feedback.Fit(j.View.WS, d.Work.Items[0].Record.Item, "refused", feedbackOn(d.Work.IDs()[0], c))
	e.Log = log
	return j.Back.SendBackWith(d.Work, e, selection.Feedback{Text: text, Blameless: c.Blameless()})
}

func (j *Judge) disapprove(d *Docket) error {
	last := d.submission().Review
	e := queue.Entry{Outcome: queue.Rejected, Findings: d.Findings, Message: "the reviewer says: " + inBrief(last.Text)}
	if reviews := logs.Of(j.View.WS.Repo, d.Work.Items[0].Record.Item).OfKind("review"); len(reviews) > 0 {
		e.Log = reviews[len(reviews)-1]
	}
	return j.Back.SendBackWith(d.Work, e, selection.Feedback{Text: orNoReason(last.Text), By: last.By, ByReviewer: true})
}

// hold leaves the work for a person, and puts that on record for the report.
func (j *Judge) hold(d *Docket, message string) error {
	held := &selection.Holdup{Commit: d.Work.Tip, Findings: storable(d.Findings), Message: secrets.HideKeys(message)}
	j.Back.Results.PutWork(d.Work, *queue.Held(j.View, d.Work, held))
	return j.setHoldup(d.Work, held)
}

func (j *Judge) setHoldup(w *queue.Work, held *selection.Holdup) error {
	if j.Back.DryRun || reflect.DeepEqual(w.Holdup(), held) {
		return nil
	}
	return changeSubmissions(j.View.Ctx, j.View.WS, finishesOf(w), func(s *selection.Submission) { s.Hold(held) })
}

func (j *Judge) awaitReview(d *Docket) (Outcome, error) {
	held := d.Work.Holdup()
	if held == nil && j.Reviewer == nil {
		held = &selection.Holdup{Commit: d.Work.Tip, Findings: storable(d.Findings), Unreviewed: true, Message: "its review was asked for, and has come to no verdict"}
	}
	e := queue.Waits(api.ReasonReviewing, "it waits for its review", "")
	if held != nil && held.Unreviewed {
		e = queue.Held(j.View, d.Work, held)
	}
	j.Back.Results.PutWork(d.Work, *e)
	if j.Reviewer == nil {
		return Outcome{}, j.setHoldup(d.Work, held)
	}
	if d.submission().Awaited == "" {
		err := changeSubmissions(j.View.Ctx, j.View.WS, finishesOf(d.Work), func(s *selection.Submission) { s.Await(d.Work.Tip) })
		if err != nil {
			return Outcome{}, err
		}
	}
	wanted, err := j.prepareReview(d)
	return Outcome{Review: wanted}, err
}

// OweReview notes that some work is to be reviewed, though it cannot be yet. It then does not slip in
// with a landing that has no reviewer, such as that which approves the work beneath it.
func (j *Judge) OweReview(w *queue.Work) error {
	owes := slices.ContainsFunc(w.Items, func(it queue.Item) bool { return it.Merge.LandsByItself() && it.Record.Submission.Awaited != w.Tip })
	if !owes || j.Reviewer == nil || j.Back.DryRun {
		return nil
	}
	return changeSubmissions(j.View.Ctx, j.View.WS, finishesOf(w), func(s *selection.Submission) { s.Await(w.Tip) })
}

// admit gives the work what is to be said of it as it lands.
func (j *Judge) admit(d *Docket, c selection.Case) {
	t := Testify(j.View.WS, d.Work)
	t.Findings = d.Findings
	if verdict := j.standingVerdict(d); verdict != nil {
		t.Review = &testimony.Review{Verdict: verdict.Verdict, By: verdict.By, Text: verdict.Text}
	}
	if c.Overridden() {
		t.OverriddenBy = orSomebody(j.Back.By)
	}
	d.Work.Testimony = t
}

// Testify returns what the records say of a piece of work, whether or not it passes through the gate.
func Testify(ws *workspace.Workspace, w *queue.Work) (t testimony.Testimony) {
	for _, it := range w.Items {
		attempts := len(logs.Of(ws.Repo, it.Record.Item).OfKind("attempt"))
		t.Items = append(t.Items, testimony.Of(it.Record, attempts))
	}
	return t
}

// storable returns findings as a record keeps them, bounded so that it fits a claims remote.
func storable(findings []selection.Finding) (kept []selection.Finding) {
	const mostFindings, mostFiles, longest = 10, 3, 400
	for _, f := range findings[:min(len(findings), mostFindings)] {
		f.Files = append([]string{}, f.Files[:min(len(f.Files), mostFiles)]...)
		f.Message = plain.Clip(secrets.HideKeys(f.Message), longest)
		f.Advice = ""
		kept = append(kept, f)
	}
	return kept
}
