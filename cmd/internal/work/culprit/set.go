package culprit

import "slices"

// A Set is some works, by their places in the queue, in ascending order.
type Set []int

// Has reports whether a work is in the set.
func (s Set) Has(work int) bool {
	_, found := slices.BinarySearch(s, work)
	return found
}

// within reports whether other has every work of the set.
func (s Set) within(other Set) bool {
	return !slices.ContainsFunc(s, func(work int) bool { return !other.Has(work) })
}

// starts reports whether other begins with the set.
func (s Set) starts(other Set) bool {
	return len(s) <= len(other) && slices.Equal(s, other[:len(s)])
}

// without returns the works of the set that drop does not hold for.
func (s Set) without(drop func(work int) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), drop)
}

// through returns the start of the set that ends with one of its works.
func (s Set) through(work int) Set {
	at, _ := slices.BinarySearch(s, work)
	return s[:at+1]
}

func union(sets ...Set) Set {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

// everything is the set of a batch of some size.
func everything(size int) Set {
	all := make(Set, size)
	for work := range all {
		all[work] = work
	}
	return all
}
