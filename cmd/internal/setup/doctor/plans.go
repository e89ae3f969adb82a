package doctor

import (
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

// checkPlans points to import. v is nil where there is no board yet.
func (d *checkup) checkPlans(v *backlog.View) {
	for _, plan := range importer.Find(d.ws, v) {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonPlanNotImported, Path: plan.Path, Message: plan.String(),
			Fix: "to make items of them, run `" + plan.Command + "`",
		})
	}
}
