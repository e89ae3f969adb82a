package pick

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/cmd/internal/work/workspace"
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

	// fetched says how the target was brought up to date, for the handoff.
	fetched   string
	counts    backlog.Counts
	ranked    []selection.Candidate
	skips     []*api.Skip
	conflicts []string
	taken     []*backlog.Choice
	// catchUp is what came of merging the target into a branch that is resumed.
	catchUp catchUp
	// lostPushes counts the races that it has lost on the claims remote.
	lostPushes int
	// leaveQueue is set while it has its turn among the passes that must rank anew. All
	// at once, they would choose the same item again.
	leaveQueue func()
	// outbid is set when a forced claim landed and was itself taken over.
	outbid bool
	// outdated is set when an item was found to differ from the view.
	outdated bool
}

// Next runs a selection pass: it claims the best item that the caller may take
// and writes the handoff. A pass that selects nothing is still a Selection,
// whose Err says why. The error is for a request that is wrong in itself.
func Next(ctx context.Context, ws *workspace.Workspace, req api.NextRequest) (*api.Selection, error) {
	req.Offline = req.Offline || ws.Options.Offline
	if req.Offline {
		ws.Options.Offline = true
		ws.ChooseLeases()
	}
	req.MayFetch = !req.Offline && !req.DryRun
	p, err := newPass(ctx, ws, &req)
	if e, state := errors.AsType[*state.Error](err); state {
		result := emptySelection(&req, "")
		result.Stop(api.AsError(e))
		return result, nil
	} else if err != nil {
		return nil, err
	}
	p.view, err = p.readFetched(ctx)
	if err == nil {
		err = p.run(ctx)
	}
	if err := p.conclude(err); err != nil {
		return nil, err
	}
	if len(p.taken) > 0 {
		p.checkGates()
	}
	if !req.DryRun {
		p.writeHandoff()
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
	term, err := lease.Term(req.Lease)
	if err != nil {
		return nil, err
	}
	holder, err := ws.Holder(ctx)
	if err != nil {
		return nil, err
	}
	return &pass{ws: ws, req: req, term: term, holder: holder, result: emptySelection(req, holder.Actor)}, nil
}

func emptySelection(req *api.NextRequest, actor string) *api.Selection {
	return &api.Selection{
		Items: []api.Selected{}, Warnings: api.Warnings{}, Skipped: []api.Skip{}, Reclaimable: []api.Item{}, WIP: []api.Item{}, Awaiting: []api.Item{},
		Actor: actor, DryRun: req.DryRun, Route: api.Triage,
	}
}

// run picks from the pass's view, and from new ones while it loses races.
func (p *pass) run(ctx context.Context) error {
	for try := 1; ; try++ {
		raced := len(p.conflicts)
		p.skips = nil
		p.outdated = false
		err := p.attempt(try == attempts)
		for errors.Is(err, errOverlap) {
			p.queue(ctx)
			p.skips = nil
			err = p.attempt(try == attempts)
		}
		p.makeWay()
		// Force is for the holder that the caller saw, not for whoever came next.
		if err == nil || len(p.conflicts) == raced || p.outbid || try == attempts {
			return err
		}
		v, err := backlog.Read(ctx, p.ws)
		if err != nil {
			return err
		}
		p.view = v
	}
}

// queue waits for the pass's turn, and takes in what those ahead of it have claimed.
func (p *pass) queue(ctx context.Context) {
	if p.leaveQueue != nil || p.ws.Remote != nil {
		return
	}
	p.leaveQueue = p.ws.Repo.State().Folder("queues").Queue(ctx, "overlap")
	if ledger, err := p.ws.Leases.Read(ctx, gitstore.Query{All: true}); err == nil { // otherwise the claim says what is wrong
		backlog.NoteClaims(p.view, ledger, nil)
	}
}

func (p *pass) makeWay() {
	if p.leaveQueue != nil {
		p.leaveQueue()
		p.leaveQueue = nil
	}
}

func (p *pass) attempt(last bool) error {
	passes, err := backlog.Matcher(p.ws, p.req.Filter)
	if err != nil {
		return err
	}
	p.counts = p.view.Count(passes)
	p.reportHoldings()
	named, err := p.namedItems()
	if err != nil {
		return err
	}
	if err := p.checkWIP(p.wipUnits(named)); err != nil {
		return err
	}
	if named != nil {
		return p.takeNamed(named)
	}
	p.ranked = p.view.Rank(p.candidates(passes))
	if len(p.ranked) == 0 {
		return p.nothingReady()
	}
	p.spread(p.ranked, crowdedTie)
	for at := range p.ranked {
		candidate := p.ranked[at]
		chosen, skip := backlog.Consider(p.view, candidate, p.req)
		if skip == nil {
			skip, err = p.take([]*backlog.Choice{chosen})
			if skip == nil {
				return err
			}
			if !last && p.refetch() {
				return skip.Failure()
			}
			if len(p.conflicts) == 1 {
				p.spread(p.ranked[at+1:], 2)
			}
		}
		p.skip(candidate, skip)
	}
	return p.nothingEligible()
}

func (p *pass) skip(candidate selection.Candidate, skip *api.Skip) {
	if len(p.skips) < shownSkips {
		skip.Rationale = p.view.Graph.Rationale(candidate)
	}
	p.skips = append(p.skips, skip)
	p.result.Assigned = p.result.Assigned || len(p.view.Page(candidate.Index).Item.Assignees) > 0 && p.view.Records[candidate.Index] == nil
}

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
		if p.onlyStaleRemain() {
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

// Pull is one pass on a Workspace of its own, for a caller that makes many.
func Pull(ctx context.Context, o workspace.Options, req api.NextRequest) (*api.Selection, error) {
	ws, err := workspace.Open(o)
	if err != nil {
		return nil, err
	}
	defer ws.Close()
	return Next(ctx, ws, req)
}
