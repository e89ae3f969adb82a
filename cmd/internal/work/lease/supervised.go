package lease

import (
	"context"
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// Supervision returns the attempt of a live run in this clone that the caller belongs to, or nil.
func Supervision(ctx context.Context, ws *workspace.Workspace) *slots.Attempt {
	who, _ := ws.Identity(ctx) // a caller with no name may still be an agent's process
	return workspace.SupervisingAttempt(ws.Repo, who.Actor)
}

// RefuseSupervised fails for an agent that a run supervises. what is the act, as in "answer a question".
func RefuseSupervised(ctx context.Context, ws *workspace.Workspace, what string) error {
	attempt := Supervision(ctx, ws)
	if attempt == nil {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonSupervised, "a run supervises "+attempt.Actor+", and only a person may "+what,
		"finish your item with %s, or put it aside with %s; a person runs this outside the agent's worktree",
		api.Run("done"), api.Run("ask", "QUESTION"))
}

// RefuseOthersWork keeps an agent that a run supervises from finishing or reopening item i while another
// branch has its work. The name is no proof, since a job has one for item after item.
func RefuseOthersWork(v *backlog.View, i int) error {
	branch := v.WorkOnOtherBranch(i)
	if branch == "" {
		return nil
	}
	attempt := Supervision(v.Ctx, v.WS)
	if attempt == nil || slices.Contains(attempt.Items, v.Key(i).Item) {
		return nil
	}
	return api.Fail(api.Refused, api.ReasonSupervised, v.ID(i)+" is not your item, and its work is on "+branch,
		"leave it as it is; if something is wrong with it, say so in your summary, or with %s", api.Run("ask", "QUESTION"))
}

// GuardsBoard reports whether the caller's changes to the board have to be judged as they are
// made: it is an agent that a run supervises, and the board is central, so no branch will show them.
func GuardsBoard(v *backlog.View) bool {
	return v.Listing.Ignored && !selection.IsPerson(v.Caller) && Supervision(v.Ctx, v.WS) != nil
}

// RefuseOnBoard is the refusal of such a change. harm says what it does, as in "closes two".
func RefuseOnBoard(v *backlog.View, harm string) error {
	return api.Fail(api.Refused, api.ReasonSupervised, "a run supervises "+v.Caller+", and that "+harm,
		"on this board you may finish your own item, and add to pages; if a page is wrong, say so in your summary, or with %s", api.Run("ask", "QUESTION"))
}

// OwnRecords returns those of the items that the caller has taken, and whose work has not landed.
func OwnRecords(v *backlog.View) (own []*selection.Record) {
	for _, record := range v.Ledger.Records() {
		aside := record.WorkPutAside()
		isCallers := record.Principal() == v.Caller || aside != nil && aside.Actor == v.Caller
		if record.Item != "" && isCallers && v.StateOf(record).Phase != selection.PhaseClosed {
			own = append(own, record)
		}
	}
	return own
}
