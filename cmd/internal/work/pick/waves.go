package pick

import (
	"slices"

	"pullwork/cmd/internal/fleet/slots"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/lease"
	"pullwork/gitstore/pages"
	"pullwork/selection"
)

// A Forecast is what a run that lands would do with a board, if all went well and nobody else acted.
type Forecast struct {
	// Landing are the ids of the items that are finished, and only have to land.
	Landing []string `json:"landing"`
	// Waves have the ids of those that it would start, the best first. Each waits only for earlier waves.
	Waves [][]string `json:"waves"`
	// Left are the open items that it would not finish. Those that only wait for others come last.
	Left []api.Skip `json:"left"`
}

// A forecaster works out the fate of each item once.
type forecaster struct {
	view   *backlog.View
	req    *api.NextRequest
	passes func(*pages.Page) bool
	fates  map[int]fate
	// attempts are those of this clone's runs, alive or killed.
	attempts []slots.Attempt
}

// A fate is the wave of an item, from 1, or why it is left. It is zero for one that only has to land.
type fate struct {
	wave int
	left *api.Skip
}

// ForecastRun foresees a run whose passes make that request. The view is of no use afterwards.
func ForecastRun(v *backlog.View, req api.NextRequest) (*Forecast, error) {
	passes, err := v.Matcher(req.Filter)
	if err != nil {
		return nil, err
	}
	v.SupposeUnblocked()
	f := &forecaster{view: v, req: &req, passes: passes, fates: map[int]fate{}, attempts: slots.Attempts(v.WS.Repo)}
	var open []int
	for i := range v.Listing.Pages {
		if !v.Graph.Finished(i) && !v.Page(i).Item.Archived && passes(v.Page(i)) {
			open = append(open, i)
		}
	}
	forecast := &Forecast{Landing: []string{}, Waves: [][]string{}, Left: []api.Skip{}}
	for _, candidate := range v.Rank(open) {
		id := v.ID(candidate.Index)
		switch fate := f.fateOf(candidate.Index); {
		case fate.left != nil:
			forecast.Left = append(forecast.Left, *fate.left)
		case fate.wave == 0:
			forecast.Landing = append(forecast.Landing, id)
		default:
			for len(forecast.Waves) < fate.wave {
				forecast.Waves = append(forecast.Waves, nil)
			}
			forecast.Waves[fate.wave-1] = append(forecast.Waves[fate.wave-1], id)
		}
	}
	onlyWaits := func(skip api.Skip) int {
		if skip.Reason == api.Reason(selection.OpenBlocker) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(forecast.Left, func(a, b api.Skip) int { return onlyWaits(a) - onlyWaits(b) })
	return forecast, nil
}

// requestFor allows for the leases of a killed run, which the next one ends before its first pass.
func (f *forecaster) requestFor(i int) *api.NextRequest {
	record := f.view.Records[i]
	if record == nil || lease.LeftByKilledRun(f.view.WS, record, f.attempts) == nil {
		return f.req
	}
	forced := *f.req
	forced.Items = []string{record.ID}
	forced.Force = true
	return &forced
}

func (f *forecaster) fateOf(i int) fate {
	found, known := f.fates[i]
	if !known {
		found = f.findFate(i)
		f.fates[i] = found
	}
	return found
}

// findFate never goes round a cycle, since an item in one is skipped for that.
func (f *forecaster) findFate(i int) fate {
	v := f.view
	leave := func(reason api.Reason, message string) fate {
		return fate{left: &api.Skip{ID: v.ID(i), Reason: reason, Message: message}}
	}
	st := v.State(i)
	if st.Phase == selection.PhaseFinished && st.Unlanded != nil {
		held := v.Records[i].Submission.Held
		if st.Unlanded.LandsByItself() && (held == nil || held.Unreviewed) {
			return fate{}
		}
		return leave(api.ReasonNotFinished, "it is finished, and lands only once a person approves it")
	}
	if !f.passes(v.Page(i)) {
		return leave(api.ReasonNoEligibleItem, "it is outside "+f.req.String())
	}
	_, skip := backlog.Consider(v, selection.Candidate{Index: i}, f.requestFor(i))
	if skip != nil && skip.Reason != api.ReasonOverlap {
		return fate{left: skip}
	}
	var vain []int
	wave := 1
	for _, awaited := range v.Graph.Awaited(i) {
		before := f.fateOf(awaited)
		wave = max(wave, before.wave+1)
		if before.left != nil {
			vain = append(vain, awaited)
		}
	}
	if len(vain) > 0 {
		slices.Sort(vain)
		return leave(api.Reason(selection.OpenBlocker), "it waits on "+plain.Some(v.IDs(slices.Compact(vain)), 3)+", which the run will not finish")
	}
	return fate{wave: wave}
}
