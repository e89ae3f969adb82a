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

// columns place an item by its phase.
var columns = map[selection.Phase]ColumnID{
	selection.PhaseBacklog: ColumnBacklog,
	selection.PhaseBlocked: ColumnBlocked, selection.PhaseAsking: ColumnBlocked,
	selection.PhaseReady: ColumnReady, selection.PhaseReturned: ColumnReady,
	selection.PhaseHeld: ColumnInProgress, selection.PhaseAbandoned: ColumnInProgress,
	selection.PhaseFinished: ColumnReview, selection.PhaseInReview: ColumnReview, selection.PhaseStranded: ColumnReview,
	selection.PhaseClosed: ColumnDone,
}

// columnOf places item i. A card that was moved to Done or to Review stays there, whoever
// still holds it and though its page is not committed yet.
func columnOf(v *backlog.View, i int, st selection.State) ColumnID {
	switch {
	case v.Graph.Finished(i) && st.Phase != selection.PhaseStranded:
		return ColumnDone
	case v.Status(i).InReview():
		return ColumnReview
	}
	return columns[st.Phase]
}
