package pick

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/stack"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/markdown"
	"pullwork/selection"
)

// take claims a group, all or none, and confirms it. It returns a Skip if
// another process got in first, and neither if the group is now the caller's.
func (p *pass) take(group []*backlog.Choice) (*api.Skip, error) {
	floor, skip := stack.Floor(p.view, indexesOf(group))
	if skip != nil {
		return skip, nil
	}
	place, err := worktree.Choose(p.view, group, worktree.Request{
		Start:       floor.Commit,
		Holder:      p.holder,
		New:         p.req.Worktree,
		Slot:        p.req.Job.Slot,
		Sandboxed:   p.req.Job.Sandboxed,
		NoFetch:     p.req.Offline || p.req.DryRun,
		CheckPushed: p.noticeFinished,
	})
	if errors.Is(err, errFinished) {
		skip := &api.Skip{ID: p.view.ID(group[0].Index), Reason: api.Reason(selection.Held), Message: err.Error()}
		p.race.lose(skip)
		return skip, nil
	}
	if err != nil {
		return nil, err
	}
	c := &claim{view: p.view, req: p.req, term: p.term, group: group, place: place, wip: p.wip(), race: &p.race}
	if err := c.chooseFooting(floor); err != nil {
		return nil, err
	}
	for _, chosen := range group {
		c.gaps = append(c.gaps, acceptedGap(p.view, chosen))
	}
	if !p.req.DryRun {
		skip, err := p.acquire(c)
		if skip != nil {
			p.race.lose(skip)
		}
		if skip != nil || err != nil {
			return skip, err
		}
	}
	p.taken = group
	p.footing = c.stack.Last()
	p.result.BuiltOn = p.view.IDs(p.view.StackedOn(group[0].Index))
	for at, chosen := range group {
		p.addToResult(chosen, c.gaps[at])
	}
	if !p.req.DryRun {
		p.result.NewWorktree = place.Create && !place.Spare
		p.result.Spare = place.Spare
		p.result.NeedsSetUp = place.NeedsSetUp(p.view.Ctx, p.ws)
		p.catchUp = place.MergeTarget(p.view, group, c.toMerge, &p.result.Warnings)
		p.setUpAgain(group, place)
	}
	if !p.preview {
		p.result.Isolation = decideIsolation(p.view, group, place, &p.result.Warnings)
	}
	if place.Create || place.Former != nil {
		p.result.Worktree = place.Holder.Worktree
	}
	return nil, nil
}

func (p *pass) addToResult(chosen *backlog.Choice, gap *api.Gap) {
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
		Item:        item,
		Body:        markdown.Body(text),
		Criteria:    backlog.CriteriaOf(text),
		Verify:      p.view.Page(chosen.Index).Item.Verify,
		Rationale:   p.view.Graph.Rationale(chosen.Candidate),
		AcceptedGap: gap,
		Override:    chosen.Takeover,
		Model:       backlog.ModelOf(&p.view.Page(chosen.Index).Item),
		Back:        p.view.Records[chosen.Index].Returned(),
		FollowUp:    chosen.FilerPriority > 0,
		Scope:       scopeOf(&p.view.Page(chosen.Index).Item),
	})
	p.result.Warnings = append(p.result.Warnings, chosen.Warnings...)
}

// acceptedGap records why an item is taken though its plan is not fresh. It is nil for a fresh one.
func acceptedGap(v *backlog.View, chosen *backlog.Choice) *api.Gap {
	if chosen.Gap == "" {
		return nil
	}
	gap := &api.Gap{Classification: string(chosen.Plan.Classification), Reason: chosen.Gap, TargetRef: v.Target.Ref, TargetSHA: v.Target.SHA}
	copies := v.WS.Board.Copies(v.Ctx)
	if copies == nil {
		return gap
	}
	page := v.Page(chosen.Index)
	if page.OnTarget {
		gap.PageCommit, _ = copies.LastCommit(v.Ctx, v.Target.SHA, page.Path) // empty stands for unknown
		return gap
	}
	_, head, err := v.WS.Repo.Head(v.Ctx)
	if err == nil && head != "" && head != v.Target.SHA {
		gap.PageCommit, _ = copies.LastCommit(v.Ctx, head, page.Path)
	}
	return gap
}

// acquire leaves the caller holding the whole group in its worktree, or none of it.
func (p *pass) acquire(c *claim) (*api.Skip, error) {
	skip, err := c.store()
	if skip != nil || err != nil {
		return skip, err
	}
	p.race.leaveQueue()
	skip, err = p.complete(c)
	if skip == nil && err == nil {
		return nil, nil
	}
	reason := "it could not be confirmed"
	if err != nil {
		reason = err.Error()
	}
	undoErr := c.undo(reason)
	if failure, ok := errors.AsType[*api.Error](err); ok && failure.Reason == api.ReasonSetupFailed {
		_, _ = worktree.PruneBranches(p.view.Ctx, p.ws, c.place.Holder.Branch) // what is kept, prune finds again
	}
	if undoErr != nil {
		failure := *api.AsError(undoErr)
		failure.Hint = api.Advise("the claim could be neither confirmed nor cancelled; end it with %s, or let it expire", api.Run("release", c.firstID()))
		return nil, &failure
	}
	return skip, err
}

// complete does all that follows the storing of a claim. If it returns a Skip or an
// error, the claim has to be taken back.
func (p *pass) complete(c *claim) (*api.Skip, error) {
	skip, err := c.confirm(p.fetcher)
	if skip != nil || err != nil {
		return skip, err
	}
	skip, err = c.announce()
	if skip != nil || err != nil {
		return skip, err
	}
	if skip := c.skipWithheld(); skip != nil {
		return skip, nil
	}
	if err := c.place.Make(p.view, c.firstID(), &p.result.Warnings); err != nil {
		return nil, err
	}
	if p.req.Job.Supervised || !c.place.NeedsSetUp(p.view.Ctx, p.ws) {
		return nil, nil
	}
	return nil, setUp(p.view, c.group, c.place)
}

// setUpAgain has the set-up make anew what had to make way for the merge of the target.
func (p *pass) setUpAgain(group []*backlog.Choice, place *worktree.Plan) {
	if !p.catchUp.SetUpAgain {
		return
	}
	if p.req.Job.Supervised {
		p.result.NeedsSetUp = true
	} else if err := setUp(p.view, group, place); err != nil {
		p.result.Warnings.Add(api.ReasonSetupFailed, api.AsError(err).Error())
	}
}

// setUp runs a worktree's set-up, and keeps the group's leases alive meanwhile. If that
// fails, a worktree that was just made is removed again.
func setUp(v *backlog.View, group []*backlog.Choice, place *worktree.Plan) error {
	var keepers []*lease.Keeper
	defer func() {
		for _, keeper := range keepers {
			keeper.Close()
		}
	}()
	keepAlive := func() {
		for _, chosen := range group[len(keepers):] {
			keepers = append(keepers, lease.Keep(v.WS, chosen.Claim))
		}
		for _, keeper := range keepers {
			_, _ = keeper.Check(v.Ctx, v.WS) // the holder learns of a loss at its next step
		}
	}
	job := worktree.Job{Worktree: place.Holder.Worktree, Item: v.Key(group[0].Index).Item, Meanwhile: keepAlive, ByHand: true}
	err := worktree.SetUp(v.Ctx, v.WS, job)
	if err != nil && place.Create {
		_ = worktree.Discard(context.WithoutCancel(v.Ctx), v.WS, job.Worktree) // the set-up's failure is what matters
	}
	return err
}

// scopeOf copies a page's scope, so as not to keep the whole board in memory.
func scopeOf(it *markdown.Item) (scope []string) {
	for _, entry := range slices.Concat(it.Scope, it.Expected) {
		scope = append(scope, strings.Clone(entry))
	}
	return scope
}
