package land

import (
	"errors"
	"math/rand/v2"
	"testing"
)

func TestBisectFindsTheFirstBadLinkInFewChecks(t *testing.T) {
	const links = 16
	for bad := range links + 1 { // at links, none is bad
		checks := 0
		found, err := bisect(links, func(n int) (bool, error) {
			checks++
			return n <= bad, nil
		})
		most := 11 // which leaves one for the links after it
		if bad == links {
			most = 1
		}
		if found != (finding{good: bad}) || err != nil || checks > most {
			t.Errorf("with link %d bad: %+v, %v, after %d checks", bad, found, err, checks)
		}
	}
}

func TestBisectLandsOnlyWhatPassedAndBlamesOnlyWhatFailedTwice(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		links := 1 + random.IntN(20)
		passed := map[int]int{}
		failed := map[int]int{}
		found, _ := bisect(links, func(n int) (bool, error) {
			passes := random.IntN(2) == 0
			if passes {
				passed[n]++
			} else {
				failed[n]++
			}
			return passes, nil
		})
		if found.broken {
			if failed[0] == 0 || passed[0] > 0 {
				t.Fatalf("seed %d: the target is blamed, after passes %v and failures %v", seed, passed, failed)
			}
		} else if passed[found.good] == 0 || found.good < links && failed[found.good+1] < 2 {
			t.Fatalf("seed %d: %+v of %d, after passes %v and failures %v", seed, found, links, passed, failed)
		}
	}
}

func TestACheckThatCouldNotRunEndsTheSearch(t *testing.T) {
	lost := errors.New("no checkout")
	for good := range 4 {
		for at, met := 1, true; met; at++ {
			runs := 0
			_, err := bisect(4, func(links int) (bool, error) {
				runs++
				if runs == at {
					return true, lost
				}
				return links <= good, nil
			})
			met = runs >= at
			if met && (!errors.Is(err, lost) || runs > at) {
				t.Errorf("with %d good and run %d lost, there were %d runs and the error %v", good, at, runs, err)
			}
		}
	}
}
