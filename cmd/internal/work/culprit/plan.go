package culprit

import (
	"math"
	"slices"
)

// worthGuessing is the chance of a failure from which idle stations look for the culprit beforehand.
const worthGuessing = 0.15

// mostStarts is how many starts of one set a wave may probe. One early culprit fails them all, and
// they then tell nothing of the other works.
const mostStarts = 4

// A wave is being planned.
type wave struct {
	probes []Set
	// free counts the stations that have nothing to do yet.
	free int
}

func (w *wave) add(probes ...Set) {
	for _, works := range probes {
		if w.free > 0 && !holds(w.probes, works) {
			w.probes = append(w.probes, works)
			w.free--
		}
	}
}

// plan returns the next wave. Confirmations come first, then a station for each other lead,
// then the works that have not been probed. What is left goes to the widest leads.
func (s *search) plan(leads []lead) []Set {
	w := &wave{free: s.Stations}
	if s.awaitsTarget() {
		w.add(nil)
	}
	var wide []lead
	for _, l := range leads {
		if !l.isNarrow() {
			if s.allFails(leads) {
				l.cuts = l.cuts[:1]
			}
			wide = append(wide, l)
			continue
		}
		if !l.Settled() {
			w.add(l.works)
		}
		if l.passed == 0 && !s.target.Settled() {
			w.add(nil)
		}
	}
	w.add(s.followHunches(leads)...)
	wide = wide[:min(len(wide), w.free)]
	rest := s.restBeside(leads)
	stations := w.free - len(wide)
	if len(wide) > 0 {
		stations = min(stations, rest.groups())
	}
	for _, works := range rest.probes(stations) {
		if s.known(works) == (Tally{}) {
			w.add(works)
		}
	}
	for at, count := range share(w.free, wide) {
		w.add(wide[at].starts(count)...)
	}
	return w.probes
}

// allFails reports whether several works are at fault and none has passed. Whatever the
// history, each is then tried by itself, until one passes.
func (s *search) allFails(leads []lead) bool {
	return len(s.culprits)+len(leads) > 1 && !slices.Contains(s.cleared, true)
}

// share divides some stations among leads, so that the largest part which may be left of any is smallest.
func share(stations int, leads []lead) []int {
	counts := make([]int, len(leads))
	for range stations {
		neediest := -1
		greatest := 1.0
		for at, l := range leads {
			part := float64(len(l.cuts)+1) / float64(counts[at]+1)
			if counts[at] == 0 {
				part = math.Inf(1)
			}
			if part > greatest && counts[at] < mostStarts {
				neediest = at
				greatest = part
			}
		}
		if neediest < 0 {
			break
		}
		counts[neediest]++
	}
	return counts
}

// A rest is the work that no lead suspects.
type rest struct {
	*search
	// works may land if all the suspects are culprits. fresh are those of them that have never passed.
	works, fresh Set
	// final is set if no lead has more than one suspect.
	final bool
	// rate is the share of the fresh works that are expected to fail.
	rate float64
}

func (s *search) restBeside(leads []lead) rest {
	r := rest{search: s, final: true}
	var suspects Set
	for _, l := range leads {
		suspects = union(suspects, l.suspects)
		r.final = r.final && len(l.suspects) == 1
	}
	r.works = s.alive.without(func(work int) bool {
		return suspects.Has(work) || slices.ContainsFunc(s.Beneath[work], suspects.Has)
	})
	r.fresh = r.works.without(func(work int) bool { return s.cleared[work] })
	r.rate = s.History.rate(len(s.Beneath)-len(r.fresh), len(s.culprits)+len(leads))
	if s.allFails(leads) {
		r.rate = 1
	}
	return r
}

// groups is how many the fresh works make, if each is as likely to pass as to fail. A run then tells most.
func (r rest) groups() int {
	if len(r.fresh) == 0 {
		return 0
	}
	count := math.Round(float64(len(r.fresh)) * r.rate / math.Ln2)
	return min(max(int(count), 1), len(r.fresh))
}

// probes returns at most one for each of some stations.
func (r rest) probes(stations int) []Set {
	groups := r.groups()
	switch {
	case stations == 0 || len(r.works) == 0:
		return nil
	case groups == 0 && (!r.final || r.Hasty):
		return nil
	case groups <= 1 || len(r.fresh) <= min(stations, mostStarts):
		return r.wholeAndStarts(stations)
	}
	stations = min(stations, len(r.fresh))
	groups = max(groups, stations)
	var probes []Set
	for part := range stations {
		group := r.fresh[part*len(r.fresh)/groups : (part+1)*len(r.fresh)/groups]
		if part == 0 { // it takes along what has passed before it, which is then good
			probes = append(probes, r.works.through(group[len(group)-1]))
		} else {
			probes = append(probes, r.onGood(group))
		}
	}
	return probes
}

// wholeAndStarts probes all of the rest at once. If that may well fail, the other stations probe its starts.
func (r rest) wholeAndStarts(stations int) []Set {
	probes := []Set{r.works}
	chanceToFail := 1 - math.Pow(1-r.rate, float64(len(r.fresh)))
	if chanceToFail < worthGuessing {
		return probes
	}
	parts := min(stations, len(r.fresh), mostStarts)
	for part := 1; part < parts; part++ {
		probes = append(probes, r.works.through(r.fresh[part*len(r.fresh)/parts-1]))
	}
	return probes
}

// onGood returns a group with what is good, and with what is beneath it.
func (r rest) onGood(group Set) Set {
	sets := []Set{r.good, group}
	for _, work := range group {
		sets = append(sets, r.Beneath[work])
	}
	return union(sets...)
}
