package plan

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
