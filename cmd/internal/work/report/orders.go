package report

import (
	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// addOrders adds the runs that are stopping, and the items that a killed run had yet to hold back.
func (r *Report) addOrders(v *backlog.View) {
	r.Stopping = slots.StoppingRuns(v.WS.Repo)
	for _, order := range slots.OrphanedOrders(v.WS.Repo) {
		if order.Kind == slots.Hold {
			message := order.By + " stopped its agent, and then its run was killed"
			r.NeedsYou = append(r.NeedsYou, Need{ID: order.ID, Kind: Question, Message: message, Hint: api.Run("answer", order.ID, "TEXT").Line()})
		}
	}
}
