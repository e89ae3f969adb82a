package culprit

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func mustSearch(t *testing.T, batch Batch, w *world) Outcome {
	t.Helper()
	o, err := Search(batch, w)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestGoodWorkCostsOneRun(t *testing.T) {
	for _, stations := range []int{1, 4} {
		w := spoiled()
		o := mustSearch(t, flat(16, stations), w)
		if len(o.Good) != 16 || w.runs != 1 {
			t.Errorf("with %d stations: %+v after %d runs", stations, o, w.runs)
		}
	}
}

func TestOneBadAmongSixteenCostsAtMostNineRuns(t *testing.T) {
	for bad := range 16 {
		w := spoiled(bad)
		o := mustSearch(t, flat(16, 1), w)
		if !slices.Equal(blamed(o), Set{bad}) || len(o.Good) != 15 || w.runs > 9 {
			t.Errorf("with %d bad: %+v after %d runs", bad, o, w.runs)
		}
	}
}

func TestWorkThatAllFailsCostsAboutThreeRunsEach(t *testing.T) {
	for size, most := range map[int]int{1: 3, 10: 35, 20: 56, 200: 430} {
		for _, stations := range []int{1, 4} {
			w := spoiled(everything(size)...)
			o := mustSearch(t, flat(size, stations), w)
			t.Logf("%d works and %d stations: %d runs", size, stations, w.runs)
			if len(o.Culprits) != size || w.runs > most+4*(stations-1) {
				t.Errorf("with %d stations, %d of %d were blamed after %d runs", stations, len(o.Culprits), size, w.runs)
			}
		}
	}
}

func TestTwentyFailingWorksCostAtMostEightyRunsAtAnyNumberOfStations(t *testing.T) {
	const size = 20
	for _, history := range []History{{}, {works: 100}, {works: 50, culprits: 7}, {works: 20, culprits: 20}} {
		var most, mostTried int
		for stations := 1; stations <= 64; stations++ {
			runs := func(hasty bool) int {
				w := spoiled(everything(size)...)
				batch := flat(size, stations)
				*batch.History = history
				batch.Hasty = hasty
				if o := mustSearch(t, batch, w); len(o.Culprits) != size {
					t.Fatalf("with %d stations: %+v", stations, o)
				}
				return w.runs
			}
			// Work that adds a test may be searched hastily with the target's tests instead. Each suspect
			// then fails twice with its own, the target is checked and doubted, and an idle station tries the whole batch.
			most = max(most, runs(false))
			mostTried = max(mostTried, runs(true)+2*size+3)
		}
		t.Logf("after %+v: %d runs, or %d with the target's tests", history, most, mostTried)
		if max(most, mostTried) > 80 {
			t.Error("that is too many")
		}
	}
}

func TestAFailureThatALaterWorkMendsIsNoFlake(t *testing.T) {
	cure := 2
	for stations := 1; stations <= 5; stations++ {
		w := &world{poisons: []Set{{}, {3}}, cure: &cure, named: Set{0}}
		o := mustSearch(t, flat(5, stations), w)
		if blamed(o).Has(0) || len(o.Flakes) > 0 {
			t.Errorf("with %d stations: %+v after %v", stations, o, w.waves)
		}
	}
}

func TestAPassFromBeforeTheMachineWentDownIsStale(t *testing.T) {
	w := spoiled(5)
	w.downFrom = 3
	if o := mustSearch(t, flat(6, 1), w); !o.Broken || !o.Stale {
		t.Errorf("got %+v after %v", o, w.waves)
	}
}

func TestFourStationsFindTwoAmongSixteenInAboutFourWaves(t *testing.T) {
	waves := 0
	searches := 0
	for first := range 16 {
		for second := range first {
			w := spoiled(first, second)
			w.set(nil, Tally{Passed: true})
			batch := flat(16, 4)
			batch.History = &History{works: 50, culprits: 7}
			if o := mustSearch(t, batch, w); !slices.Equal(blamed(o), Set{second, first}) {
				t.Fatalf("with %d and %d bad: %+v", second, first, o)
			}
			waves += len(w.waves)
			searches++
		}
	}
	mean := float64(waves) / float64(searches)
	t.Logf("%.3f waves", mean)
	if mean > 3.93 {
		t.Errorf("a search took %.2f waves", mean)
	}
}

// A night of 93 items, of which four arrive in the time of a check. The bound is 93/4 + 1 such times.
func TestFourStationsKeepUpWithEightJobs(t *testing.T) {
	const nights = 200
	total := 0
	for seed := range uint64(nights) {
		total += night(t, rand.New(rand.NewPCG(seed, 0)))
	}
	ratio := float64(total) / nights / (93.0/4 + 1)
	t.Logf("%.2f times the bound", ratio)
	if ratio > 1.6 {
		t.Errorf("a night took %.2f times the bound", ratio)
	}
}

// night returns how many waves it lasts. An agent takes two, and mends its work at the second attempt.
func night(t *testing.T, random *rand.Rand) (now int) {
	t.Helper()
	type arrival struct {
		at  int
		bad bool
	}
	var coming []arrival
	for n := range 93 {
		coming = append(coming, arrival{2 + n/4, random.Float64() < 0.12})
	}
	history := &History{}
	for len(coming) > 0 {
		slices.SortStableFunc(coming, func(a, b arrival) int { return a.at - b.at })
		now = max(now, coming[0].at)
		w := &world{}
		w.set(nil, Tally{Passed: true})
		size := 0
		for ; size < len(coming) && coming[size].at <= now; size++ {
			if coming[size].bad {
				w.poisons = append(w.poisons, Set{size})
			}
		}
		batch := flat(size, 4)
		batch.History = history
		o := mustSearch(t, batch, w)
		now += len(w.waves)
		coming = coming[size:]
		for range o.Culprits {
			coming = append(coming, arrival{at: now + 2})
		}
	}
	return now
}

func TestOfTwoThatFailTogetherTheLaterIsBlamed(t *testing.T) {
	for stations := 1; stations <= 4; stations++ {
		batch := flat(12, stations)
		batch.History = &History{works: 20, culprits: 6}
		o := mustSearch(t, batch, &world{poisons: []Set{{0}, {1, 10}}})
		if !slices.Equal(blamed(o), Set{0, 10}) {
			t.Errorf("with %d stations: %+v", stations, o)
		}
	}
}

func TestWorkAboveACulpritIsNeitherBlamedNorGood(t *testing.T) {
	batch := flat(4, 2)
	batch.Beneath = []Set{nil, {0}, nil, {0, 1}}
	o := mustSearch(t, batch, spoiled(1, 3))
	if !slices.Equal(blamed(o), Set{1}) || !slices.Equal(o.Good, Set{0, 2}) {
		t.Errorf("got %+v", o)
	}
}

func TestABrokenTargetBlamesNobodyAndIsMendedByWorkAlone(t *testing.T) {
	cure := 5
	w := &world{poisons: []Set{{}, {2}}, cure: &cure}
	o := mustSearch(t, flat(8, 1), w)
	if !o.Broken || len(o.Culprits) > 0 || o.Stale || !slices.Equal(o.Good, Set{5}) {
		t.Errorf("got %+v", o)
	}
}

func TestATargetThatFailedBeforeCostsThreeRunsAndOneForEachNewWork(t *testing.T) {
	w := &world{poisons: []Set{{}}}
	batch := flat(16, 1)
	batch.TargetFailed = true
	batch.TriedAlone = func(work int) bool { return work < 15 }
	o, err := Search(batch, w)
	if err != nil || !o.Broken || w.runs != 4 {
		t.Errorf("got %+v and %v after %d runs", o, err, w.runs)
	}
}

func TestTheTargetIsCheckedAgainBeforeAThirdBlameInARow(t *testing.T) {
	history := &History{}
	for _, broken := range []bool{false, false, true} {
		w := &world{downFrom: 1}
		w.set(nil, Tally{Passed: true})
		batch := flat(1, 1)
		batch.History = history
		o := mustSearch(t, batch, w)
		if o.Broken != broken || (len(o.Culprits) == 0) != broken {
			t.Fatalf("got %+v where broken is to be %v", o, broken)
		}
	}
}

func TestAFlakeThatNamesAWorksTestTakesThatOut(t *testing.T) {
	w := &world{flakes: []int{1}, named: Set{1}}
	o := mustSearch(t, flat(3, 1), w)
	accused := len(o.Culprits) == 1 && o.Culprits[0].Flaky && o.Culprits[0].Work == 1
	if !accused || !slices.Equal(o.Good, Set{0, 2}) || !w.tally(o.Good).Passed {
		t.Errorf("got %+v", o)
	}
}

func TestAHastySearchRunsNothingTwiceAndNeverTheTarget(t *testing.T) {
	w := spoiled(0, 5)
	batch := flat(8, 1)
	batch.Hasty = true
	o := mustSearch(t, batch, w)
	if !slices.Equal(blamed(o), Set{0, 5}) || len(w.tallies) != w.runs || w.tally(nil) != (Tally{}) {
		t.Errorf("got %+v after %v", o, w.waves)
	}
}

// A failing is a world whose checks cannot be run from some wave on.
type failing struct {
	*world
	from int
}

var errLost = errors.New("no checkout")

func (f failing) Run(wave []Set) error {
	if len(f.waves) == f.from {
		return errLost
	}
	return f.world.Run(wave)
}

func TestACheckThatCouldNotRunEndsTheSearch(t *testing.T) {
	for _, poison := range []Set{{}, {2}} {
		whole := &world{poisons: []Set{poison}}
		mustSearch(t, flat(4, 1), whole)
		for from := range whole.waves {
			o, err := Search(flat(4, 1), failing{&world{poisons: []Set{poison}}, from})
			if !errors.Is(err, errLost) || len(o.Good)+len(o.Culprits) > 0 {
				t.Errorf("with wave %d lost: %+v, %v", from, o, err)
			}
		}
	}
}
