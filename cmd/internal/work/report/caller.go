package report

import (
	"reflect"
	"slices"
	"sync"

	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/queue"
	"pullwork/selection"
)

// SameNeeds reports whether r, which is [Of] the view made, has the needs that it would have
// in another caller's view of that reading. Both views have to come from one [backlog.Shared].
func (r *Report) SameNeeds(made, other *backlog.View) bool {
	if made.Caller == other.Caller {
		return true
	}
	defer acceptSiblings(made)()
	suspects := slices.Concat(made.Concerning(made.Caller), made.Concerning(other.Caller))
	for i, record := range made.Records {
		// The needs of these depend on who has other items: the rest of its branch, or its blockers.
		if record.Returned() != nil || made.BlockersAddedOn(i) != "" {
			suspects = append(suspects, i)
		}
	}
	waiters := sync.OnceValue(func() map[int]int { return waitersOf(made) })
	for _, i := range suspects {
		_, inVain := backlog.IdleBlocker(made, i)
		_, inVainForOther := backlog.IdleBlocker(other, i)
		if inVain != inVainForOther {
			return false // so the waiters differ
		}
		if !reflect.DeepEqual(r.needIn(made, i, waiters), r.needIn(other, i, waiters)) {
			return false
		}
	}
	return true
}

// needIn is the need of item i in a view, or zero.
func (r *Report) needIn(v *backlog.View, i int, waiters func() map[int]int) Need {
	it := listedItem(v, i, r.help)
	it.waiters = waiters
	at := slices.IndexFunc(r.Queue, func(e queue.Entry) bool { return e.Record == it.record })
	if at >= 0 {
		it.entry = &r.Queue[at]
	}
	need := it.state.Need(it)
	if need == selection.NoNeed || need == selection.NeedPageCommit {
		return Need{Need: need}
	}
	return it.word(need)
}
