package pick

import (
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
)

// announce shows the group's leases on a board that mirrors them. It returns a
// Skip if a holder from elsewhere got in first.
func (p *pass) announce(group []*backlog.Choice) (*api.Skip, error) {
	mirror := p.ws.Mirror()
	if mirror == nil {
		return nil, nil
	}
	ledger, err := p.ws.LocalLeases.Read(p.view.Ctx, p.groupQuery(group))
	if err != nil {
		return nil, err
	}
	for _, chosen := range group {
		key := p.view.Key(chosen.Index)
		record := ledger.Open(key)
		if !record.HeldBy(p.view.Caller) {
			return &api.Skip{ID: key.ID, Reason: api.ReasonConflict, Message: "it was taken over at once"}, nil
		}
		takeover := chosen.Takeover != nil && (p.req.Force || p.req.AuthorizedBy != "")
		err := mirror.Announce(p.view.Ctx, key.Path, *record.Lease, takeover, &chosen.Warnings)
		if outbid, ok := errors.AsType[*board.Outbid](err); ok {
			p.outbid = p.req.Force
			p.outdated = true
			return &api.Skip{ID: key.ID, Reason: api.ReasonConflict, Message: outbid.By + " got to it first"}, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// refetch reports whether the view came from a copy that has proved to be out of
// date. One fetch then costs less than finding that out for each candidate.
func (p *pass) refetch() bool {
	fetched, ok := p.ws.Board.(board.Fetched)
	if ok && p.outdated {
		fetched.Expire(p.view.Ctx)
	}
	return ok && p.outdated
}
