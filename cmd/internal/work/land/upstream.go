package land

import (
	"cmp"
	"errors"
	"slices"

	"pullwork/cmd/internal/github"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/queue"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// push makes commit the tip of the target's upstream, if that is still where the round found it.
func (r *round) push(commit string) error {
	seen := r.v.Target
	if seen.UpstreamSHA != "" {
		if forwards, err := r.ws.Repo.Reaches(r.ctx, commit, seen.UpstreamSHA); err != nil || !forwards {
			return errors.Join(queue.ErrRaced, err)
		}
	}
	r.ws.Announce("push", seen.Branch+" to "+seen.Remote)
	refusal := r.git.Push(r.ctx, seen.Remote, r.git.Upstream(r.ctx, seen.Remote, seen.Branch), seen.UpstreamSHA, commit)
	if refusal != nil {
		if err := r.confirmPush(commit, refusal); err != nil {
			return err
		}
	}
	if seen.UpstreamSHA != "" && seen.SHA != seen.UpstreamSHA {
		r.results.Warn(api.ReasonUnpushed, "the push also published the commits that only your "+seen.Branch+" had")
	}
	r.local.CatchUp(commit)
	return nil
}

// confirmPush finds out why git reported a push as failed. It is nil if the push
// arrived, and only its answer was lost.
func (r *round) confirmPush(commit string, refusal error) error {
	seen := r.v.Target
	if err := r.fetch(r.ctx, r.ws); err != nil {
		return err
	}
	now, err := r.ws.CommittedTarget(r.ctx)
	if err != nil {
		return err
	}
	if now.UpstreamSHA == seen.UpstreamSHA {
		said := github.WhyPushRefused(refusal.Error())
		return api.Fail(api.Unverified, api.ReasonPushRefused, "the push of "+seen.Branch+" to "+seen.Remote+" was refused: "+said,
			cmp.Or(github.PushHint(refusal.Error()), "fix what the remote reports; if the branch is protected, land through pull requests, or without pushing"))
	}
	arrived, err := r.ws.Repo.Reaches(r.ctx, now.UpstreamSHA, commit)
	if err != nil || !arrived {
		return queue.ErrRaced
	}
	return nil
}

// publish pushes work that an earlier landing left in the local branch, and reports whether it did.
func (r *round) publish() (bool, error) {
	tip := r.v.Target
	if !r.commands.Push || tip.SHA == tip.UpstreamSHA || !r.hasLanded(tip) {
		return false, nil
	}
	if pushes, err := r.mayPush(tip.SHA, nil); !pushes {
		return false, err
	}
	if err := r.checkAlone(tip.SHA); err != nil {
		return false, err
	}
	if err := r.push(tip.SHA); err != nil {
		return false, err
	}
	now, err := r.ws.CommittedTarget(r.ctx)
	return now.UpstreamSHA != tip.UpstreamSHA, err
}

// hasLanded reports whether some work that is still on record is in tip.
func (r *round) hasLanded(tip gitstore.Target) bool {
	in := progress.Inspect(r.ctx, r.ws, tip)
	return slices.ContainsFunc(r.v.Ledger.Records(), func(record *selection.Record) bool {
		return record.Merge != nil && in.OwnBranch(record.Merge.Holder) && in.Evidence(record, *record.Merge).NothingToLand()
	})
}

// needsRejoin reports whether the local branch and its upstream have to be merged first. Where
// they diverge the target is the upstream, which lacks whatever has landed only here.
func (r *round) needsRejoin() bool {
	tip := r.v.Target
	if !tip.Diverged {
		return false
	}
	var err error
	tip.SHA, err = r.ws.Repo.BranchTip(r.ctx, tip.Branch)
	if err != nil || !r.commands.Push {
		return queue.HasWork(r.v)
	}
	return r.hasLanded(tip) && queue.HasWork(r.v) && !r.hasLanded(r.v.Target)
}

// rejoin merges the upstream into the local branch, as `git pull` would, if that passes.
func (r *round) rejoin() error {
	tip := r.v.Target
	local, err := r.ws.Repo.BranchTip(r.ctx, tip.Branch)
	if err != nil {
		return err
	}
	diverged := func(why string) error {
		return api.Fail(api.Unverified, api.ReasonTargetDiverged, tip.Branch+" and "+tip.Ref+" have diverged, and "+why,
			"run `git pull --no-rebase` on %s, fix the result, then run %s", api.Text(tip.Branch), api.Run("land"))
	}
	tree, conflicts, err := r.git.Merge(r.ctx, local, tip.SHA, progress.PageMerger(r.ctx, r.ws))
	if err != nil {
		return diverged("cannot be merged: " + err.Error())
	}
	if len(conflicts) > 0 {
		return diverged("conflict in " + plain.Some(conflicts, 3))
	}
	commit, err := r.git.CommitTree(r.ctx, landing.Draft{Tree: tree, Parents: []string{local, tip.SHA}, Message: "Merge " + tip.Ref + " into " + tip.Branch + "\n", At: r.ws.Now()})
	if err != nil {
		return err
	}
	err = r.checkAlone(commit)
	if err != nil && api.AsError(err).Reason == api.ReasonTargetBroken {
		return diverged("fail the check together")
	}
	if err != nil {
		return err
	}
	if err := r.local.advance(local, commit); err != nil {
		return err
	}
	r.results.Warn(api.ReasonTargetDiverged, tip.Branch+" and "+tip.Ref+" had diverged, so they were merged first")
	return nil
}
