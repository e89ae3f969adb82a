package land

import (
	"slices"

	"pullwork/cmd/internal/gate/signs"
	"pullwork/cmd/internal/work/culprit"
	"pullwork/cmd/internal/work/queue"
	"pullwork/cmd/internal/work/worktree"
)

// A batch is some work to search for culprits. It is the [culprit.Checker] of that search.
type batch struct {
	*checker
	// base is the commit that the works are merged onto, and line what is run on that alone.
	base, line string
	works      []*queue.Work
	// probeOf returns what to run on some of the works, once they are merged.
	probeOf func([]link) (*probe, error)
	// seen are the probes that the search has looked at, by their commits.
	seen map[string]*probe
}

// batchOf returns a batch on which a shell line is run, and then the pages' commands.
func (c *checker) batchOf(base, line string, works []*queue.Work) *batch {
	probeOf := func(links []link) (*probe, error) { return c.of(links, line), nil }
	return &batch{checker: c, base: base, line: line, works: works, probeOf: probeOf, seen: map[string]*probe{}}
}

// search finds the culprits, and reports the flakes that accuse nobody.
func (b *batch) search() (culprit.Outcome, error) {
	tried := b.triedOnBroken()
	stop := LastStop(b.ws)
	found, err := culprit.Search(culprit.Batch{
		Beneath:      b.beneath(),
		Stations:     b.commands.Checks,
		History:      &b.memo.checks,
		MoreToCome:   b.req.Fleet,
		Failed:       b.failedBefore(),
		TargetFailed: stop != nil && stop.TargetSHA == b.base && len(stop.Tried) > 0,
		TriedAlone:   func(work int) bool { return slices.Contains(tried, b.works[work].Tip) },
	}, b)
	if err != nil {
		return found, err
	}
	b.memo.targetFailed = b.memo.targetFailed || found.Broken && b.base == b.v.Target.SHA
	return found, b.reportFlakes(found.Flakes)
}

func (b *batch) reportFlakes(flakes []culprit.Set) error {
	for _, works := range flakes {
		p, err := b.probe(works)
		if err != nil {
			return err
		}
		b.reportFlake(p)
	}
	return nil
}

// beneath has, for each work, the earlier ones of the batch that it was built on, or that its branch has too.
func (b *batch) beneath() []culprit.Set {
	sets := make([]culprit.Set, len(b.works))
	for at, w := range b.works {
		carried := w.Carries(b.v)
		for place, below := range b.works[:at] {
			if slices.Contains(w.Beneath, below) || slices.ContainsFunc(carried, below.Has) {
				sets[at] = append(append(sets[at], sets[place]...), place)
			}
		}
		slices.Sort(sets[at])
		sets[at] = slices.Compact(sets[at])
	}
	return sets
}

// failedBefore returns the sets of the works with which the check has failed outside this search.
func (b *batch) failedBefore() (sets []culprit.Set) {
	for _, tips := range b.memo.failedTogether() {
		var works culprit.Set
		for at, w := range b.works {
			if slices.Contains(tips, w.Tip) {
				works = append(works, at)
			}
		}
		if len(works) > 0 && len(works) == len(tips) {
			sets = append(sets, works)
		}
	}
	return sets
}

// links merges some of the works. There are fewer links than works if one conflicts.
func (b *batch) links(works culprit.Set) ([]link, error) {
	chosen := make([]*queue.Work, len(works))
	for at, work := range works {
		chosen[at] = b.works[work]
	}
	return b.mergeEach(b.base, chosen)
}

// probe returns that of some works which are known to merge.
func (b *batch) probe(works culprit.Set) (*probe, error) {
	if len(works) == 0 {
		return b.bare(b.base, b.line)
	}
	links, err := b.links(works)
	if err != nil {
		return nil, err
	}
	return b.probeOf(links)
}

// Look implements [culprit.Checker].
func (b *batch) Look(works culprit.Set) (culprit.Tally, error) {
	links, err := b.links(works)
	if err != nil {
		return culprit.Tally{}, err
	}
	if len(links) < len(works) {
		return culprit.Tally{Conflicts: true, Unmerged: works[len(links)]}, nil
	}
	p, err := b.probe(works)
	if err != nil {
		return culprit.Tally{}, err
	}
	b.seen[p.order.Commit] = p
	return b.memo.tally(p), nil
}

// Run implements [culprit.Checker].
func (b *batch) Run(wave []culprit.Set) (err error) {
	probes := make([]*probe, len(wave))
	for at, works := range wave {
		probes[at], err = b.probe(works)
		if err != nil {
			return err
		}
	}
	return b.runWave(probes)
}

// DoubtTarget implements [culprit.Checker]. Of the searches that one checker makes, only the first may doubt.
func (b *batch) DoubtTarget() error {
	p, err := b.probe(nil)
	if err == nil && !b.doubted {
		b.doubted = true
		b.memo.forget(p)
	}
	return err
}

// Accuse implements [culprit.Checker].
func (b *batch) Accuse(failed culprit.Set) (accused culprit.Set, err error) {
	p, err := b.probe(failed)
	if err != nil || p.order.Kind == worktree.OldTestsKind { // those tests are not the work's own
		return nil, err
	}
	failures := signs.FailuresIn(outputOf(b.memo.lastFailure(p)))
	for at, l := range p.links {
		test, err := b.namedTest(l, failures)
		if err != nil {
			return nil, err
		}
		if test != "" {
			accused = append(accused, failed[at])
		}
	}
	return accused, nil
}

// PointsTo implements [culprit.Checker].
func (b *batch) PointsTo(failed culprit.Set) (named culprit.Set) {
	p, err := b.probe(failed)
	if err != nil { // the search meets that again
		return nil
	}
	failures := signs.FailuresIn(b.memo.lastFailure(p).Tail)
	isNamed := func(file string) bool {
		return !b.ws.Board.IsPage(file) && failures.NameFile(signs.TestFile{Path: file})
	}
	for _, work := range failed {
		if slices.ContainsFunc(b.works[work].Files, isNamed) {
			named = append(named, work)
		}
	}
	return named
}
