package land

import (
	"context"
	"iter"
	"slices"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/fleet/logs"
	"pullwork/cmd/internal/fleet/timeline"
	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/process"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/culprit"
	"pullwork/cmd/internal/work/station"
	"pullwork/cmd/internal/work/worktree"
)

// A checker runs probes at the clone's stations, and keeps the results in the memo.
type checker struct {
	*prober
	// stations are opened as they are first needed.
	stations []*station.Station
	watched  *watched
	// spare, unless it is nil, offers probes that will probably be wanted, for stations that would be idle.
	spare iter.Seq[*probe]
	// doubted is set once a base that had passed has been checked again.
	doubted bool
}

// withChecker lends a checker.
func (r *round) withChecker(use func(*checker) error) error {
	r.memo.expire(r.ws.Now())
	c := &checker{prober: newProber(r), watched: &watched{ws: r.ws}}
	defer c.close()
	return use(c)
}

func (c *checker) close() {
	for _, s := range c.stations {
		s.Close()
	}
}

// try runs each probe of which nothing is known.
func (c *checker) try(probes ...*probe) error {
	return c.runUntil(probes, func(t culprit.Tally) bool { return t != culprit.Tally{} })
}

// settle runs each probe until it has passed, or failed twice.
func (c *checker) settle(probes ...*probe) error { return c.runUntil(probes, culprit.Tally.Settled) }

func (c *checker) runUntil(probes []*probe, enough func(culprit.Tally) bool) error {
	for {
		open := slices.DeleteFunc(slices.Clone(probes), func(p *probe) bool { return enough(c.memo.tally(p)) })
		if len(open) == 0 {
			return nil
		}
		if err := c.runWave(open); err != nil {
			return err
		}
	}
}

// runWave runs as many of some probes as there are stations, all at once. An error at one station stops the others.
func (c *checker) runWave(probes []*probe) error {
	wave := c.fill(probes)
	for len(c.stations) < len(wave) {
		if last, _ := activities(c.ws).Get(current); last.Mark != "" {
			process.KillMarked(last.Mark)
		}
		s, err := station.Open(c.ws, len(c.stations), c.commands, c.lock.Guard)
		if err != nil {
			return err
		}
		c.stations = append(c.stations, s)
	}
	results := make([]station.Result, len(wave))
	group, ctx := errgroup.WithContext(c.ctx)
	for at, p := range wave {
		order := p.order
		order.Afresh = c.memo.tally(p).Failures > 0 // it must not pass on what its first try left in a cache
		order.Started = func(kind, log, _ string) { c.watched.begin(at, Activity{Step: kind, Items: p.ids(), Log: log}) }
		group.Go(func() (err error) {
			defer c.watched.end(at)
			results[at], err = c.runTimed(ctx, c.stations[at], order, p.ids())
			if err != nil {
				return err
			}
			return c.blameDisk(results[at].Ran)
		})
	}
	err := group.Wait()
	for at, result := range results {
		if result.Checked {
			c.checksRun++
		}
		if err == nil {
			c.takeIn(wave[at], result)
		}
	}
	return err
}

// runTimed puts the run of an order, for the items with some ids, on the clone's timeline.
func (c *checker) runTimed(ctx context.Context, s *station.Station, order station.Order, ids []string) (station.Result, error) {
	watch := timeline.Start(c.ws.Repo, c.ws.Clock(), timeline.Span{Kind: timeline.Check, Items: ids})
	result, err := s.Run(ctx, order)
	switch {
	case err != nil:
		watch.Stop("was not finished", true)
	case result.Failure != "" && order.Kind == worktree.OldTestsKind:
		watch.Stop("failed with the old tests", true)
	case result.Failure != "":
		watch.Stop("failed", true)
	default:
		watch.Stop("passed", false)
	}
	return result, err
}

// fill makes a wave of the first of some probes, and of spare ones. No two have the same tree.
func (c *checker) fill(probes []*probe) (wave []*probe) {
	add := func(p *probe) (full bool) {
		if !slices.ContainsFunc(wave, func(other *probe) bool { return other.key == p.key }) {
			wave = append(wave, p)
		}
		return len(wave) >= c.commands.Checks
	}
	for _, p := range probes {
		if add(p) {
			return wave
		}
	}
	if c.spare == nil {
		return wave
	}
	for p := range c.spare {
		unknown := c.memo.tally(p) == culprit.Tally{}
		if unknown && add(p) {
			break
		}
	}
	return wave
}

// takeIn remembers a result, and warns of what the check changed.
func (c *checker) takeIn(p *probe, result station.Result) {
	ran := result.Ran
	if ran.Kind == worktree.OldTestsKind {
		ran.Kind = "check" // the same tree may come up as that of the check itself
	}
	failedAgain := ran.Failure != "" && c.memo.tally(p).Failures > 0
	if failedAgain {
		ran.Log = c.shelve(p, ran.Log)
	}
	c.memo.add(p, ran, c.ws.Now())
	if ran.Failure != "" {
		return
	}
	c.memo.checks.SawPass()
	if len(result.Changed) > 0 && p.order.Kind != worktree.OldTestsKind {
		c.results.Warn(api.ReasonCheckChangedFiles, "the check changed "+plain.Some(result.Changed, 3)+"; changes that the check makes are not landed")
	}
}

// shelve puts a log with those of a probe's last work, and returns its path there. A long search
// would otherwise push it out of the target's logs before anybody has read it.
func (c *checker) shelve(p *probe, log string) string {
	if len(p.links) == 0 || log == "" {
		return log
	}
	return logs.Of(c.ws.Repo, p.links[len(p.links)-1].Items[0].Record.Item).Add(log)
}
