package land

import (
	"context"
	"slices"

	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
)

// recoverStrays has the attempts of killed runs judged, so that the gate can rule on their work.
func (j *job) recoverStrays(ctx context.Context, ws *workspace.Workspace) {
	if _, err := strays.Recover(ctx, ws); err != nil && ctx.Err() == nil {
		j.results.Warn(api.ReasonStrayed, "it is not known whether some agents stayed in their worktrees: "+api.AsError(err).Error())
	}
}

// approved returns the keys of the items that a person has named.
func approved(links []link) (keys []string) {
	for _, l := range links {
		for _, it := range l.Items {
			if l.Named {
				keys = append(keys, it.Record.Item)
			}
		}
	}
	return keys
}

// mayPush reports whether a commit is to be pushed. A push cannot be taken back, so work lands only in this
// clone while that would publish what an agent put on the target, unless its item is among those named.
func (r *round) mayPush(commit string, named []string) (bool, error) {
	if !r.commands.Push {
		return false, nil
	}
	deeds, err := strays.InPush(r.ctx, r.ws, commit, r.v.Target.UpstreamSHA)
	if err != nil {
		return false, err
	}
	deeds = slices.DeleteFunc(deeds, func(d strays.Deed) bool { return d.Concerns(named...) })
	for _, deed := range deeds {
		r.results.Warn(api.ReasonStrayed, r.v.Target.Branch+" was not pushed, because of "+deed.ID+": "+deed.Message)
	}
	return len(deeds) == 0, nil
}
