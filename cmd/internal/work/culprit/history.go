package culprit

const (
	// recentWorks is about how many of the latest works the rate of failure is taken from.
	recentWorks = 100
	// benefitOfDoubt is how many good works are assumed beside those seen, so that one early culprit does not make all look bad.
	benefitOfDoubt = 8
	// mostInARow is how many works may be blamed with no pass in between, before the machine is suspected.
	mostInARow = 2
)

// A History is how earlier searches went. Its zero value has seen none.
type History struct {
	works, culprits int
	// inARow counts the works that were blamed since the check last passed.
	inARow int
}

// SawPass notes that the check has passed outside a search.
func (h *History) SawPass() { h.inARow = 0 }

func (h *History) add(works, culprits int) {
	h.works += works
	h.culprits += culprits
	for h.works > recentWorks {
		h.works /= 2
		h.culprits /= 2
	}
}

// rate is the share of works that can be expected to fail, with what the present search has seen.
func (h *History) rate(works, culprits int) float64 {
	return float64(h.culprits+culprits) / float64(h.works+works+benefitOfDoubt)
}
