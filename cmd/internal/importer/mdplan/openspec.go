package mdplan

import "pullwork/cmd/internal/importer/plan"

var (
	openSpecGroup = plan.Pattern(`^## 1\. `)
	openSpecTask  = plan.Pattern(`^- \[.\] 1\.1 `)
)

func isOpenSpec(d *document) bool {
	return d.under("openspec") || d.top.Title() == "" && d.has("1.", openSpecGroup().MatchString) && d.has("1.1", openSpecTask().MatchString)
}

// readOpenSpec reads tasks that are written in the order of their dependencies.
func readOpenSpec(r *reader) {
	r.steps = true
	r.Sequence = true
	r.readTasks()
}
