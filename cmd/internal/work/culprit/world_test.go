package culprit

import (
	"fmt"
	"slices"
)

// A world is a checker that knows beforehand what fails.
type world struct {
	// poisons are the sets of which any fails the check. An empty one breaks the target.
	poisons []Set
	// cure, if it is not nil, is a work that mends the broken target.
	cure *int
	// needs has, for a work, an earlier one without which it conflicts.
	needs map[int]int
	// flakes are the numbers of the runs that fail for no reason, and named the works whose tests those name.
	flakes []int
	named  Set
	// pointed are the works whose files each failure names, rightly or not.
	pointed Set
	// downFrom, unless it is zero, is the number of the run from which all fail.
	downFrom int

	tallies map[string]Tally
	runs    int
	waves   [][]Set
	// repeated are the sets that were run although they were settled.
	repeated []Set
	doubted  int
}

func (w *world) Look(works Set) (Tally, error) {
	for _, work := range works {
		if other, found := w.needs[work]; found && !works.Has(other) {
			return Tally{Conflicts: true, Unmerged: work}, nil
		}
	}
	return w.tally(works), nil
}

func (w *world) tally(works Set) Tally { return w.tallies[fmt.Sprint(works)] }

func (w *world) set(works Set, t Tally) {
	if w.tallies == nil {
		w.tallies = map[string]Tally{}
	}
	w.tallies[fmt.Sprint(works)] = t
}

func (w *world) fails(works Set) bool {
	cured := w.cure != nil && works.Has(*w.cure)
	return slices.ContainsFunc(w.poisons, func(poison Set) bool { return poison.within(works) && (len(poison) > 0 || !cured) })
}

func (w *world) Run(wave []Set) error {
	w.waves = append(w.waves, wave)
	for _, works := range wave {
		w.runs++
		t := w.tally(works)
		if t.Settled() {
			w.repeated = append(w.repeated, works)
		}
		down := w.downFrom > 0 && w.runs >= w.downFrom
		if down || w.fails(works) || slices.Contains(w.flakes, w.runs) {
			t.Failures++
		} else {
			t.Passed = true
		}
		w.set(works, t)
	}
	return nil
}

func (w *world) DoubtTarget() error {
	w.doubted++
	w.set(nil, Tally{})
	return nil
}

func (w *world) Accuse(failed Set) (Set, error) {
	return w.named.without(func(work int) bool { return !failed.Has(work) }), nil
}

func (w *world) PointsTo(failed Set) Set {
	return w.pointed.without(func(work int) bool { return !failed.Has(work) })
}

// spoiled is a world in which each of some works fails by itself.
func spoiled(bad ...int) *world {
	w := &world{}
	for _, work := range bad {
		w.poisons = append(w.poisons, Set{work})
	}
	return w
}

// flat is a batch with no stacks and no history.
func flat(size, stations int) Batch {
	return Batch{Beneath: make([]Set, size), Stations: stations, History: &History{}}
}

func blamed(o Outcome) (works Set) {
	for _, c := range o.Culprits {
		works = append(works, c.Work)
	}
	return works
}
