package pulls

import (
	"context"

	"pullwork/cmd/internal/gate/strays"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// refuseStrayCommits fails if the target's unpushed commits, which end at local, include one that an agent put there unchecked.
// Nobody must then be told to push them. approved are the keys of the items whose agents a person has excused.
func refuseStrayCommits(ctx context.Context, ws *workspace.Workspace, target gitstore.Target, local string, approved []string) error {
	deeds, err := strays.InPush(ctx, ws, local, target.UpstreamSHA)
	if err != nil {
		return err
	}
	for _, deed := range deeds {
		if !deed.Concerns(approved...) {
			return api.Fail(api.Unverified, api.ReasonUnpushed, "a pull request would publish an unchecked commit of "+deed.ID+": "+deed.Message,
				"read that commit, and revert it unless you want it; %s has the commands", api.Run("report"))
		}
	}
	return nil
}

// namedKeys returns the keys of the work's items, if a person has named it.
func namedKeys(w *queue.Work) (keys []string) {
	if !w.Named {
		return nil
	}
	for _, it := range w.Items {
		keys = append(keys, it.Record.Item)
	}
	return keys
}
