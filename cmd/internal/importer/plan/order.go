package plan

import (
	"slices"

	"pullwork/selection"
)

// An Order says what the place of a task in its plan means. Blockers that the
// plan states hold under each.
type Order int

// The orders.
const (
	// AsWritten runs numbered tasks and phases in order, unless the plan says otherwise.
	AsWritten Order = iota
	// InOrder makes every task wait on the one before it.
	InOrder
	// Parallel takes no order from the places of tasks.
	Parallel
)

// Sequence orders a flat list of tasks: each waits on the one before it, unless
// the plan states blockers or the order is Parallel.
func (p *Plan) Sequence(order Order) {
	p.normalizeIDs() // a link to an id that stands twice would skip the tasks between
	// Orders of one width sort rightly on boards that compare them as text.
	first := 1
	for first <= len(p.Tasks) {
		first *= 10
	}
	for i := range p.Tasks {
		p.Tasks[i].Order = first + i
	}
	statesBlockers := slices.ContainsFunc(p.Tasks, func(task Task) bool { return len(task.BlockedBy) > 0 })
	if order == InOrder || order == AsWritten && !statesBlockers {
		chain(p.Tasks)
	}
}

// chain makes each unfinished task wait on the last before it that is due to be
// done. A finished blocker would let it overtake the open tasks before that one,
// and a blocker in the backlog would hold it for ever.
func chain(tasks []Task) {
	previous := ""
	for i := range tasks {
		task := &tasks[i]
		if task.Status.Finished() {
			continue
		}
		if previous != "" {
			task.BlockedBy = append(task.BlockedBy, previous)
		}
		if task.Status != selection.Backlog {
			previous = task.ID
		}
	}
}
