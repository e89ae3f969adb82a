package pick

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/markdown"
	"pullwork/selection"
)

// take claims a group, all or none, and confirms it. It returns a Skip if
// another process got in first, and neither if the group is now the caller's.
func (p *pass) take(group []*backlog.Choice) (*api.Skip, error) {
	spot, err := p.chooseWorkplace(group)
	if errors.Is(err, errFinished) {
		skip := &api.Skip{ID: p.view.ID(group[0].Index), Reason: api.Reason(selection.Held), Message: err.Error()}
		p.conflicts = append(p.conflicts, skip.ID+": "+skip.Message)
		return skip, nil
	} else if err != nil {
		return nil, err
	}
	gaps := make([]*api.Gap, len(group))
	for at, chosen := range group {
		gaps[at] = p.gapRecord(chosen)
	}
	if !p.req.DryRun {
		if skip, err := p.acquire(group, gaps, &spot); skip != nil || err != nil {
			if skip != nil {
				p.conflicts = append(p.conflicts, skip.ID+": "+skip.Message)
			}
			return skip, err
		}
	}
	p.taken = group
	for at, chosen := range group {
		item := p.view.Item(chosen.Index)
		// A loop keeps these names for its report, and each is a slice of the whole page index.
		item.ID = strings.Clone(item.ID)
		item.Path = strings.Clone(item.Path)
		item.Freshness = new(chosen.Plan.Brief())
		if chosen.Claim != nil {
			chosen.Claim.ID = strings.Clone(chosen.Claim.ID)
			chosen.Claim.Path = strings.Clone(chosen.Claim.Path)
			item.Class = selection.Mine
			item.ClassReason = ""
			item.Claim = chosen.Claim
			item.AwaitingMerge = nil
			item.Previous = api.PreviousOf(chosen.State.Started)
			p.result.Reclaimable = slices.DeleteFunc(p.result.Reclaimable, func(other api.Item) bool { return other.Path == item.Path })
		}
		text := p.view.Content(chosen.Index)
		p.result.Items = append(p.result.Items, api.Selected{
			Body: markdown.Body(text), Criteria: backlog.CriteriaOf(text),
			Item: item, Rationale: p.view.Graph.Rationale(chosen.Candidate), AcceptedGap: gaps[at], Override: chosen.Takeover,
		})
		p.result.Warnings = append(p.result.Warnings, chosen.Warnings...)
	}
	if !p.req.DryRun {
		p.result.NewWorktree = spot.create && !spot.spare
		p.result.Spare = spot.spare
		p.result.NeedsSetUp = spot.needsSetUp(p.ws)
		p.mergeTarget(spot)
	}
	p.decideIsolation(spot)
	return nil, nil
}

func (p *pass) gapRecord(chosen *backlog.Choice) *api.Gap {
	if chosen.Gap == "" {
		return nil
	}
	gap := &api.Gap{Classification: string(chosen.Plan.Classification), Reason: chosen.Gap, TargetRef: p.view.Target.Ref, TargetSHA: p.view.Target.SHA}
	copies := p.ws.Board.Copies(p.view.Ctx)
	if copies == nil {
		return gap
	}
	if page := p.view.Page(chosen.Index); page.OnTarget {
		gap.PageCommit, _ = copies.LastCommit(p.view.Ctx, p.view.Target.SHA, page.Path) // empty stands for unknown
	} else if _, head, err := p.ws.Repo.Head(p.view.Ctx); err == nil && head != "" && head != p.view.Target.SHA {
		gap.PageCommit, _ = copies.LastCommit(p.view.Ctx, head, page.Path)
	}
	return gap
}

// acquire leaves the caller holding the whole group in its workplace, or none of it.
func (p *pass) acquire(group []*backlog.Choice, gaps []*api.Gap, spot *workplace) (*api.Skip, error) {
	if err := p.separateSiblings(group, spot); errors.Is(err, lease.ErrChanged) {
		return &api.Skip{ID: p.view.ID(group[0].Index), Reason: api.ReasonConflict, Message: "another item on its branch changed during this pass"}, nil
	} else if err != nil {
		return nil, err
	}
	if claiming := p.req.Job.Claiming; claiming != nil {
		if err := claiming(spot.holder, p.groupQuery(group).Items, p.ws.Now()); err != nil {
			return nil, err
		}
	}
	before, skip, err := p.claimGroup(group, gaps, spot)
	if skip != nil || err != nil {
		return skip, err
	}
	p.makeWay()
	skip, err = p.confirm(group)
	if skip == nil && err == nil {
		skip, err = p.announce(group)
	}
	if skip == nil && err == nil {
		err = p.prepare(spot, p.view.ID(group[0].Index))
		if err == nil {
			err = p.setUp(*spot, group)
		}
		if err == nil {
			return nil, nil
		}
	}
	reason := "it could not be confirmed"
	if err != nil {
		reason = err.Error()
	}
	undoErr := p.undo(group, before, reason)
	if failure, ok := errors.AsType[*api.Error](err); ok && failure.Reason == api.ReasonSetupFailed {
		_, _ = worktree.PruneBranches(p.view.Ctx, p.ws, spot.holder.Branch) // what is kept, prune finds again
	}
	if undoErr != nil {
		failure := *api.AsError(undoErr)
		failure.Hint = api.Advise("the claim could not be confirmed or taken back; %s ends it, or it lapses", api.Run("release", p.view.ID(group[0].Index)))
		return nil, &failure
	}
	return skip, err
}

func (p *pass) groupQuery(group []*backlog.Choice) gitstore.Query {
	var query gitstore.Query
	for _, chosen := range group {
		key := p.view.Key(chosen.Index)
		query.Add(key.Path, key.Item)
	}
	return query
}

// errOverlap means that another pass has just claimed work that overlaps the choice.
var errOverlap = errors.New("overlapping work was claimed meanwhile")

// overlapTurn is a path that no lease is on. With a claims remote, changes take turns
// only on the paths that they name, so passes that must see each other all name it.
const overlapTurn = ".kiwi/overlap"

// claimGroup claims every item whose record is still the one that was judged,
// and returns the records as they were.
func (p *pass) claimGroup(group []*backlog.Choice, gaps []*api.Gap, spot *workplace) (before []selection.Record, skip *api.Skip, err error) {
	h := spot.holder
	query := p.groupQuery(group)
	resumes := spot.former != nil && h.Linked
	query.Actor = p.view.Caller
	query.All = resumes
	var items []int
	for _, chosen := range group {
		items = append(items, chosen.Index)
		query.All = query.All || len(backlog.FilesOf(p.view, chosen.Index)) > 0
	}
	if query.All && p.ws.Remote != nil {
		query.Add(overlapTurn, "")
	}
	unit := ""
	if len(group) > 1 {
		unit = rand.Text()[:12]
	}
	var tries []time.Time // the remote tries again after a push that lost
	err = p.ws.Leases.Update(p.view.Ctx, query, func(ledger *gitstore.Ledger) error {
		before = nil
		skip = nil
		tries = append(tries, time.Now())
		if err := p.recheckWIP(ledger, group); err != nil {
			return err
		}
		if tenant := p.newTenant(ledger, h); resumes && tenant != "" {
			skip = &api.Skip{ID: p.view.ID(group[0].Index), Reason: api.ReasonConflict, Message: tenant + " got to its branch first"}
			return lease.ErrChanged
		}
		if query.All && backlog.NoteClaims(p.view, ledger, items) {
			return errOverlap
		}
		now := p.ws.Now()
		for at, chosen := range group {
			key := p.view.Key(chosen.Index)
			record := ledger.Open(key)
			if seen := p.view.Records[chosen.Index]; !record.Empty() && (seen == nil || seen.Revision != record.Revision) {
				skip = &api.Skip{ID: key.ID, Reason: api.ReasonConflict, Message: "its lease changed during this pass"}
				if actor := record.Principal(); actor != "" {
					skip.Message = actor + " got to it first"
				}
				return lease.ErrChanged
			}
			before = append(before, record.Clone())
			event := state.Event{Takeover: chosen.Takeover, Gap: gaps[at], Event: "claimed", Reason: p.req.Rationale}
			if chosen.Takeover != nil {
				event.Event = "superseded"
				event.Reason = chosen.Takeover.Reason
			} else if p.req.BypassBoard != "" {
				event.Reason = "board_provider_bypassed: " + p.req.BypassBoard
			}
			if spot.sharedAt != "" {
				record.ResumeAt(spot.sharedAt)
			}
			if chosen.State.Class != selection.Mine || !record.Touch(h, now) {
				record.Supersede(h, now, p.term, lossReason(chosen))
				record.Describe(selection.Grant{Path: key.Path, ID: key.ID, Item: key.Item, Group: unit, Advisory: p.ws.Advisory()})
			}
			if chosen.Replan {
				record.RequireReplan(p.view.Page(chosen.Index).Item.BaseSHA)
			}
			logged := lease.Event(event.Event, record, p.view.Caller, now)
			logged.Reason = event.Reason
			logged.Takeover = event.Takeover
			logged.Gap = event.Gap
			ledger.Log(logged)
			chosen.Claim = api.ClaimOf(record)
		}
		return nil
	})
	if errors.Is(err, lease.ErrChanged) {
		err = nil
		if len(tries) > 1 && len(p.req.Items) == 0 {
			err = p.giveWay(time.Since(tries[len(tries)-2]))
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return before, skip, nil
}

func lossReason(c *backlog.Choice) string {
	if c.Takeover != nil {
		return c.Takeover.Reason
	}
	return "the lease had lapsed"
}

// recheckWIP counts what other processes of the same actor took after the view.
func (p *pass) recheckWIP(ledger *gitstore.Ledger, group []*backlog.Choice) error {
	var items []int
	for _, chosen := range group {
		items = append(items, chosen.Index)
	}
	held := p.wipUnits(items)
	for _, record := range ledger.Records() {
		if record.Item == "" || !record.HeldBy(p.view.Caller) || !record.Lease.Live(p.view.Now) {
			continue
		}
		if seen := p.view.Ledger.Find(gitstore.Key{Path: record.Path}); seen == nil || !seen.HeldBy(p.view.Caller) {
			held.add(record)
		}
	}
	return p.checkWIP(held)
}
