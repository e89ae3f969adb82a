package pick

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/inspect"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

// A claim is one try at leasing a group of items, all or none. It is stored, then
// confirmed and announced, and undone if any later step fails.
type claim struct {
	view  *backlog.View
	req   *api.NextRequest
	term  time.Duration
	group []*backlog.Choice
	// gaps has an entry, which may be nil, for each of the group.
	gaps  []*api.Gap
	place *worktree.Plan
	wip   wipLimit
	race  *race

	// stack is what the branch is built on, and toMerge the commit that brings it up to date if it is resumed.
	stack   selection.Stack
	toMerge string
	// sharedAt is the tip of the resumed branch, if other returned items are on it too.
	sharedAt string
	// briefs has, by its index, digests of what each item of a central board asks for.
	briefs map[int]digests
	// before are the group's records as they were until the claim was stored.
	before []selection.Record
}

// errOverlap means that another pass has just claimed work that overlaps the choice.
var errOverlap = errors.New("overlapping work was claimed meanwhile")

// overlapTurn is a path that no lease is on. With a claims remote, changes take turns
// only on the paths that they name, so passes that must see each other all name it.
const overlapTurn = ".kiwi/overlap"

// conflict is the Skip for an item that another process changed during the pass.
func conflict(id, message string) *api.Skip {
	return &api.Skip{ID: id, Reason: api.ReasonConflict, Message: message}
}

// firstID names the group.
func (c *claim) firstID() string { return c.view.ID(c.group[0].Index) }

func (c *claim) items() []int { return indexesOf(c.group) }

func indexesOf(group []*backlog.Choice) (items []int) {
	for _, chosen := range group {
		items = append(items, chosen.Index)
	}
	return items
}

// query asks for the group's records.
func (c *claim) query() gitstore.Query {
	var query gitstore.Query
	for _, chosen := range c.group {
		key := c.view.Key(chosen.Index)
		query.Add(key.Path, key.Item)
	}
	return query
}

// resumesWorktree reports whether the work goes on in a linked worktree that another holder began it for.
func (c *claim) resumesWorktree() bool { return c.place.Former != nil && c.place.Holder.Linked }

// queryWithRivals also asks for the records that could stand in the claim's way: the
// caller's own, and everybody's if another could take the same worktree or the same files.
func (c *claim) queryWithRivals() gitstore.Query {
	hasFiles := func(i int) bool { return len(backlog.FilesOf(c.view, i)) > 0 }
	query := c.query()
	query.Actor = c.view.Caller
	query.All = c.resumesWorktree() || slices.ContainsFunc(c.items(), hasFiles)
	if query.All && c.view.WS.Remote != nil {
		query.Add(overlapTurn, "")
	}
	return query
}

// store claims the group, if each record is still the one that was judged. Otherwise it
// returns a Skip.
func (c *claim) store() (*api.Skip, error) {
	v := c.view
	err := c.separateSiblings()
	if errors.Is(err, lease.ErrChanged) {
		return conflict(c.firstID(), "another item on its branch changed while it was being claimed"), nil
	}
	if err != nil {
		return nil, err
	}
	if claiming := c.req.Job.Claiming; claiming != nil {
		if err := claiming(c.place.Holder, c.query().Items, v.WS.Now()); err != nil {
			return nil, err
		}
	}
	if skip := c.skipWithheld(); skip != nil {
		return skip, nil
	}
	c.readBriefs()
	query := c.queryWithRivals()
	groupName := ""
	if len(c.group) > 1 {
		groupName = rand.Text()[:12]
	}
	var skip *api.Skip
	var tries []time.Time // the remote tries again after a push that lost
	err = v.WS.Leases.Update(v.Ctx, query, func(ledger *gitstore.Ledger) error {
		tries = append(tries, time.Now())
		var err error
		skip, err = c.apply(ledger, query.All, groupName)
		if skip != nil {
			return lease.ErrChanged
		}
		return err
	})
	if errors.Is(err, lease.ErrChanged) {
		err = nil
		if len(tries) > 1 && len(c.req.Items) == 0 {
			err = c.race.giveWay(v.Ctx, v.WS, time.Since(tries[len(tries)-2]))
		}
	}
	if err != nil {
		return nil, err
	}
	return skip, nil
}

// digests are an item's [inspect.Brief] and [inspect.Terms].
type digests struct{ brief, terms string }

// readBriefs notes what the items ask for where git keeps no history of them, so that the gate
// can tell if that changes during the work.
func (c *claim) readBriefs() {
	v := c.view
	c.briefs = map[int]digests{}
	if !v.Listing.Ignored {
		return
	}
	for _, chosen := range c.group {
		if task, _ := backlog.TaskOf(v, backlog.RecordOf(v, chosen.Index)); task != nil { // the handoff shows a page that cannot be read
			c.briefs[chosen.Index] = digests{brief: inspect.Brief(task), terms: inspect.Terms(task)}
		}
	}
}

// apply is the part of store that runs under the lock, perhaps more than once.
// hasAll says that the ledger has everybody's records.
func (c *claim) apply(ledger *gitstore.Ledger, hasAll bool, groupName string) (*api.Skip, error) {
	v := c.view
	c.before = nil
	if err := c.wip.recheck(ledger, c.items()); err != nil {
		return nil, err
	}
	if tenant := c.newTenant(ledger); c.resumesWorktree() && tenant != "" {
		return conflict(c.firstID(), tenant+" got to its branch first"), nil
	}
	if hasAll && backlog.NoteClaims(v, ledger, c.items()) {
		return nil, errOverlap
	}
	now := v.WS.Now()
	for at, chosen := range c.group {
		key := v.Key(chosen.Index)
		record := ledger.Open(key)
		seen := v.Records[chosen.Index]
		asJudged := seen != nil && seen.Revision == record.Revision
		if !record.Empty() && !asJudged {
			if actor := record.Principal(); actor != "" {
				return conflict(key.ID, actor+" got to it first"), nil
			}
			return conflict(key.ID, "its lease changed while it was being claimed"), nil
		}
		c.before = append(c.before, record.Clone())
		c.grant(record, chosen, groupName, now)
		ledger.Log(c.event(record, chosen, c.gaps[at], now))
		chosen.Claim = api.ClaimOf(record)
	}
	return nil, nil
}

// grant gives one item's record to the caller. A lease that is the caller's already is extended.
func (c *claim) grant(record *selection.Record, chosen *backlog.Choice, groupName string, now time.Time) {
	v := c.view
	if c.sharedAt != "" {
		record.ResumeAt(c.sharedAt)
	}
	extended := false
	if chosen.State.Class == selection.Mine {
		extended = record.Touch(c.place.Holder, now)
	}
	if extended && c.req.Lease != "" {
		record.Renew(c.place.Holder.Actor, now, c.term)
	}
	if !extended {
		key := v.Key(chosen.Index)
		record.Supersede(c.place.Holder, now, c.term, lossReason(chosen))
		record.Describe(selection.Grant{Path: key.Path, ID: key.ID, Item: key.Item, Group: groupName, Advisory: v.WS.Advisory()})
	}
	given := c.briefs[chosen.Index]
	record.Submission.Given(given.brief, given.terms)
	record.StandOn(c.stack)
	if chosen.Replan {
		record.RequireReplan(v.Page(chosen.Index).Item.BaseSHA)
	}
}

// lossReason is what the former holder of an item is told.
func lossReason(chosen *backlog.Choice) string {
	if chosen.Takeover != nil {
		return chosen.Takeover.Reason
	}
	return "the lease had lapsed"
}

// event is the journal's line for the claim on one item.
func (c *claim) event(record *selection.Record, chosen *backlog.Choice, gap *api.Gap, now time.Time) state.Event {
	event := lease.Event("claimed", record, c.view.Caller, now)
	event.Takeover = chosen.Takeover
	event.Gap = gap
	switch {
	case chosen.Takeover != nil:
		event.Event = "superseded"
		event.Reason = chosen.Takeover.Reason
	case c.req.BypassBoard != "":
		event.Reason = "board_provider_bypassed: " + c.req.BypassBoard
	default:
		event.Reason = c.req.Rationale
	}
	return event
}

// newTenant returns an actor that has started to work in the planned place since the view
// was read, as on another item that was left on that branch, or "".
func (c *claim) newTenant(ledger *gitstore.Ledger) string {
	v := c.view
	h := c.place.Holder
	for _, record := range ledger.Records() {
		if !record.Excludes(v.Caller, v.Now) || v.WS.InOtherClone(record.Lease.Holder) {
			continue
		}
		current := record.Lease
		seen := v.Ledger.Find(gitstore.Key{Path: record.Path})
		there := current.Worktree == h.Worktree || current.Branch != "" && current.Branch == h.Branch
		known := seen != nil && seen.Lease.Live(v.Now) && seen.Lease.Actor == current.Actor
		if there && !known {
			return current.Actor
		}
	}
	return ""
}

// undo puts the records back as they were before the claim was stored.
func (c *claim) undo(reason string) error {
	v := c.view
	return v.WS.Leases.Update(context.WithoutCancel(v.Ctx), c.query(), func(ledger *gitstore.Ledger) error {
		for at, chosen := range c.group {
			if record := ledger.Open(v.Key(chosen.Index)); record.HeldBy(v.Caller) {
				record.Restore(c.before[at])
				ledger.Log(state.Event{At: v.WS.Now(), Event: "released", Actor: v.Caller, Path: record.Path, ID: record.ID, Reason: reason})
			}
		}
		return nil
	})
}
