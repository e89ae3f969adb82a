package land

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

// bisect finds how many links of a chain of n may land. passes runs the check on the first so many of them.
func bisect(n int, passes func(links int) (bool, error)) (found finding, err error) {
	try := func(links int) (passed bool) {
		if err == nil {
			passed, err = passes(links)
		}
		return passed && err == nil
	}
	for retries := range 2 {
		if try(n) {
			return finding{good: n, flaky: retries > 0}, err
		}
	}
	if !try(0) {
		return finding{broken: true}, err
	}
	bad := n
	for found.good+1 < bad && err == nil {
		middle := (found.good + bad) / 2
		if try(middle) {
			found.good = middle
		} else {
			bad = middle
		}
	}
	// Nobody is blamed for one failure. If it passes now, the search goes on from there.
	if bad < n && try(bad) {
		rest, restErr := bisect(n-bad, func(links int) (bool, error) {
			if links == 0 {
				return true, nil // as it has just done
			}
			return passes(bad + links)
		})
		return finding{good: bad + rest.good, flaky: true}, restErr
	}
	return found, err
}
