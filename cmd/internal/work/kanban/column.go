package kanban

import (
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// A ColumnID names a column of the Kanban board.
type ColumnID string

// The columns, from left to right.
const (
	ColumnBacklog    ColumnID = "backlog"
	ColumnBlocked    ColumnID = "blocked"
	ColumnReady      ColumnID = "ready"
	ColumnInProgress ColumnID = "in_progress"
	ColumnReview     ColumnID = "review"
	ColumnDone       ColumnID = "done"
)

type columnSpec struct {
	id    ColumnID
	title string
	// status is what a move into the column writes.
	status selection.Status
}

var columnSpecs = [...]columnSpec{
	{ColumnBacklog, "Backlog", selection.Backlog},
	{ColumnBlocked, "Blocked", selection.Blocked},
	{ColumnReady, "Ready", selection.Todo},
	{ColumnInProgress, "In progress", selection.InProgress},
	{ColumnReview, "Review", selection.Review},
	{ColumnDone, "Done", selection.Done},
}

func columnNamed(id ColumnID) (columnSpec, error) {
	var names []string
	for _, spec := range columnSpecs {
		if spec.id == id {
			return spec, nil
		}
		names = append(names, string(spec.id))
	}
	return columnSpec{}, api.Usage("there is no column "+string(id), "use one of "+strings.Join(names, ", "))
}

// columnOf places item i. Leases count as well as the page, since claiming edits none.
func columnOf(v *backlog.View, i int) ColumnID {
	status := v.Status(i)
	st := v.Holding(i)
	item := &v.Page(i).Item
	claim := api.ClaimOf(v.Records[i])
	switch {
	case v.Graph.Finished(i):
		return ColumnDone
	case status.InReview():
		return ColumnReview
	case claim != nil && claim.ExpiresAt.After(v.Now):
		return ColumnInProgress
	case st.Awaiting != nil:
		return ColumnReview
	case v.Records[i] != nil && v.Records[i].Question != nil:
		return ColumnBlocked
	case v.Records[i].Returned() != nil && st.Class == selection.Free && v.Graph.Ready(i):
		return ColumnReady
	case status == selection.InProgress, st.Started != nil && v.Records[i].Returned() == nil, st.Class == selection.Reclaimable && st.Started != nil, v.Now.Before(item.ClaimedUntil):
		return ColumnInProgress
	case v.Graph.Ready(i):
		return ColumnReady
	case status == selection.Backlog:
		return ColumnBacklog
	}
	return ColumnBlocked
}
