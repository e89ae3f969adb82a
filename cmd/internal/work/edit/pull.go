package edit

import (
	"context"
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// keepFromMerging stops GitHub from merging the open pull request of rejected work by itself, and
// says how that went. The rejection stands either way. record may be nil.
func keepFromMerging(ctx context.Context, ws *workspace.Workspace, record *selection.Record, warnings *api.Warnings) {
	if record == nil || record.Pull == nil || record.Pull.Declined != "" {
		return
	}
	url := record.Pull.URL
	stopped, err := stopMerging(ctx, ws, record.Pull.Number)
	switch {
	case err != nil:
		warnings.Add(api.ReasonReview, url+" may still merge by itself ("+err.Error()+"); turn off its auto-merge on GitHub, or close it")
	case stopped:
		warnings.Add(api.ReasonReview, url+" was set to merge by itself, and no longer is; merge it once the work is fixed")
	default:
		warnings.Add(api.ReasonReview, url+" does not show your feedback, and can still be merged by hand; to prevent that, close it")
	}
}

func stopMerging(ctx context.Context, ws *workspace.Workspace, number int) (stopped bool, err error) {
	if ws.Options.Offline {
		return false, errors.New("GitHub is not asked with --offline")
	}
	repo, _ := ws.RemoteRepo(ctx) // it has a pull request, so it is on GitHub even if an alias of ssh hides the host
	return ws.GitHub(repo).StopMerging(ctx, number)
}
