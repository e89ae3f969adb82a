package land

import (
	"context"
	"fmt"
	"strings"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// open pushes the work and opens its pull request. It overwrites nothing on the remote.
func (r *round) open(w *work) error {
	hub, err := r.github()
	if err != nil {
		return err
	}
	if returned, err := r.returnIfConflicts(w); returned || err != nil {
		return err
	}
	if err := r.checkOwnCommits(w); err != nil {
		return err
	}
	if w.pull() != nil {
		theirs, err := r.remoteTip(w.pull().Branch)
		if err != nil {
			return err
		}
		if returned, err := r.returnIfDropped(w, theirs); returned || err != nil {
			return err
		}
	}
	branch, err := r.pushNew(w)
	if err != nil {
		return err
	}
	title, _, _ := strings.Cut(w.message(nil), "\n")
	pull, err := hub.OpenPull(r.ctx, branch, r.git.Upstream(r.ctx, r.v.Target.Remote, r.v.Target.Branch), strings.TrimPrefix(title, "Land "), r.pullBody(w))
	if err != nil {
		return err
	}
	kept := selection.PullRequest{Number: pull.Number, URL: pull.URL, Branch: branch, At: r.ws.Now()}
	if !r.ws.InOtherClone(w.holder) {
		kept.Tip = w.tip
	}
	r.report(w, *inReview(pull.URL, isOpen))
	return r.remember(w, kept)
}

// pushNew returns the name of a branch of the remote that has the work.
func (r *round) pushNew(w *work) (branch string, err error) {
	for _, branch = range []string{w.holder.Branch, fmt.Sprintf("%s-%.8s", w.holder.Branch, w.tip)} {
		theirs, err := r.remoteTip(branch)
		if err != nil {
			return "", err
		}
		if theirs == "" || r.reaches(w.tip, theirs) {
			return branch, r.pushBranch(branch, theirs, w.tip)
		} else if r.reaches(theirs, w.tip) {
			return branch, nil
		}
	}
	return "", api.Fail(api.Unverified, api.ReasonPushRefused, r.v.Target.Remote+" has other work on "+w.holder.Branch+" and on "+branch, "delete one of them there")
}

// pullBody ends in the trailers, since it may become the message of a squash.
func (r *round) pullBody(w *work) string {
	var lines []string
	for _, it := range w.items {
		if ref, ok := github.ParseRef(it.record.Path, r.hub.Repo); ok && r.ws.Mirror() != nil {
			lines = append(lines, "Closes "+ref.String())
		} else {
			lines = append(lines, "Finishes "+codeSpan(it.record.Path)+".")
		}
	}
	lines = append(lines, "", "A failed check, a conflict or a review that asks for changes sends this back to an agent.", "")
	for _, id := range w.ids() {
		lines = append(lines, gitstore.TrailerFor(id))
	}
	return strings.Join(lines, "\n")
}

func codeSpan(text string) string { return "`" + strings.ReplaceAll(plain.Line(text), "`", "'") + "`" }

func pushFirst(tip gitstore.Target, message string) error {
	return api.Fail(api.Unverified, api.ReasonUnpushed, message, "push them first, with `git push %s %s`", api.Text(plain.Arg(tip.Remote)), api.Text(plain.Arg(tip.Branch)))
}

// checkPushed refuses a target whose commits every branch would take into its pull request.
func checkPushed(ctx context.Context, ws *workspace.Workspace) error {
	tip, err := ws.Target(ctx)
	if err != nil || tip.SHA == tip.UpstreamSHA {
		return err
	}
	return pushFirst(tip, tip.Branch+" has commits that "+tip.Remote+" lacks, and every pull request would have them too")
}

// checkOwnCommits keeps a pull request from publishing the commits of the clone's own
// target. To name the work overrules that.
func (r *round) checkOwnCommits(w *work) error {
	tip := r.v.Target
	local, err := r.ws.Repo.BranchTip(r.ctx, tip.Branch)
	if err != nil || local == "" {
		return err
	}
	fork, err := r.ws.Repo.MergeBase(r.ctx, w.tip, local)
	if err != nil || fork == "" || r.reaches(tip.UpstreamSHA, fork) || w.pull() != nil && r.reaches(w.pull().Tip, fork) {
		return err
	}
	message := "the branch of " + w.ids()[0] + " also has commits that only your " + tip.Branch + " has"
	if !w.named {
		return pushFirst(tip, message)
	}
	r.warn(api.ReasonUnpushed, message)
	return nil
}

// droppedAdvice is empty unless the work has commits that it pushed, and that somebody
// has since taken out of theirs, the tip of the pull request.
func (r *round) droppedAdvice(w *work, theirs string) (string, error) {
	pull := w.pull()
	if theirs == "" || pull.Tip == "" || r.reaches(theirs, pull.Tip) {
		return "", nil
	}
	shared, _ := r.ws.Repo.MergeBase(r.ctx, w.tip, pull.Tip) // another clone may have pushed it
	if shared == "" {
		return "", nil
	}
	dropped, err := r.git.Messages(r.ctx, shared, theirs, r.v.Target.UpstreamSHA)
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
func (r *round) returnIfDropped(w *work, theirs string) (bool, error) {
	advice, err := r.droppedAdvice(w, theirs)
	if advice == "" {
		return false, err
	}
	url := w.pull().URL
	return true, r.sendBack(w, Entry{Outcome: Conflict, Pull: url, Message: "it still has commits that somebody removed from " + url}, "It could not be pushed. "+advice)
}

// update brings an open pull request level with the work. It replaces only the
// commit that it pushed itself, and merges what anybody else has added.
func (r *round) update(w *work, kept selection.PullRequest) error {
	if returned, err := r.returnIfConflicts(w); returned || err != nil {
		return err
	}
	theirs, err := r.remoteTip(kept.Branch)
	if err != nil {
		return err
	}
	if returned, err := r.returnIfDropped(w, theirs); returned || err != nil {
		return err
	}
	if err := r.checkOwnCommits(w); err != nil {
		return err
	}
	head := w.tip
	if theirs != "" && theirs != kept.Tip && !r.reaches(w.tip, theirs) {
		var conflicts []string
		head, conflicts, err = r.join(theirs, w.tip, w.holder.Branch)
		if err != nil {
			return err
		} else if len(conflicts) > 0 {
			message := "it conflicts with what was added to " + kept.URL + " in " + plain.Some(conflicts, 10)
			return r.sendBack(w, Entry{Outcome: Conflict, Files: conflicts, Message: message, Pull: kept.URL},
				"It could not be pushed: "+message+". Run `git merge "+plain.Arg(r.v.Target.Remote+"/"+kept.Branch)+"`, and keep what both sides meant.")
		}
	}
	if err := r.pushBranch(kept.Branch, theirs, head); err != nil {
		return err
	}
	// A pull request that was merged just before the push does not have it.
	if now, err := r.hub.Pull(r.ctx, kept.Number); err != nil {
		return err
	} else if now.Closed {
		return errRaced
	}
	kept.Tip = w.tip
	kept.At = r.ws.Now()
	r.report(w, *inReview(kept.URL, isOpen))
	return r.remember(w, kept)
}

// reconcile deals with a conflict that GitHub has found. Edits of a page that are no
// conflict here are one there, so the merge that settles them is pushed.
func (r *round) reconcile(w *work, pull *github.Pull) error {
	branch := w.pull().Branch
	base := r.v.Target.UpstreamSHA
	theirs, err := r.remoteTip(branch)
	if err != nil || theirs == "" {
		return err
	}
	head, conflicts, err := r.join(theirs, base, r.v.Target.Branch)
	if err != nil {
		return err
	} else if len(conflicts) == 0 {
		r.report(w, *inReview(pull.URL, isOpen))
		return r.pushBranch(branch, theirs, head)
	}
	first, err := r.catchUpAdvice(w, pull)
	if err != nil {
		return err
	}
	e := r.conflictOf(w, base, conflicts)
	e.Pull = pull.URL
	return r.sendBack(w, e, first+"It could not land: "+e.Message+".")
}

// returnIfConflicts spares GitHub the checks of work that could not be merged.
func (r *round) returnIfConflicts(w *work) (bool, error) {
	base := r.v.Target.UpstreamSHA
	_, conflicts, err := r.git.Merge(r.ctx, base, w.tip, progress.PageMerger(r.ctx, r.ws))
	if err != nil || len(conflicts) == 0 {
		return false, err
	}
	return true, r.returnConflict(w, base, conflicts)
}

// join returns a commit that has both head and other, or the files that conflict.
func (r *round) join(head, other, name string) (commit string, conflicts []string, err error) {
	if r.reaches(head, other) {
		return head, nil, nil
	}
	tree, conflicts, err := r.git.Merge(r.ctx, head, other, progress.PageMerger(r.ctx, r.ws))
	if err != nil || len(conflicts) > 0 {
		return "", conflicts, err
	}
	commit, err = r.git.CommitTree(r.ctx, landing.Draft{Tree: tree, Parents: []string{head, other}, Message: "Merge " + name + "\n", At: r.ws.Now()})
	return commit, nil, err
}

// reaches is false too for a commit that this clone lacks.
func (r *round) reaches(tip, commit string) bool {
	reaches, err := r.ws.Repo.Reaches(r.ctx, tip, commit)
	return reaches && err == nil
}

// remoteTip fetches a branch. It is "" if the remote has none of that name.
func (r *round) remoteTip(branch string) (string, error) {
	tip, err := r.ws.Repo.FetchBranch(r.ctx, r.v.Target.Remote, branch)
	if err != nil {
		return "", api.FetchFailure(r.v.Target.Remote, err)
	}
	return tip, nil
}

// pushBranch moves a branch of the remote from one commit to another.
func (r *round) pushBranch(branch, from, to string) error {
	if from == to {
		return nil
	}
	remote := r.v.Target.Remote
	r.ws.Announce("push", branch+" to "+remote)
	refusal := r.git.Push(r.ctx, remote, branch, from, to)
	if refusal == nil {
		return nil
	}
	switch now, err := r.remoteTip(branch); { // its answer may be all that was lost
	case err != nil || now == to:
		return err
	case now != from:
		return errRaced
	}
	return api.Fail(api.Unverified, api.ReasonPushRefused, remote+" refused the push to "+branch+": "+plain.Clip(refusal.Error(), 600), "get the right to push there")
}
