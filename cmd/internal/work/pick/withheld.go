package pick

import (
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// orOutage replaces the failure of a pass that took nothing, if an outage withholds the text of an item
// that it might have taken. named is nil unless the request names its items.
func (p *pass) orOutage(err error, named []int, passes func(*pages.Page) bool) error {
	if err == nil {
		return nil
	}
	reason := api.AsError(err).Reason
	if !slices.Contains([]api.Reason{api.ReasonZeroReadyItems, api.ReasonNoEligibleItem, api.ReasonUnvouched}, reason) {
		return err
	}
	v := p.view
	for i := range v.Listing.Pages {
		outage := backlog.Outage(v, i)
		if outage == nil {
			continue
		}
		wanted := v.Status(i).Startable() || v.Records[i] != nil
		mayBeNext := named == nil && wanted && passes(v.Page(i)) && v.State(i).Phase == selection.PhaseBlocked
		if mayBeNext || slices.Contains(named, i) {
			return outage
		}
	}
	return err
}

// skipWithheld returns a Skip if the text of one of the group has been withheld since the view was read.
// Each request about an issue may bring such news.
func (c *claim) skipWithheld() *api.Skip {
	v := c.view
	if _, fetched := v.WS.Board.(board.Fetched); !fetched {
		return nil
	}
	for _, i := range c.items() {
		_, err := v.WS.Board.Text(v.Ctx, v.Listing, v.Target, v.Page(i))
		if err != nil && api.AsError(err).Reason == api.ReasonUnvouched {
			c.race.outdated = true
			return conflict(v.ID(i), "it changed while it was being claimed: "+err.Error())
		}
	}
	return nil
}
