package pick

import (
	"errors"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
)

// announce shows the group's leases on a board that mirrors them. It returns a
// Skip if a holder from elsewhere got in first.
func (c *claim) announce() (*api.Skip, error) {
	v := c.view
	mirror := v.WS.Mirror()
	if mirror == nil {
		return nil, nil
	}
	ledger, err := v.WS.LocalLeases.Read(v.Ctx, c.query())
	if err != nil {
		return nil, err
	}
	for _, chosen := range c.group {
		key := v.Key(chosen.Index)
		record := ledger.Open(key)
		if !record.HeldBy(v.Caller) {
			return conflict(key.ID, "it was taken over at once"), nil
		}
		takeover := chosen.Takeover != nil && (c.req.Force || c.req.AuthorizedBy != "")
		err := mirror.Announce(v.Ctx, key.Path, *record.Lease, takeover, &chosen.Warnings)
		if outbid, ok := errors.AsType[*board.Outbid](err); ok {
			c.race.outbid = c.req.Force
			c.race.outdated = true
			return conflict(key.ID, outbid.By+" got to it first"), nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}
