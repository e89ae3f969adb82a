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
// the plan gives dependencies or the order is Parallel.
func (p *Plan) Sequence(order Order) {
	p.normalizeIDs() // a link to an id that stands twice would skip the tasks between
	p.KeepPlaces()
	stating := 0
	forward := false // a blocker that stands later shows that the places mean nothing
	seen := map[string]bool{}
	for _, task := range p.Tasks {
		stating += min(1, len(task.BlockedBy))
		forward = forward || slices.ContainsFunc(task.BlockedBy, func(id string) bool { return !seen[Slug(id)] })
		seen[task.ID] = true
	}
	if order == InOrder || order == AsWritten && !forward && !GivesDependencies(stating, len(p.Tasks)-1) {
		chain(p.Tasks)
	}
}

// GivesDependencies reports whether enough tasks state their blockers for that to replace
// the order of the plan. A blocker here and there only adds to it.
func GivesDependencies(stating, couldState int) bool { return stating*2 >= couldState }

// KeepPlaces gives each task an order that sorts as the plan does.
func (p *Plan) KeepPlaces() {
	// Orders of one width sort rightly on boards that compare them as text.
	first := 1
	for first <= len(p.Tasks) {
		first *= 10
	}
	for i := range p.Tasks {
		p.Tasks[i].Order = first + i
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
