package kanban

import (
	"context"
	"strconv"
	"strings"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/selection"
)

// actionsOn lists first what the item most needs.
func (l *layout) actionsOn(i int, st selection.State, trouble *Trouble) []selection.Action {
	v := l.view
	doubt := v.Page(i).Unvouched
	shownStale := trouble != nil && trouble.Kind == Stale
	return st.Actions(selection.ActionFacts{
		OwnBranch:  st.Unlanded != nil && v.Inspector.OwnBranch(st.Unlanded.Holder),
		PlanUnfit:  shownStale || st.Class == selection.Mine && isStale(v, i),
		Supervised: l.supervision[i] == supervised,
		RunKilled:  l.supervision[i] == runKilled,
		Unchecked:  doubt != nil && doubt.Unchecked,
	})
}

func isStale(v *backlog.View, i int) bool {
	return v.Page(i).Problem == nil && !v.Graph.Finished(i) && v.Judge(i).Classification == selection.Stale
}

// caution words the problems of item i that a claim neither mends nor shows.
func caution(v *backlog.View, i int, st selection.State, trouble *Trouble) string {
	var problems []string
	record := v.Records[i]
	troubled := trouble != nil && trouble.Kind != Stale && !st.Leased()
	switch {
	case v.Graph.Finished(i):
		return ""
	case troubled && (trouble.Kind != Lapsed || st.Class == selection.Reclaimable):
		return trouble.Message
	case record != nil && (len(record.Left) > 0 || record.Merge != nil):
		if work := v.LeftWork(i); work != nil {
			problems = append(problems, work.Actor+" left "+work.What)
		}
	}
	for _, why := range v.Graph.WhyNot(i) {
		if why != selection.WrongStatus || v.Status(i) == selection.Blocked {
			problems = append(problems, backlog.ExplainOne(v, i, why))
		}
	}
	// The plan of an agent at work goes stale by its siblings' merges, which is nobody's problem.
	if (!st.Leased() || selection.IsPerson(v.Records[i].Lease.Actor)) && isStale(v, i) {
		problems = append(problems, "its plan is stale: "+v.Judge(i).Why)
	}
	return strings.Join(problems, "; ")
}

// ClaimCard is [lease.Claim], except that with no duration a renewal is as long as
// the lease that it renews.
func ClaimCard(ctx context.Context, ws *workspace.Workspace, name, duration string) (*lease.Claimed, error) {
	v, i, err := backlog.ReadItem(ctx, ws, name)
	if err != nil {
		return nil, err
	}
	if record := v.Records[i]; duration == "" && record != nil && record.HeldBy(v.Caller) {
		duration = strconv.FormatInt(record.Lease.Seconds, 10) + "s"
	}
	return lease.Claim(ctx, ws, v.Page(i).Path, duration)
}
