package kanban

import (
	"context"
	"time"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
)

// fetchedLately spares the remote a fetch of the target that another caller has just made.
const fetchedLately = 10 * time.Second

// Fetched says what could not be fetched.
type Fetched struct {
	Warnings api.Warnings `json:"warnings"`
	// Outage is why the board's server could not be asked.
	Outage *api.Error `json:"outage,omitempty"`
}

// A FetchRequest says how urgent a fetch is.
type FetchRequest struct {
	Now bool `json:"now,omitempty" jsonschema:"ask GitHub even if it has just been asked, or if that costs quota"`
}

// Fetch gets what has been done elsewhere. It brings the copy of a board on a server up to date. With a claims
// remote it gets other clones' leases, the target, and the branches that they work on. It changes no local branch.
func Fetch(ctx context.Context, ws *workspace.Workspace, req FetchRequest) (*Fetched, error) {
	fetched := &Fetched{Warnings: api.Warnings{}, Outage: refreshCopy(ctx, ws, req.Now)}
	if !isShared(ws) {
		return fetched, nil
	}
	defer UseCopy(ws)()
	if err := ws.LearnLeases(ctx); err != nil {
		fetched.Warnings.Add(api.ReasonClaimsNotVerified, "these are the last known leases: "+api.AsError(err).Error())
		return fetched, nil
	}
	if err := backlog.FetchOthersWork(ctx, ws, fetchedLately); err != nil {
		fetched.Warnings.Add(api.ReasonNotFetched, "the work of other clones may be out of date: "+plain.Line(err.Error()))
	}
	return fetched, nil
}

func isShared(ws *workspace.Workspace) bool { return ws.Remote != nil && !ws.Options.Offline }

// unpushed is the command that shows other clones the target as it is here, or "" if they can see it.
func unpushed(v *backlog.View) string {
	t := v.Target
	pushed := t.SHA == t.UpstreamSHA && !t.Diverged
	if v.WS.Remote == nil || t.Remote == "" || pushed {
		return ""
	}
	push := "git push " + plain.Arg(t.Remote) + " " + plain.Arg(t.Branch)
	if t.Diverged {
		return "git switch " + plain.Arg(t.Branch) + " && git pull --no-rebase --no-edit && " + push
	}
	return push
}
