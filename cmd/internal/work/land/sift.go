package land

import (
	"slices"

	"pullwork/cmd/internal/work/api"
)

// A finding is how much of a chain may land.
type finding struct {
	// good is the length of a start of the chain that passed. The link after it, if
	// there is one, failed twice where the start did not.
	good int
	// broken is set if the bare target fails too, so that no link is to blame.
	broken bool
	// flaky is set if some commit failed and then passed.
	flaky bool
}

// sift searches a chain of n links. passes runs the check on the first so many of them.
func sift(n int, passes func(links int) (bool, error)) (found finding, err error) {
	try := func(links int) (passed bool) {
		if err == nil {
			passed, err = passes(links)
		}
		return passed && err == nil
	}
	for again := range 2 {
		if try(n) {
			return finding{good: n, flaky: again > 0}, err
		}
	}
	if !try(0) {
		return finding{broken: true}, err
	}
	bad := n
	for found.good+1 < bad && err == nil {
		if middle := (found.good + bad) / 2; try(middle) {
			found.good = middle
		} else {
			bad = middle
		}
	}
	// Nobody is blamed for one failure. If it passes now, the search goes on from there.
	if bad < n && try(bad) {
		rest, restErr := sift(n-bad, func(links int) (bool, error) {
			if links == 0 {
				return true, nil // as it has just done
			}
			return passes(bad + links)
		})
		return finding{good: bad + rest.good, flaky: true}, restErr
	}
	return found, err
}

// landChain lands the start of the chain that passes, and returns the work after it that does not.
func (r *round) landChain(chain []link) error {
	checker, err := r.openChecker()
	if err != nil {
		return err
	}
	defer checker.close()
	base := r.v.Target.SHA
	passes := func(n int) (bool, error) { return checker.passes(base, chain[:n]) }
	found, err := sift(len(chain), passes)
	if found.broken && err == nil && r.triedOnBroken() == nil {
		if sound, err := checker.passesAfresh(base); err != nil {
			return err
		} else if sound {
			r.warn(api.ReasonFlaky, "a check left ignored files that made the next one fail, so they were removed")
			found, err = sift(len(chain), passes)
			if err != nil {
				return err
			}
		}
	}
	if err != nil {
		return err
	}
	if err := r.confirmOpen(chain); err != nil {
		return err
	}
	if found.broken {
		return r.mend(checker, chain)
	}
	good := chain[:found.good]
	if found.flaky && !checker.flakyBySetUp() {
		r.warn(api.ReasonFlaky, "the check failed and then passed on the same commit, so it is flaky; see "+checker.lastFailure.Log)
	}
	if len(good) > 0 {
		if err := r.land(good, checker.ran[good[len(good)-1].commit].Log); err != nil {
			return err
		}
	}
	if len(good) == len(chain) {
		return nil
	}
	culprit := chain[len(good)]
	return r.returnFailed(culprit, checker.ran[culprit.commit])
}

// triedOnBroken is the work that a fleet has found not to mend the target as it is.
func (r *round) triedOnBroken() []string {
	if stuck := LastStop(r.ws); r.req.Fleet && stuck != nil && stuck.TargetSHA == r.v.Target.SHA {
		return stuck.Tried
	}
	return nil
}

// mend lands a piece of work that alone makes a broken target pass, if there is one.
func (r *round) mend(checker *checker, chain []link) error {
	base := r.v.Target.SHA
	failure := checker.ran[base]
	tried := r.triedOnBroken()
	for _, l := range chain {
		if len(chain) > 1 && !slices.Contains(tried, l.tip) {
			alone, _, err := r.merge(base, l.work)
			if err != nil {
				return err
			}
			if alone != nil {
				if passed, err := checker.passes(base, []link{*alone}); err != nil {
					return err
				} else if passed {
					if err := r.confirmOpen([]link{*alone}); err != nil {
						return err
					}
					return r.land([]link{*alone}, checker.ran[alone.commit].Log)
				}
			}
		}
		tried = append(tried, l.tip)
	}
	return &brokenTarget{checker.blameTarget(failure), tried}
}
