package kanban

import (
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/selection"
)

// A TroubleKind is a way of being stuck.
type TroubleKind string

// The kinds of trouble.
const (
	Unreadable    TroubleKind = "unreadable"
	Lapsed        TroubleKind = "lapsed"
	AwaitingMerge TroubleKind = "awaiting_merge"
	Stale         TroubleKind = "stale"
	Invalid       TroubleKind = "invalid"
)

// A Trouble is what keeps an item stuck until somebody acts.
type Trouble struct {
	Kind TroubleKind `json:"kind"`
	// Label is the trouble in two or three words, and Message in full.
	Label   string   `json:"label"`
	Message string   `json:"message"`
	Hint    api.Hint `json:"hint"`
}

// A kindName is what to call one card with a kind of trouble, and several.
type kindName struct {
	kind      TroubleKind
	one, many string
}

// troubleKinds are the kinds in the order to deal with them, each with its noun.
var troubleKinds = []kindName{
	{Unreadable, "unreadable page", "unreadable pages"},
	{Lapsed, "lapsed lease", "lapsed leases"},
	{AwaitingMerge, "awaiting merge", "awaiting merge"},
	{Stale, "stale plan", "stale plans"},
	{Invalid, "page to correct", "pages to correct"},
}

// troubleOf words what item i is stuck on, or is nil.
func (l *layout) troubleOf(i int, st selection.State) *Trouble {
	v := l.view
	finishedHere := st.Awaiting != nil && st.Awaiting.Worktree == v.WS.Repo.Root && st.Awaiting.Branch == v.Target.Branch
	switch {
	case v.Graph.Obstacles(i).Has(selection.Unreadable):
		return &Trouble{Unreadable, "unreadable", backlog.ExplainOne(v, i, selection.Unreadable), api.Advise("correct the page by hand")}
	case l.supervision[i] == runKilled:
		return l.runEndedTrouble(i, selection.RunKilled)
	case finishedHere && l.isUncommitted(i):
		return nil // it only needs a commit
	case st.Awaiting != nil && !st.Leased(), st.Phase == selection.PhaseStranded:
		return mergeTrouble(v, i, st)
	case v.Graph.Finished(i):
		return nil
	}
	// A draft's links may well be unfinished.
	if fault := v.Graph.Fault(i); fault != "" && v.Status(i) != selection.Backlog {
		label := strings.ReplaceAll(string(fault), "_", " ")
		return &Trouble{Invalid, label, backlog.ExplainOne(v, i, fault), api.Advise("it cannot become ready until a page is corrected")}
	}
	leftBehind := st.Class == selection.Reclaimable || st.Lapsed != nil
	if leftBehind && st.Reason != selection.AwaitsBlocker {
		return l.lapseTrouble(i, st)
	}
	if v.Graph.Ready(i) && !st.Leased() {
		if plan := v.Judge(i); plan.Classification == selection.Stale {
			return &Trouble{Stale, "stale plan", plan.Why, backlog.PlanSkip(v, i, plan).Hint}
		}
	}
	return nil
}

func (l *layout) lapseTrouble(i int, st selection.State) *Trouble {
	v := l.view
	if record := v.Records[i]; record != nil && record.Lease.EndedWithRun() {
		return l.runEndedTrouble(i, record.Lease.RunEnded)
	}
	message, command := backlog.Takeover(v, i)
	trouble := &Trouble{Kind: Lapsed, Label: "lease lapsed", Message: message}
	if st.Reason == selection.GivenUp {
		trouble.Label = "given up"
	}
	switch {
	case st.Class != selection.Reclaimable:
		trouble.Hint = api.Advise("its holder can renew it, and anyone can claim it")
	case st.LeftBy() != nil:
		trouble.Hint = api.Advise("to let the next agent continue it, run %s", command)
	default:
		trouble.Hint = backlog.ClassSkip(v, i, st, st.Class).Hint
	}
	return trouble
}

func mergeTrouble(v *backlog.View, i int, st selection.State) *Trouble {
	id := v.ID(i)
	if st.Phase == selection.PhaseStranded {
		message, hint := backlog.ExplainStranded(v, id, st)
		return &Trouble{AwaitingMerge, "closed without its work", message, hint}
	}
	merge := st.Awaiting
	trouble := &Trouble{Kind: AwaitingMerge, Label: "awaiting merge", Message: "finished by " + merge.Actor}
	if st.Overdue {
		trouble.Label = "merge overdue"
	}
	if merge.Branch != "" {
		trouble.Message += " on " + merge.Branch
	}
	if age := v.Now.Sub(merge.At); age.Minutes() >= 1 {
		trouble.Message += ", " + api.Span(age) + " ago"
	}
	trouble.Hint = api.Advise("get the change into %s, or if it was rejected run %s", api.Text(v.Target.Ref), api.Run("reopen", id))
	if !awaitsLanding(v, i) {
		return trouble
	}
	trouble.Hint = api.Advise("land it with %s, or return it with %s", backlog.LandCommand(v.Ctx, v.WS, id), api.Run("reject", id).Set("feedback", "TEXT"))
	return trouble
}
