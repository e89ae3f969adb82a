package kanban

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/land"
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

// troubleOf returns what item i is stuck on, or nil. uncommitted is set if its page
// was changed here.
func troubleOf(v *backlog.View, i int, uncommitted bool) *Trouble {
	st := v.Holding(i)
	id := v.ID(i)
	why := v.Graph.WhyNot(i)
	claim := api.ClaimOf(v.Records[i])
	live := claim != nil && claim.ExpiresAt.After(v.Now)
	switch {
	case slices.Contains(why, selection.Unreadable):
		return &Trouble{Unreadable, "unreadable", backlog.ExplainOne(v, i, selection.Unreadable), api.Advise("correct the page by hand")}
	case st.Awaiting != nil && uncommitted && st.Awaiting.Worktree == v.WS.Repo.Root && st.Awaiting.Branch == v.Target.Branch:
		return nil // it only needs a commit
	case st.Awaiting != nil && !live:
		return mergeTrouble(v, i, st)
	case v.Graph.Finished(i):
		return nil
	case st.Class == selection.Reclaimable:
		label := "lease lapsed"
		if st.Started != nil && st.Started.GivenUp {
			label = "given up"
		}
		hint := backlog.ClassSkip(v, i, st, st.Class).Hint
		if v.Abandoned(i) != nil {
			hint = api.Advise("to let the next agent continue it, run %s", api.Run("reject", id).Set("feedback", "Finish it"))
		}
		return &Trouble{Lapsed, label, st.Why, hint}
	case claim != nil && !live:
		hint := api.Advise("its holder can renew it, and anyone can claim it")
		return &Trouble{Lapsed, "lease lapsed", "the lease of " + claim.ClaimedBy + " ran out " + api.Span(v.Now.Sub(claim.ExpiresAt)) + " ago", hint}
	case v.Status(i) == selection.Backlog:
		return nil // a draft's links may well be unfinished
	}
	for _, fault := range []selection.WhyNot{selection.UnknownStatus, selection.UnknownBlocker, selection.Cycle, selection.DuplicateID} {
		if slices.Contains(why, fault) {
			return &Trouble{Invalid, strings.ReplaceAll(string(fault), "_", " "), backlog.ExplainOne(v, i, fault), api.Advise("it cannot become ready until a page is corrected")}
		}
	}
	if v.Graph.Ready(i) && !live {
		if j := v.Judge(i); j.Classification == selection.Stale {
			return &Trouble{Stale, "stale plan", j.Why, backlog.PlanSkip(v, i, j).Hint}
		}
	}
	return nil
}

func mergeTrouble(v *backlog.View, i int, st selection.Standing) *Trouble {
	id := v.ID(i)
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
	if !v.Inspector.OwnBranch(merge.Holder) || v.Inspector.Landed(v.Records[i], *merge) {
		return trouble
	}
	trouble.Hint = api.Advise("land it with %s, or return it with %s", land.Command(v.Ctx, v.WS, id), api.Run("reject", id).Set("feedback", "TEXT"))
	return trouble
}
