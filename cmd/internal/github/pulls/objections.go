package pulls

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/queue"
)

// objectionsKept bounds the objections that a record remembers having been returned for.
const objectionsKept = 50

// answer returns the work for whatever stands against its pull request and is new.
func (r *Round) answer(w *queue.Work, pull *github.Pull) error {
	objections, readErr := r.hub.Objections(r.v.Ctx, pull)
	var known, stands []string
	if back := w.Items[0].Record.Return; back != nil {
		known = back.Objections
	}
	var fresh []github.Objection
	for _, o := range objections {
		if slices.Contains(known, o.Key) {
			stands = append(stands, o.Summary)
		} else {
			fresh = append(fresh, o)
		}
	}
	switch {
	case len(fresh) > 0:
		return r.returnObjected(w, pull, fresh, known)
	case pull.Conflicts:
		return r.reconcile(w, pull)
	case len(stands) > 0:
		r.results.PutWork(w, queue.UnderReview(pull.URL, "is open; it was returned once because "+plain.Some(stands, 3)+", and that still stands"))
	default:
		r.reportOpen(w, pull.URL)
	}
	return readErr
}

// returnObjected sends the work back for new objections. known are the keys of the earlier ones.
func (r *Round) returnObjected(w *queue.Work, pull *github.Pull, objections []github.Objection, known []string) error {
	e := queue.Entry{Outcome: queue.CheckFailed, Pull: pull.URL}
	var reviewer string
	var summaries, texts []string
	for _, o := range objections {
		text, err := o.Text(r.v.Ctx)
		if err != nil {
			return err
		}
		summaries = append(summaries, o.Summary)
		texts = append(texts, text)
		known = append(slices.Clip(known), o.Key)
		if o.Reviewer != "" {
			e.Outcome = queue.Rejected
			reviewer = o.Reviewer
		}
	}
	e.Message = plain.Some(summaries, 3)
	known = known[max(0, len(known)-objectionsKept):]
	first, err := r.catchUpAdvice(w, pull)
	if err != nil {
		return err
	}
	var feedback string
	feedback, e.Log = lease.Fit(r.v.WS, w.Items[0].Record.Item, string(e.Outcome), first+strings.Join(texts, "\n\n"))
	return r.back.SendBackObjected(w, e, feedback, reviewer, known)
}

// catchUpAdvice tells an agent how to follow what somebody else has done to the commits
// of the pull request. It is empty if nobody has changed them.
func (r *Round) catchUpAdvice(w *queue.Work, pull *github.Pull) (string, error) {
	if pull.Head == w.Tip {
		return "", nil
	}
	theirs, err := r.branches.fetch(w.Pull().Branch)
	if err != nil {
		return "", err
	}
	advice, err := r.droppedAdvice(w, theirs)
	if advice != "" || err != nil {
		return advice + "\n\n", err
	}
	if theirs == "" || r.branches.reaches(w.Tip, theirs) {
		return "", nil
	}
	return "The pull request has commits that your branch lacks, so first run `git merge " + plain.Arg(r.v.Target.Remote+"/"+w.Pull().Branch) + "`.\n\n", nil
}
