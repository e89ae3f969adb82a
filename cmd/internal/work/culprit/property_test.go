package culprit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomBatch has stacks, and a history that makes the groups of any size.
func randomBatch(random *rand.Rand) Batch {
	batch := flat(1+random.IntN(24), 1+random.IntN(6))
	batch.History = &History{works: 30, culprits: random.IntN(3) * random.IntN(12)}
	stacked := random.Float64() * float64(random.IntN(2))
	for work := 1; work < len(batch.Beneath); work++ {
		for random.Float64() < stacked/2 {
			below := random.IntN(work)
			batch.Beneath[work] = union(batch.Beneath[work], batch.Beneath[below], Set{below})
		}
	}
	return batch
}

// randomWorld has works that fail by themselves, and others that fail together.
func randomWorld(random *rand.Rand, size int) *world {
	w := &world{}
	rate := random.Float64() * random.Float64()
	for work := range size {
		if random.Float64() < rate {
			w.poisons = append(w.poisons, Set{work})
		}
	}
	for range random.IntN(4) {
		w.poisons = append(w.poisons, union(Set{random.IntN(size), random.IntN(size)}))
	}
	for _, poison := range w.poisons {
		if random.IntN(3) == 0 {
			w.pointed = union(w.pointed, poison, Set{random.IntN(8 * size)})
		}
	}
	if random.IntN(2) == 0 {
		w.set(nil, Tally{Passed: true})
	}
	return w
}

// addTrouble adds flakes, conflicts, a broken target or a machine that goes down.
func addTrouble(random *rand.Rand, w *world, size int) {
	for range random.IntN(8) {
		w.flakes = append(w.flakes, 1+random.IntN(20))
	}
	w.named = union(Set{random.IntN(2 * size), random.IntN(2 * size)})
	work := random.IntN(size)
	switch random.IntN(6) {
	case 0:
		w.needs = map[int]int{work: random.IntN(work + 1)}
	case 1:
		w.poisons = append(w.poisons, Set{})
		w.cure = &work
		w.set(nil, Tally{})
	case 2:
		w.downFrom = 1 + random.IntN(10)
	}
}

func TestWithASteadyCheckTheOutcomeIsThatOfTryingOneWorkAfterAnother(t *testing.T) {
	for seed := range uint64(4000) {
		random := rand.New(rand.NewPCG(seed, 1))
		batch := randomBatch(random)
		w := randomWorld(random, len(batch.Beneath))
		var good, bad Set
		for work, beneath := range batch.Beneath {
			switch {
			case !beneath.within(good):
			case w.fails(union(good, Set{work})):
				bad = append(bad, work)
			default:
				good = append(good, work)
			}
		}
		o := mustSearch(t, batch, w)
		if !slices.Equal(o.Good, good) || !slices.Equal(blamed(o), bad) || len(o.Flakes) > 0 {
			t.Fatalf("seed %d: got %+v, want %v good and %v bad", seed, o, good, bad)
		}
		if fault := audit(batch, w, o); fault != "" {
			t.Fatalf("seed %d: %s, in %+v after %v", seed, fault, o, w.waves)
		}
		if most := 4*len(batch.Beneath) + 2*batch.Stations; w.runs > most {
			t.Fatalf("seed %d: %d runs for %d works", seed, w.runs, len(batch.Beneath))
		}
	}
}

func TestWhateverTheCheckDoesWhatLandsHasPassedAndEachBlameIsJustified(t *testing.T) {
	for seed := range uint64(8000) {
		random := rand.New(rand.NewPCG(seed, 2))
		batch := randomBatch(random)
		batch.TargetFailed = random.IntN(8) == 0
		batch.MoreToCome = seed%2 == 0
		w := randomWorld(random, len(batch.Beneath))
		addTrouble(random, w, len(batch.Beneath))
		o, err := Search(batch, w)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if fault := audit(batch, w, o); fault != "" {
			t.Fatalf("seed %d: %s, in %+v after %v", seed, fault, o, w.waves)
		}
	}
}

func TestAHastySearchClearsOnlyWorkThatHasPassedAndRunsNothingTwice(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 3))
		batch := randomBatch(random)
		batch.Hasty = true
		w := randomWorld(random, len(batch.Beneath))
		addTrouble(random, w, len(batch.Beneath))
		w.named = nil
		o := mustSearch(t, batch, w)
		var passed Set
		for _, works := range slices.Concat(w.waves...) {
			tally := w.tally(works)
			if tally.Passed {
				passed = union(passed, works)
			}
			if len(works) == 0 || tally != (Tally{Passed: true}) && tally != (Tally{Failures: 1}) {
				t.Fatalf("seed %d: %v has %+v", seed, works, tally)
			}
		}
		if !o.Good.within(passed) || len(w.repeated) > 0 {
			t.Fatalf("seed %d: got %+v after %v", seed, o, w.waves)
		}
	}
}

func TestARunsSearchLeavesAFewWorksToItsNextBatch(t *testing.T) {
	batch := flat(4, 1)
	batch.MoreToCome = true
	w := spoiled(1)
	o := mustSearch(t, batch, w)
	if !slices.Equal(o.Good, Set{0}) || !slices.Equal(blamed(o), Set{1}) || w.tally(Set{0, 2, 3}) != (Tally{}) {
		t.Errorf("got %+v after %v", o, w.waves)
	}
}

func TestAFailureThatNamesItsCulpritsFileIsNotBisected(t *testing.T) {
	w := spoiled(11)
	w.pointed = Set{11}
	w.set(nil, Tally{Passed: true})
	if o := mustSearch(t, flat(16, 1), w); !slices.Equal(blamed(o), Set{11}) || w.runs > 5 {
		t.Errorf("got %+v after %v", o, w.waves)
	}
}

// audit returns the promise that a search broke, or "".
func audit(batch Batch, w *world, o Outcome) string {
	switch {
	case len(o.Good) > 0 && !w.tally(o.Good).Passed:
		return "what lands has not passed"
	case len(w.repeated) > 0:
		return fmt.Sprint(w.repeated, " was run once too often")
	case w.doubted > 1:
		return "the target was doubted twice"
	case o.Broken && (len(o.Culprits) > 0 || w.tally(nil) != Tally{Failures: 2}):
		return "the target is blamed wrongly, or not alone"
	}
	for _, wave := range w.waves {
		if len(wave) > batch.Stations {
			return "a wave is too wide"
		}
		for _, works := range wave {
			if fault := auditProbe(batch, w, o, works); fault != "" {
				return fmt.Sprint(works, " ", fault)
			}
		}
	}
	for _, c := range o.Culprits {
		if !justified(w, o, c) {
			return fmt.Sprint(c.Work, " is blamed without proof")
		}
	}
	for work, beneath := range batch.Beneath {
		_, mayConflict := w.needs[work]
		excused := o.Broken || mayConflict || !beneath.within(o.Good)
		leftOver := batch.MoreToCome && len(o.Culprits) > 0 && !o.Good.Has(work)
		if !excused && !leftOver && o.Good.Has(work) == blamed(o).Has(work) {
			return fmt.Sprint(work, " is left undecided")
		}
	}
	return ""
}

func auditProbe(batch Batch, w *world, o Outcome, works Set) string {
	if slices.ContainsFunc(works, func(work int) bool { return !batch.Beneath[work].within(works) }) {
		return "lacks work that is beneath it"
	}
	t := w.tally(works)
	unexplained := t.Failures > 0 && (t.Passed || !t.Settled() && !o.Broken && works.within(o.Good))
	reported := holds(o.Flakes, works) || slices.ContainsFunc(o.Culprits, func(c Culprit) bool { return c.Flaky && slices.Equal(c.Failed, works) })
	if unexplained && !reported {
		return "failed for no reason, and nothing says so"
	}
	return ""
}

func justified(w *world, o Outcome, c Culprit) bool {
	if c.Flaky {
		return w.named.Has(c.Work) && c.Failed.Has(c.Work) && w.tally(c.Failed) == Tally{Passed: true, Failures: 1}
	}
	base := c.Failed[:len(c.Failed)-1]
	failedTwice := c.Failed[len(base)] == c.Work && w.tally(c.Failed) == Tally{Failures: 2}
	return failedTwice && w.tally(base).Passed && base.within(o.Good)
}
