package land

import (
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
	"pullwork/gitstore/landing"
	"pullwork/selection"
)

// push makes commit the tip of the target's upstream, if that is still where the round found it.
func (r *round) push(commit string) error {
	seen := r.v.Target
	if seen.UpstreamSHA != "" {
		if forwards, err := r.ws.Repo.Reaches(r.ctx, commit, seen.UpstreamSHA); err != nil || !forwards {
			return errors.Join(errRaced, err)
		}
	}
	r.ws.Announce("push", seen.Branch+" to "+seen.Remote)
	refusal := r.git.Push(r.ctx, seen.Remote, r.git.Upstream(r.ctx, seen.Remote, seen.Branch), seen.UpstreamSHA, commit)
	if refusal != nil { // its answer may be all that was lost
		if err := r.fetch(); err != nil {
			return err
		}
		now, err := r.ws.CommittedTarget(r.ctx)
		if err != nil {
			return err
		} else if now.UpstreamSHA == seen.UpstreamSHA {
			return api.Fail(api.Unverified, api.ReasonPushRefused,
				"the push of "+seen.Branch+" to "+seen.Remote+" was refused: "+plain.Clip(strings.Join(strings.Fields(refusal.Error()), " "), 600),
				"deal with what it says; if the branch is protected, land through pull requests, or without pushing")
		} else if arrived, err := r.ws.Repo.Reaches(r.ctx, now.UpstreamSHA, commit); err != nil || !arrived {
			return errRaced
		}
	}
	if seen.UpstreamSHA != "" && seen.SHA != seen.UpstreamSHA {
		r.warn(api.ReasonUnpushed, "the push also published the commits that only your "+seen.Branch+" had")
	}
	r.catchUp(commit)
	return nil
}

// catchUp brings the local branch level with a commit of its upstream, or warns.
func (r *round) catchUp(commit string) {
	seen := r.v.Target
	local, err := r.ws.Repo.BranchTip(r.ctx, seen.Branch)
	if err == nil && local != "" && local != commit {
		err = r.advance(local, commit)
	}
	if err != nil {
		r.warn(api.ReasonNotCaughtUp, "your own "+seen.Branch+" has commits or edits in the way, so it stays behind "+seen.Remote+"; run `git pull`")
	}
}

// publish pushes work that an earlier landing left in the local branch, and reports whether it did.
func (r *round) publish() (bool, error) {
	tip := r.v.Target
	if !r.commands.Push || tip.SHA == tip.UpstreamSHA || !r.hasLanded(tip) {
		return false, nil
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
		return len(finished(r.v)) > 0
	}
	return r.hasLanded(tip) && len(finished(r.v)) > 0 && !r.hasLanded(r.v.Target)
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
			"run `git pull --no-rebase` on %s and mend it, then %s", api.Text(tip.Branch), api.Run("land"))
	}
	tree, conflicts, err := r.git.Merge(r.ctx, local, tip.SHA, progress.PageMerger(r.ctx, r.ws))
	if err != nil {
		return diverged("cannot be merged: " + err.Error())
	} else if len(conflicts) > 0 {
		return diverged("conflict in " + plain.Some(conflicts, 3))
	}
	commit, err := r.git.CommitTree(r.ctx, landing.Draft{Tree: tree, Parents: []string{local, tip.SHA}, Message: "Merge " + tip.Ref + " into " + tip.Branch + "\n", At: r.ws.Now()})
	if err != nil {
		return err
	}
	if err := r.checkAlone(commit); err != nil && api.AsError(err).Reason == api.ReasonTargetBroken {
		return diverged("fail the check together")
	} else if err != nil {
		return err
	}
	if err := r.advance(local, commit); err != nil {
		return err
	}
	r.warn(api.ReasonTargetDiverged, tip.Branch+" and "+tip.Ref+" had diverged, so they were merged first")
	return nil
}
