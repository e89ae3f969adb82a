package pulls

import (
	"context"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// open pushes the work and opens its pull request. It overwrites nothing on the remote.
func (r *Round) open(w *queue.Work) error {
	hub, err := r.client()
	if err != nil {
		return err
	}
	returned, err := r.returnIfConflicts(w)
	if returned || err != nil {
		return err
	}
	if err := r.checkOwnCommits(w); err != nil {
		return err
	}
	if w.Pull() != nil {
		theirs, err := r.branches.fetch(w.Pull().Branch)
		if err != nil {
			return err
		}
		returned, err := r.returnIfDropped(w, theirs)
		if returned || err != nil {
			return err
		}
	}
	head, err := r.headOf(w)
	if err != nil {
		return err
	}
	branch, err := r.branches.pushNew(w.Holder.Branch, head)
	if err != nil {
		return err
	}
	base := r.branches.git.Upstream(r.v.Ctx, r.v.Target.Remote, r.v.Target.Branch)
	title := r.titleOf(w)
	text := r.textOf(w, w.Testimony)
	pull, err := hub.OpenPull(r.v.Ctx, branch, base, title, text)
	if err != nil {
		return err
	}
	kept := selection.PullRequest{Number: pull.Number, URL: pull.URL, Branch: branch, At: r.v.WS.Now(), Title: title, Text: markOf(text)}
	kept.Titled = titleInSummary(w) != ""
	if !r.v.WS.InOtherClone(w.Holder) {
		kept.Tip = w.Tip
	}
	r.keepTestimony(w.Testimony, pull.URL)
	if !pull.New {
		kept.Text = selection.TextMark{} // an agent or a person may have opened it
		kept = r.reword(w, kept)
	}
	r.reportOpen(w, pull.URL)
	return r.remember(w, kept)
}

// headOf returns the commit to push. GitHub opens no pull request without one, so work that needed no change gets an empty one.
func (r *Round) headOf(w *queue.Work) (string, error) {
	if !r.branches.reaches(r.v.Target.UpstreamSHA, w.Tip) {
		return w.Tip, nil
	}
	message := "Finish " + plain.Some(w.IDs(), 3) + " with no change\n"
	return r.branches.git.CommitTree(r.v.Ctx, landing.Draft{Tree: w.Tip + "^{tree}", Parents: []string{w.Tip}, Message: message, At: w.Items[0].Merge.At})
}

func pushFirst(tip gitstore.Target, message string) error {
	return api.Fail(api.Unverified, api.ReasonUnpushed, message, "push them first, with `git push %s %s`", api.Text(plain.Arg(tip.Remote)), api.Text(plain.Arg(tip.Branch)))
}

// CheckPushed refuses a target whose commits every branch would take into its pull request.
func CheckPushed(ctx context.Context, ws *workspace.Workspace) error {
	tip, err := ws.Target(ctx)
	if err != nil || tip.SHA == tip.UpstreamSHA {
		return err
	}
	if err := refuseStrayCommits(ctx, ws, tip, tip.SHA, nil); err != nil {
		return err
	}
	return pushFirst(tip, tip.Branch+" has commits that "+tip.Remote+" lacks, and every pull request would have them too")
}

// checkOwnCommits keeps a pull request from publishing the commits of the clone's own
// target. Naming the work overrules that, except for a commit that another item's agent put there.
func (r *Round) checkOwnCommits(w *queue.Work) error {
	tip := r.v.Target
	local, err := r.v.WS.Repo.BranchTip(r.v.Ctx, tip.Branch)
	if err != nil || local == "" {
		return err
	}
	fork, err := r.v.WS.Repo.MergeBase(r.v.Ctx, w.Tip, local)
	if err != nil || fork == "" {
		return err
	}
	published := r.branches.reaches(tip.UpstreamSHA, fork) || w.Pull() != nil && r.branches.reaches(w.Pull().Tip, fork)
	if published {
		return nil
	}
	if err := refuseStrayCommits(r.v.Ctx, r.v.WS, tip, local, namedKeys(w)); err != nil {
		return err
	}
	message := "the branch of " + w.IDs()[0] + " also has commits that only your " + tip.Branch + " has"
	if !w.Named || r.follower.KeepsUnpushed {
		return pushFirst(tip, message)
	}
	r.results.Warn(api.ReasonUnpushed, message)
	return nil
}

// droppedAdvice tells an agent how to drop the commits that somebody has removed from the
// pull request, whose tip is now theirs. It is empty if the work has no such commits.
func (r *Round) droppedAdvice(w *queue.Work, theirs string) (string, error) {
	pull := w.Pull()
	if theirs == "" || pull.Tip == "" || r.branches.reaches(theirs, pull.Tip) {
		return "", nil
	}
	shared, _ := r.v.WS.Repo.MergeBase(r.v.Ctx, w.Tip, pull.Tip) // another clone may have pushed it
	if shared == "" {
		return "", nil
	}
	dropped, err := r.branches.git.Messages(r.v.Ctx, shared, theirs, r.v.Target.UpstreamSHA)
	if err != nil || len(dropped) == 0 {
		return "", err
	}
	for at := range dropped {
		subject, _, _ := strings.Cut(dropped[at], "\n")
		dropped[at] = codeSpan(subject)
	}
	return "Somebody removed or rewrote commits of the pull request: " + plain.Some(dropped, 5) + ". Do not merge them back in. First run `git rebase --onto " +
		plain.Arg(r.v.Target.Remote+"/"+pull.Branch) + " " + shared + "`.", nil
}

// returnIfDropped keeps a push from bringing back what somebody has removed.
func (r *Round) returnIfDropped(w *queue.Work, theirs string) (bool, error) {
	advice, err := r.droppedAdvice(w, theirs)
	if advice == "" {
		return false, err
	}
	url := w.Pull().URL
	return true, r.back.SendBack(w, queue.Entry{Outcome: queue.Conflict, Pull: url, Message: "it still has commits that somebody removed from " + url}, "It could not be pushed. "+advice)
}

// update brings an open pull request level with the work. It replaces only the
// commits that it pushed itself, and merges what anybody else has added.
func (r *Round) update(w *queue.Work, kept selection.PullRequest) error {
	returned, err := r.returnIfConflicts(w)
	if returned || err != nil {
		return err
	}
	theirs, err := r.branches.fetch(kept.Branch)
	if err != nil {
		return err
	}
	returned, err = r.returnIfDropped(w, theirs)
	if returned || err != nil {
		return err
	}
	if err := r.checkOwnCommits(w); err != nil {
		return err
	}
	head := w.Tip
	if !r.mayReplace(w, kept, theirs) {
		var conflicts []string
		head, conflicts, err = r.branches.join(theirs, w.Tip, w.Holder.Branch)
		if err != nil {
			return err
		}
		if len(conflicts) > 0 {
			message := "it conflicts with what was added to " + kept.URL + " in " + plain.Some(conflicts, 10)
			return r.back.SendBack(w, queue.Entry{Outcome: queue.Conflict, Files: conflicts, Message: message, Pull: kept.URL},
				"It could not be pushed: "+message+". Run `git merge "+plain.Arg(r.v.Target.Remote+"/"+kept.Branch)+"`, and keep what both sides meant.")
		}
	}
	kept = r.retitle(w, kept) // before the push, whose checks read the title
	if err := r.branches.push(kept.Branch, theirs, head); err != nil {
		return err
	}
	// A pull request that was merged just before the push does not have it.
	now, err := r.hub.Pull(r.v.Ctx, kept.Number)
	if err != nil {
		return err
	}
	if now.Closed {
		return queue.ErrRaced
	}
	kept.Updated = ""
	if head != w.Tip && isOurs(*w.Pull(), theirs) {
		kept.Updated = head
	}
	kept.Tip = w.Tip
	kept.At = r.v.WS.Now()
	r.keepTestimony(w.Testimony, kept.URL)
	kept = r.reword(w, kept)
	r.reportStanding(w, kept.URL, kept.Standing)
	if err := r.remember(w, kept); err != nil {
		return err
	}
	return r.returnIfReviewed(w, now)
}

// returnIfConflicts spares GitHub the checks of work that could not be merged.
func (r *Round) returnIfConflicts(w *queue.Work) (bool, error) {
	base := r.v.Target.UpstreamSHA
	_, conflicts, err := r.branches.merge(base, w.Tip)
	if err != nil || len(conflicts) == 0 {
		return false, err
	}
	return true, r.back.ReturnConflict(w, base, conflicts)
}
