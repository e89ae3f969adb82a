package strays

import (
	"context"
	"os"
	"slices"
	"strconv"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/work/workspace"
)

// A judgement is one attempt being judged. Its caller has the turn.
type judgement struct {
	store
	*dossier
	ws *workspace.Workspace
}

// judge puts the deeds of an attempt that has ended on record. It may be repeated after a failure or a kill.
func judge(ctx context.Context, ws *workspace.Workspace, d *dossier) ([]Deed, error) {
	j := &judgement{store: store{ws.Repo}, dossier: d, ws: ws}
	tip, err := ws.Repo.BranchTip(ctx, d.Branch)
	if err != nil {
		return nil, err
	}
	var all []Deed
	// What could be lost comes first.
	for part, find := range []func(context.Context) ([]Deed, error){j.stashDeeds, j.fileDeeds, j.moveDeeds} {
		deeds, err := find(ctx)
		if err != nil {
			return all, err
		}
		for at, deed := range deeds {
			deed.ID = d.ID
			deed.Items = d.Items
			deed.Tip = tip
			deed.At = ws.Now()
			deed.Message = secrets.HideKeys(deed.Message)
			if slices.ContainsFunc(all, func(other Deed) bool { return other.Message == deed.Message }) {
				continue
			}
			if err := j.deeds().Put(d.Mark+"/"+strconv.Itoa(part)+"/"+strconv.Itoa(at), deed); err != nil {
				return all, err
			}
			all = append(all, deed)
		}
	}
	d.Judged = true
	if err := j.dossiers().Put(d.Mark, d); err != nil {
		return all, err
	}
	_ = os.Remove(j.traceFile(d.Mark)) // the end of the run tries again
	return all, nil
}
