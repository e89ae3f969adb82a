package land

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/lease"
)

// objectionsKept bounds the objections that a record remembers having been returned for.
const objectionsKept = 50

// answer returns the work for whatever stands against its pull request and is new.
func (r *round) answer(w *work, pull *github.Pull) error {
	objections, unread := r.hub.Objections(r.ctx, pull)
	var known, stands []string
	if back := w.items[0].record.Return; back != nil {
		known = back.Objections
	}
	fresh := slices.DeleteFunc(objections, func(o github.Objection) bool {
		if slices.Contains(known, o.Key) {
			stands = append(stands, o.Summary)
		}
		return slices.Contains(known, o.Key)
	})
	switch {
	case len(fresh) > 0:
		return r.returnObjected(w, pull, fresh, known)
	case pull.Conflicts:
		return r.reconcile(w, pull)
	case len(stands) > 0:
		r.report(w, *inReview(pull.URL, isOpen+"; it was returned once because "+plain.Some(stands, 3)+", and that still stands"))
	default:
		r.report(w, *inReview(pull.URL, isOpen))
	}
	return unread
}

func (r *round) returnObjected(w *work, pull *github.Pull, objections []github.Objection, known []string) error {
	e := Entry{Outcome: CheckFailed, Pull: pull.URL}
	var summaries, texts []string
	for _, o := range objections {
		text, err := o.Text(r.ctx)
		if err != nil {
			return err
		}
		summaries = append(summaries, o.Summary)
		texts = append(texts, text)
		known = append(slices.Clip(known), o.Key)
		if o.Reviewer != "" {
			e.Outcome = Rejected
			e.by = o.Reviewer
		}
	}
	e.Message = plain.Some(summaries, 3)
	e.objections = known[max(0, len(known)-objectionsKept):]
	first, err := r.catchUpAdvice(w, pull)
	if err != nil {
		return err
	}
	var feedback string
	feedback, e.Log = lease.Fit(r.ws, w.items[0].record.Item, string(e.Outcome), first+strings.Join(texts, "\n\n"))
	return r.sendBack(w, e, feedback)
}

// catchUpAdvice is empty unless somebody else has changed the commits of the pull request.
func (r *round) catchUpAdvice(w *work, pull *github.Pull) (string, error) {
	if pull.Head == w.tip {
		return "", nil
	}
	theirs, err := r.remoteTip(w.pull().Branch)
	if err != nil {
		return "", err
	}
	if advice, err := r.droppedAdvice(w, theirs); advice != "" || err != nil {
		return advice + "\n\n", err
	} else if theirs == "" || r.reaches(w.tip, theirs) {
		return "", nil
	}
	return "The pull request has commits that your branch lacks, so first run `git merge " + plain.Arg(r.v.Target.Remote+"/"+w.pull().Branch) + "`.\n\n", nil
}
