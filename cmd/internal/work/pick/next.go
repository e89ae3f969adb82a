package pick

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pullwork/cmd/internal/gate/secrets"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/briefing"
	"pullwork/cmd/internal/work/feedback"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/lineage"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/cmd/internal/work/worktree"
	"pullwork/gitstore"
	"pullwork/gitstore/state"
	"pullwork/selection"
)

const (
	// shownSkips bounds the losing candidates that a result lists.
	shownSkips = 10
	// attempts bounds the views of one pass. Another is made only when the
	// last one lost every race that it entered.
	attempts = 4
	// crowdedTie is the size from which a run of equal candidates is spread out
	// before any race has been lost.
	crowdedTie = 8
	// rankedAtOnce is how many candidates a pass puts in order at first. It orders the rest once it
	// has passed over half of those, so the runners-up that a handoff names are always in order.
	rankedAtOnce = 32
)

// A pass is one run of selection.
type pass struct {
	ws *workspace.Workspace
	// view is nil until the board has been read.
	view   *backlog.View
	req    *api.NextRequest
	term   time.Duration
	holder selection.Holder
	result *api.Selection

	// lineage is nil unless the pass is a loop's.
	lineage *lineage.Tracker
	fetcher *fetcher
	race    race

	counts backlog.Counts
	ranked []selection.Candidate
	// partlyRanked is set while only the first [rankedAtOnce] of ranked are in order.
	partlyRanked bool
	// preview is set if nobody will start on the item, so that it needs no advice on where to work.
	preview bool
	skips   []*api.Skip
	taken   []*backlog.Choice
	// catchUp is what came of merging the target into a branch that is resumed.
	catchUp worktree.CatchUp
	// footing is what the branch of the taken items is built on, if not just the target.
	footing selection.Footing
}

// Next runs a selection pass: it claims the best item that the caller may take
// and writes the handoff. A pass that selects nothing is still a Selection,
// whose Err says why. The error is for a request that is wrong in itself.
func Next(ctx context.Context, ws *workspace.Workspace, req api.NextRequest) (*api.Selection, error) {
	return NextInLoop(ctx, ws, req, nil)
}

// NextInLoop is [Next] for a loop, whose tracker tells its follow-ups from planned work.
func NextInLoop(ctx context.Context, ws *workspace.Workspace, req api.NextRequest, tracker *lineage.Tracker) (*api.Selection, error) {
	req.Offline = req.Offline || ws.Options.Offline
	if req.Offline {
		ws.Options.Offline = true
		ws.ChooseLeases()
	}
	req.MayFetch = !req.Offline && !req.DryRun
	if !req.DryRun {
		_ = lease.ObeyForDead(ctx, ws) // the orders stand, and the pass meets the same trouble
	}
	p, err := newPass(ctx, ws, &req)
	if damaged, ok := errors.AsType[*state.Error](err); ok {
		result := emptySelection(&req, "")
		result.Stop(api.AsError(damaged))
		return result, nil
	}
	if err != nil {
		return nil, err
	}
	p.lineage = tracker
	p.view, err = p.read(ctx)
	if err == nil {
		err = p.run(ctx)
	}
	if err := p.conclude(err); err != nil {
		return nil, err
	}
	if len(p.taken) > 0 {
		p.checkHooks()
	}
	if !req.DryRun {
		briefing.Write(ws, p.summary())
		if p.view != nil {
			lease.Tidy(p.view, len(p.taken) == 0)
		}
	}
	return p.result, nil
}

func newPass(ctx context.Context, ws *workspace.Workspace, req *api.NextRequest) (*pass, error) {
	if err := req.Validate(); err != nil {
		return nil, err
	}
	if req.Worktree {
		if err := worktree.CheckSetUp(ctx, ws); err != nil {
			return nil, err
		}
	}
	for _, text := range req.Texts() {
		*text = secrets.Hide(ctx, ws, *text)
	}
	term, err := lease.Term(req.Lease)
	if err != nil {
		return nil, err
	}
	holder, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	result := emptySelection(req, holder.Actor)
	fetcher := &fetcher{ws: ws, req: req, warnings: &result.Warnings}
	return &pass{ws: ws, req: req, term: term, holder: holder, result: result, fetcher: fetcher}, nil
}

func emptySelection(req *api.NextRequest, actor string) *api.Selection {
	return &api.Selection{
		Actor:       actor,
		DryRun:      req.DryRun,
		Route:       api.Triage,
		Items:       []api.Selected{},
		Warnings:    api.Warnings{},
		Skipped:     []api.Skip{},
		Reclaimable: []api.Item{},
		WIP:         []api.Item{},
		Awaiting:    []api.Item{},
	}
}

// read makes the pass's first view. The leases come first, since a record goes only
// once the target shows its work.
func (p *pass) read(ctx context.Context) (*backlog.View, error) {
	began := p.ws.Now()
	if err := p.ws.LearnLeases(ctx); err != nil {
		return nil, err
	}
	if !p.req.DryRun {
		feedback.Exchange(ctx, p.ws)
	}
	ledger, err := p.ws.Leases.Read(ctx, gitstore.Query{All: true})
	if err != nil {
		return nil, err
	}
	p.reportDoubleHolds(ledger, began)
	return p.fetcher.view(ctx, ledger)
}

// run picks from the pass's view, and from new ones while it loses races.
func (p *pass) run(ctx context.Context) error {
	for try := 1; ; try++ {
		last := try == attempts
		lostBefore := len(p.race.conflicts)
		p.race.outdated = false
		err := p.attempt(last)
		for errors.Is(err, errOverlap) {
			p.race.queue(ctx, p.view)
			err = p.attempt(last)
		}
		p.race.leaveQueue()
		lostRace := err != nil && len(p.race.conflicts) > lostBefore
		// Force is for the holder that the caller saw, not for whoever came next.
		if !lostRace || p.race.outbid || last {
			return err
		}
		v, err := backlog.Read(ctx, p.ws)
		if err != nil {
			return err
		}
		p.view = v
	}
}

// attempt picks from the current view. last says that no other view will follow.
func (p *pass) attempt(last bool) error {
	v := p.view
	if p.lineage != nil {
		if err := p.lineage.Mark(v); err != nil {
			return err
		}
	}
	v.AllowStacking(p.req.Job.Stack)
	p.skips = nil
	passes, err := v.Matcher(p.req.Filter)
	if err != nil {
		return err
	}
	p.counts = v.Count(passes)
	p.result.WIP = v.Items(v.Mine())
	p.result.Awaiting = v.Items(v.Awaiting())
	p.result.Reclaimable = v.Items(v.Reclaimable())
	named, err := namedItems(v, p.req)
	if err != nil {
		return err
	}
	if err := p.wip().check(named); err != nil {
		return err
	}
	if named != nil {
		return p.orOutage(p.takeNamed(named), named, passes)
	}
	items, withheld := candidates(v, p.req, passes)
	p.result.Withheld = withheld
	return p.orOutage(p.takeBest(items, last), nil, passes)
}

func (p *pass) wip() wipLimit {
	limit := cmp.Or(p.req.WIP, p.ws.Config.WIPLimit)
	return wipLimit{view: p.view, limit: limit, resuming: p.req.Resume, inferred: p.holder.Inferred}
}

// takeBest takes the first of the items, in their rank, that can be taken.
func (p *pass) takeBest(items []int, last bool) error {
	v := p.view
	p.ranked = v.RankBest(items, rankedAtOnce)
	p.partlyRanked = true
	p.spread(p.ranked, crowdedTie)
	for at := range p.ranked {
		if at == rankedAtOnce/2 {
			p.rankTheRest()
		}
		candidate := p.ranked[at]
		chosen, skip := backlog.Consider(v, candidate, p.req)
		if skip != nil {
			p.skip(candidate, skip)
			continue
		}
		skip, err := p.take([]*backlog.Choice{chosen})
		if skip == nil {
			return err
		}
		// The view came from a copy that has proved to be out of date. One fetch costs
		// less than finding that out for each candidate.
		if fetched, ok := p.ws.Board.(board.Fetched); ok && p.race.outdated && !last {
			fetched.Expire(v.Ctx)
			return skip.Failure()
		}
		if len(p.race.conflicts) == 1 {
			p.spread(p.ranked[at+1:], 2)
		}
		p.skip(candidate, skip)
	}
	return emptyPass{view: v, filter: p.req.Filter, counts: p.counts, skips: p.skips}.failure()
}

// rankTheRest puts all of the candidates in order, where they are.
func (p *pass) rankTheRest() {
	if p.partlyRanked {
		slices.SortFunc(p.ranked, p.view.Graph.Compare)
		p.partlyRanked = false
	}
}

// spread gives the caller its own order within each run of candidates that only their
// ids tell apart, if the run has minRun or more. It does so only with a claims remote,
// where each lost race costs a push, or after a race lost on GitHub.
func (p *pass) spread(ranked []selection.Candidate, minRun int) {
	lostOnGitHub := p.ws.Mirror() != nil && len(p.race.conflicts) > 0
	if p.ws.Remote != nil || lostOnGitHub {
		p.rankTheRest()
		p.view.Graph.Spread(ranked, minRun, p.holder.Actor+" "+p.holder.Clone)
	}
}

// skip notes why a candidate was passed over.
func (p *pass) skip(candidate selection.Candidate, skip *api.Skip) {
	v := p.view
	if len(p.skips) < shownSkips {
		skip.Rationale = v.Graph.Rationale(candidate)
	}
	p.skips = append(p.skips, skip)
	if len(v.Page(candidate.Index).Item.Assignees) > 0 && v.Records[candidate.Index] == nil {
		p.result.Assigned = true
	}
}

// takeNamed takes all of the items, as one group, or none.
func (p *pass) takeNamed(items []int) error {
	p.ranked = p.view.Rank(items)
	slices.SortFunc(p.ranked, func(a, b selection.Candidate) int {
		return cmp.Compare(slices.Index(items, a.Index), slices.Index(items, b.Index))
	})
	var group []*backlog.Choice
	for _, candidate := range p.ranked {
		chosen, skip := backlog.Consider(p.view, candidate, p.req)
		if skip != nil {
			p.skip(candidate, skip)
			return skip.Failure()
		}
		group = append(group, chosen)
	}
	skip, err := p.take(group)
	if skip != nil {
		p.skips = append(p.skips, skip)
		return skip.Failure()
	}
	return err
}

// conclude turns how the pass ended into its verdict. It returns the error if
// that is no verdict on the board but a fault, or a mistake in the request.
func (p *pass) conclude(err error) error {
	r := p.result
	r.SkippedCount = len(p.skips)
	for _, skip := range p.skips[:min(len(p.skips), shownSkips)] {
		r.Skipped = append(r.Skipped, *skip)
	}
	if p.view != nil {
		r.TargetSHA = p.view.Target.SHA
		r.Open = p.counts.Open
		p.warnAboutBoard()
	}
	if p.req.BypassBoard != "" {
		r.Warnings.Add(api.ReasonBoardProviderBypassed, "the status column was ignored: "+p.req.BypassBoard)
	}
	if err != nil {
		failure := api.AsError(err)
		if failure.Kind != api.Refused && failure.Kind != api.Unverified {
			return failure
		}
		r.Stop(failure)
		r.Route = api.Triage
		if onlyStaleRemain(p.skips) {
			r.Route = api.IdeaToBacklog
		}
		return nil
	}
	r.Verdict = api.Pass
	r.Route = api.PickupProbe
	if slices.ContainsFunc(p.taken, func(c *backlog.Choice) bool { return c.Replan }) {
		r.Route = api.IdeaToBacklog
	}
	if p.req.BypassBoard != "" {
		r.Verdict = api.NotVerified
		r.Reason = api.ReasonBoardProviderBypassed
	} else if p.req.Offline {
		r.Verdict = api.NotVerified
		r.Reason = api.ReasonOffline
	}
	return nil
}

func (p *pass) warnAboutBoard() {
	v := p.view
	if v.Target.Diverged {
		p.result.Warnings.Add(api.ReasonTargetDiverged, v.Target.Branch+" has diverged from its upstream, so "+v.Target.Ref+" is the target")
	}
	if p.counts.Unreadable > 0 {
		p.result.Warnings.Add(api.ReasonUnreadablePages, plain.Count(p.counts.Unreadable, "page")+" cannot be read, such as "+v.Problems()[0].String())
	}
}

// summary is what the handoff is written from.
func (p *pass) summary() briefing.Pass {
	return briefing.Pass{
		Request:   p.req,
		Result:    p.result,
		View:      p.view,
		Taken:     p.taken,
		Linked:    p.holder.Linked,
		CatchUp:   p.catchUp,
		Footing:   p.footing,
		Fetch:     p.fetcher.fetched,
		Counts:    p.counts,
		WIPLimit:  p.wip().limit,
		Ranked:    p.ranked,
		Skips:     p.skips,
		Conflicts: p.race.conflicts,
	}
}

// Pull is one pass on a Workspace of its own, for a caller that makes many.
func Pull(ctx context.Context, o workspace.Options, req api.NextRequest) (*api.Selection, error) {
	ws, err := workspace.Open(o)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	return Next(ctx, ws, req)
}
