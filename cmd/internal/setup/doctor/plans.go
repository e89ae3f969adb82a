package doctor

import (
	"pullwork/cmd/internal/importer"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/gitstore/pages"
)

// checkPlans points to import. v is nil where there is no board yet.
func (d *checkup) checkPlans(v *backlog.View) {
	var pages []pages.Page
	if v != nil {
		pages = v.Listing.Pages
	}
	for _, plan := range importer.Find(d.ws, pages) {
		d.find(Finding{
			Severity: Advisory, Reason: api.ReasonPlanNotImported, Path: plan.Path, Message: plan.String(),
			Fix: "to make items of them, run `" + plan.Command + "`",
		})
	}
}
