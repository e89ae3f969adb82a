package feedback

import (
	"cmp"
	"strings"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/progress"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// ReturnIn returns the work of a record of the ledger, and journals that.
func ReturnIn(ledger *gitstore.Ledger, record *selection.Record, back selection.Return) {
	record.SendBack(back)
	LogReturn(ledger, record, back)
}

// LogReturn journals a return.
func LogReturn(ledger *gitstore.Ledger, record *selection.Record, back selection.Return) {
	first, _, _ := strings.Cut(back.Text, "\n")
	if back.OnPull { // its first line only says who objects
		first = strings.Join(strings.Fields(WithoutAdvice(back.Feedback)), " ")
	}
	ledger.Log(state.Event{
		At: back.At, Event: "returned", Actor: back.By, Path: record.Path, ID: record.ID,
		Outcome: string(back.Reason), Reason: plain.Clip(first, 300), Branch: back.Holder.Branch, Worktree: back.Holder.Worktree,
	})
}

// CommitAskedAbout returns the commit that an answer sends back, or "" if the target has all of the asker's work.
func CommitAskedAbout(ws *workspace.Workspace, in *progress.Inspector, q *selection.Question) string {
	commit := in.Unlanded(q.Holder)
	if ws.InOtherClone(q.Holder) {
		return cmp.Or(commit, q.Commit)
	}
	return commit
}
