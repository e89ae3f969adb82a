package kanban

import (
	"context"
	"slices"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// A MovedCard is an item after a move, and the column that it is now in.
type MovedCard struct {
	edit.Edited
	Column ColumnID `json:"column"`
	// Changed is false if the page had that status already.
	Changed bool `json:"changed"`
}

// MoveCard gives an item the status of a column, if it is as expected. A
// move to Done is the same as Done, and one that takes work awaiting its merge
// back to an earlier column is also Reopen. Since leases and blockers place a
// card too, it may land elsewhere, and a warning then says why.
func MoveCard(ctx context.Context, ws *workspace.Workspace, item edit.Subject, to ColumnID) (*MovedCard, error) {
	column, err := columnNamed(to)
	if err != nil {
		return nil, err
	}
	if !ws.Board.HasStatus(column.status) {
		return nil, api.Usage("this "+ws.Board.Name()+" board has no status for "+column.title, "map a word to "+string(column.status)+" under `statuses` in the config")
	}
	unverified := ws.LearnLeases(ctx)
	before, i, err := backlog.ReadItem(ctx, ws, item.Name)
	if err != nil {
		return nil, err
	}
	path := before.Page(i).Path
	item.Name = path
	if item.LeaseTag != "" && item.LeaseTag != before.LeaseTag(i) {
		return nil, backlog.LeaseChanged(before.ID(i))
	}
	st := before.State(i)
	if column.status.InReview() && before.Records[i].Returned() != nil && !st.Leased() {
		return nil, api.Fail(api.Refused, api.ReasonNotFinished, before.ID(i)+" was returned, and has not been finished again",
			"leave it to the next agent, or resume it with %s", api.Run("next", before.ID(i)))
	}
	// What is decided below holds only for the lease as it is now.
	item.LeaseTag = before.LeaseTag(i)
	was := before.Status(i)
	status := []edit.Field{{Key: "status", Value: string(column.status)}}
	var edited *edit.Edited
	if !reopens(st, column) {
		edited, err = edit.Set(ctx, ws, item, status)
	} else if edited, err = edit.Reopen(ctx, ws, item, "moved to "+column.title); err == nil && column.status != selection.Todo {
		edited, err = edit.Set(ctx, ws, edit.Named(path), status)
	}
	if err != nil {
		return nil, err
	}
	v, err := backlog.Read(ctx, ws)
	if err != nil {
		return nil, err
	}
	i, err = v.Find(path)
	if err != nil {
		return nil, err
	}
	moved := &MovedCard{*edited, columnOf(v, i, v.State(i)), edited.Status != was || v.LeaseTag(i) != item.LeaseTag}
	if unverified != nil {
		moved.Warnings.Add(api.ReasonClaimsNotVerified, "another clone may hold it: "+api.AsError(unverified).Error())
	}
	if moved.Column != to {
		landed, _ := columnNamed(moved.Column) // columnOf returns only those there are
		moved.Warnings = slices.Insert(moved.Warnings, 0, api.Warning{Reason: api.ReasonOtherColumn, Message: "it shows under " + landed.title + ", because " + placement(v, i)})
	}
	return moved, nil
}

// reopens reports whether a move to column takes back work that awaits its merge.
func reopens(st selection.State, column columnSpec) bool {
	return st.Awaiting != nil && !column.status.Delivered()
}

// placement words what outweighs item i's status in choosing its column.
func placement(v *backlog.View, i int) string {
	switch st := v.State(i); columnOf(v, i, st) {
	case ColumnInProgress, ColumnReview:
		if st.Class == selection.Mine {
			return st.Why
		} else if st.Why != "" {
			return "of its lease or merge (" + st.Why + ")"
		}
	case ColumnBlocked:
		return backlog.Explain(v, i)
	default:
	}
	return "its folder, or its page on " + v.Target.Ref + ", says so"
}
