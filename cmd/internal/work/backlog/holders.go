package backlog

import (
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/config"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/progress"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// currentItem is the caller's one item or, of several, the one in this worktree.
func (v *View) currentItem() (int, error) {
	mine := v.Mine()
	here := slices.DeleteFunc(slices.Clone(mine), func(i int) bool { return v.Records[i].Lease.Worktree != v.WS.Repo.Root })
	switch {
	case len(mine) == 1:
		return mine[0], nil
	case len(here) == 1:
		return here[0], nil
	case len(mine) > 1 && len(here) == 0 && v.Doubt(v.Records[mine[0]]) != nil:
		return 0, v.Doubt(v.Records[mine[0]])
	case len(mine) > 1:
		return 0, api.Usage("you hold several items: "+plain.Some(v.IDs(mine), 5), "name the one that you mean")
	}
	if lost := LossesOf(v.Ledger, v.Caller); len(lost) > 0 {
		return 0, api.LostLease(lost[0])
	}
	return 0, api.Fail(api.NotFound, api.ReasonNoClaim, v.Caller+" holds no item", "name the item that you mean, or take one with %s", api.Run("next"))
}

// UnclassedAssignees returns the assignees of ready items that count as people
// only because nothing says that they are agents.
func UnclassedAssignees(v *View) []string {
	var names []string
	for i := range v.Listing.Pages {
		if v.Graph.Ready(i) && v.State(i).Class == selection.HumanHeld {
			names = append(names, slices.DeleteFunc(slices.Clone(v.State(i).Owners), selection.IsPerson)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AssigneeAdvice says how to give the items of such assignees to an agent.
func AssigneeAdvice(names []string) api.Hint {
	return api.Advise("items assigned to %s are kept for them: if one is an agent, list it under `agents` in "+config.Path+", and run it with %s %s",
		api.Text(plain.Some(names, 3)), api.Flag("actor"), api.Text(plain.Arg("agent:"+strings.TrimPrefix(names[0], "@"))))
}

// LossesOf returns the losses that are news to actor. One that it has been told
// of stays news until it takes another lease, which shows that it has moved on.
func LossesOf(ledger *gitstore.Ledger, actor string) []api.Lost {
	var lastClaim time.Time
	for _, record := range ledger.Records() {
		if record.HeldBy(actor) && record.Lease.ClaimedAt.After(lastClaim) {
			lastClaim = record.Lease.ClaimedAt
		}
	}
	lost := []api.Lost{}
	for _, record := range ledger.Records() {
		loss := record.Lost.Of(actor)
		if loss == nil || record.HeldBy(actor) {
			continue
		}
		if !loss.Told || loss.At.After(lastClaim) {
			lost = append(lost, api.Lost{Path: record.Path, ID: record.ID, By: loss.By, At: loss.At, Reason: loss.Reason})
		}
	}
	return lost
}

// Unmerged returns the items that await a merge, whoever finished them.
func (v *View) Unmerged() []int {
	return slices.DeleteFunc(v.Recorded(), func(i int) bool { return v.State(i).Awaiting == nil })
}

// Mine returns the items that are the caller's work in progress.
func (v *View) Mine() []int {
	return slices.DeleteFunc(v.Recorded(), func(i int) bool {
		record := v.Records[i]
		mine := record.HeldBy(v.Caller) && v.State(i).Class == selection.Mine
		return !mine || v.Graph.Finished(i) && !record.Lease.Live(v.Now)
	})
}

// Awaiting returns the caller's items that are in review or await their merge.
func (v *View) Awaiting() []int {
	var items []int
	unrecorded := map[string]int{}
	for i := range v.Listing.Pages {
		record := v.Records[i]
		reviewed := v.Status(i).InReview()
		var merge *selection.Merge
		if record != nil {
			merge = v.State(i).Awaiting
		}
		lastHad := record != nil && record.Principal() == v.Caller
		switch {
		case merge != nil && merge.Actor == v.Caller,
			reviewed && (lastHad || v.WS.Policy.Among(v.Caller, v.Page(i).Item.Assignees)):
			items = append(items, i)
		case reviewed && (record == nil || record.Principal() == ""):
			unrecorded[v.Page(i).Path] = i
		}
	}
	items = append(items, lastHeld(v, unrecorded)...)
	slices.Sort(items)
	return items
}

// lastHeld returns those of items, by path, that the caller held last. A record
// goes once the target shows the review, so only the journal still knows. This
// is a reminder that no rule reads, so recent events are enough.
func lastHeld(v *View, items map[string]int) (held []int) {
	if len(items) == 0 {
		return nil
	}
	budget := 1000
	_ = v.WS.Repo.State().Journal().Read(func(event state.Event) bool {
		if i, ok := items[event.Path]; ok && slices.Contains([]string{"claimed", "superseded", "released", "merged"}, event.Event) {
			delete(items, event.Path)
			if event.Actor == v.Caller {
				held = append(held, i)
			}
		}
		budget--
		return len(items) > 0 && budget > 0
	})
	return held
}

// Reclaimable returns the items that have work which nobody is continuing.
func (v *View) Reclaimable() []int {
	return slices.DeleteFunc(v.Recorded(), func(i int) bool { return v.State(i).Class != selection.Reclaimable })
}

// TakenElsewhere says where the lease on item i was taken, if that was in another clone.
func TakenElsewhere(v *View, i int) string {
	if lease := v.Records[i].Lease; v.WS.InOtherClone(lease.Holder) {
		return " was taken in " + lease.Worktree + " on " + lease.Host
	}
	return ""
}

// ResumePlace returns where the work that a choice continues is, or nil if it
// has no branch or worktree of its own to go back to.
func ResumePlace(v *View, chosen *Choice) *progress.Place {
	old := chosen.State.Started
	if old == nil {
		return nil
	}
	at := v.Inspector.Locate(old.Holder)
	ownBranch := at.Commit != "" && at.Branch != v.Target.Branch
	if ownBranch || at.Worktree.Path != "" && !at.Worktree.Main {
		return &at
	}
	return nil
}

// FindOrCurrent is Find, or with no name the caller's item.
func (v *View) FindOrCurrent(name string) (int, error) {
	if name == "" {
		return v.currentItem()
	}
	return v.Find(name)
}

// ClaimedTwice words each live lease on an item that somebody else has claimed
// with the board's own tool, which cannot see leases.
func (v *View) ClaimedTwice() []api.Warning {
	var found []api.Warning
	for _, i := range v.Recorded() {
		item := &v.Page(i).Item
		lease := v.Records[i].Lease
		if lease.Live(v.Now) && v.Now.Before(item.ClaimedUntil) && !v.WS.Policy.Same(lease.Actor, item.ClaimedBy) {
			found = append(found, api.Warning{
				Reason:  api.ReasonClaimedTwice,
				Message: v.ID(i) + " is held by " + lease.Actor + ", and claimed on the board by " + item.ClaimedBy + ", so both may be at work on it",
			})
		}
	}
	return found
}
