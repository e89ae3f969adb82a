package pulls

import (
	"cmp"
	"slices"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/github/standing"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// pastObjectionsKept bounds the objections that a record remembers although GitHub no longer shows them.
const pastObjectionsKept = 50

// noReplies is for an agent that has the login of the pull request's author, whose comments come back to it.
const noReplies = "Post nothing on the pull request. If a point needs no change, say why with `git pull-work done --explain`.\n\n"

// answer returns the work for whatever stands against its pull request and is new.
// Otherwise it updates the branch if need be, and notes what the pull request waits for.
func (r *Round) answer(w *queue.Work, pull *github.Pull) error {
	if r.lagsBehindPush(w, pull) {
		return r.stand(w, *w.Pull(), w.Pull().Standing)
	}
	reviews, readErr := r.hub.Reviews(r.v.Ctx, pull, r.v.WS.Config.Land.ReviewApps)
	facts := r.factsOf(w, pull)
	if err := r.v.Ctx.Err(); err != nil {
		return err
	}
	facts.Remarks = reviews.Unheeded
	facts.Returned = returnedFor(w.Items[0].Record)
	var fresh []github.Objection
	for _, o := range reviews.Objections {
		if !slices.Contains(facts.Returned, o.Key) {
			fresh = append(fresh, o)
		} else if !o.SaidOnce {
			facts.Upheld = append(facts.Upheld, o.Summary)
		}
	}
	verdict := standing.Judge(facts)
	fresh = append(fresh, r.objectionsOf(pull, facts, verdict.Faults)...)
	found := standingOf(pull.Head, verdict.Wait)
	found.Excused = strings.Join(verdict.Excused, " ")
	switch {
	case len(fresh) > 0:
		known := facts.Returned
		if readErr == nil {
			known = stillToKnow(known, reviews.Objections, facts.Head.Checks)
		}
		return r.returnObjected(w, pull, fresh, r.objectionsOf(pull, facts, verdict.Optional), known)
	case verdict.Update != standing.NoUpdate, pull.State == standing.Dirty:
		return cmp.Or(r.mergeTarget(w, pull, facts, verdict.Update, found), readErr)
	case readErr != nil:
		return readErr
	}
	return r.stand(w, *w.Pull(), found)
}

// returnedFor returns the keys of the objections that an item has come back for.
func returnedFor(record *selection.Record) []string {
	if record.Return == nil {
		return nil
	}
	return record.Return.Objections
}

// objectionsOf gives failed checks of a pull request their texts.
func (r *Round) objectionsOf(pull *github.Pull, facts standing.Facts, failures []standing.Check) (objections []github.Objection) {
	for _, failure := range failures {
		commit := pull.Head
		if failure.InQueue {
			commit = facts.Details.Removal.Commit
		}
		objections = append(objections, r.checksOf(commit).Objection(failure))
	}
	return objections
}

// stillToKnow drops the oldest of the known keys, but none of an objection that GitHub shows, which would then be new again.
func stillToKnow(known []string, reviews []github.Objection, checks []standing.Check) (kept []string) {
	for at, key := range known {
		recent := at >= len(known)-pastObjectionsKept
		isReview := slices.ContainsFunc(reviews, func(o github.Objection) bool { return o.Key == key })
		isCheck := slices.ContainsFunc(checks, func(c standing.Check) bool { return c.Key == key })
		if recent || isReview || isCheck {
			kept = append(kept, key)
		}
	}
	return kept
}

// returnObjected sends the work back for new objections. The optional ones are only passed on.
// known are the keys of the earlier ones.
func (r *Round) returnObjected(w *queue.Work, pull *github.Pull, objections, optional []github.Objection, known []string) error {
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
	e.Message = plain.Some(plain.Distinct(summaries), 3)
	advice, err := r.catchUpAdvice(w, pull)
	if err != nil {
		return err
	}
	if reviewer != "" {
		advice += noReplies
	}
	advice += titleAdvice(strings.Join(texts, "\n"))
	advice += optionalAdvice(optional)
	for _, o := range optional {
		text, err := o.Text(r.v.Ctx)
		if err != nil {
			return err
		}
		texts = append(texts, text)
	}
	var fitted string
	fitted, e.Log = feedback.FitWithAdvice(r.v.WS, w.Items[0].Record.Item, string(e.Outcome), strings.Join(texts, "\n\n"), advice)
	return r.back.SendBackObjected(w, e, fitted, reviewer, known)
}

// optionalAdvice names the optional failures apart from their logs, since a long text is cut.
func optionalAdvice(optional []github.Objection) string {
	if len(optional) == 0 {
		return ""
	}
	var summaries []string
	for _, o := range optional {
		summaries = append(summaries, o.Summary)
	}
	return "A required check may only sum up others, so look for the cause in these too: " + plain.Some(plain.Distinct(summaries), 10) + ".\n\n"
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
