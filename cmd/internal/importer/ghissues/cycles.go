package ghissues

import "pullwork/cmd/internal/importer/plan"

// mostSteps bounds the work of looking for cycles.
const mostSteps = 500 * plan.MaxLinks

// A waitGraph tells whether one more blocker would make a cycle. Each task is two
// events, its start and its end, since a child starts after its parent's blockers
// and ends before its parent.
type waitGraph struct {
	tasks []plan.Task
	index map[string]int
	// weighed has each waiter and blocker that a body has linked.
	weighed map[[2]int]bool
	// needs has the events that each event waits for.
	needs [][]int
	// awaited has the tasks that another waits for, or that are in a family.
	awaited []bool
	// visited has the number of the search that last came to each event.
	visited         []int
	searches, steps int
}

func start(task int) int { return 2 * task }
func end(task int) int   { return 2*task + 1 }

func newWaitGraph(tasks []plan.Task) *waitGraph {
	events := 2 * len(tasks)
	g := &waitGraph{
		tasks: tasks, index: map[string]int{}, weighed: map[[2]int]bool{},
		needs: make([][]int, events), awaited: make([]bool, len(tasks)), visited: make([]int, events),
	}
	for i := len(tasks) - 1; i >= 0; i-- { // the first of two with one number keeps it
		g.index[tasks[i].ID] = i
	}
	for i, task := range tasks {
		g.link(end(i), start(i))
		if parent, found := g.index[task.Parent]; found {
			g.link(start(i), start(parent))
			g.link(end(parent), end(i))
			g.awaited[i] = true
			g.awaited[parent] = true
		}
		for _, id := range task.BlockedBy {
			if blocker, found := g.index[id]; found {
				g.wait(i, blocker)
			}
		}
	}
	return g
}

// link has one event wait for another, unless either is of a finished task.
func (g *waitGraph) link(later, earlier int) {
	if !g.isPast(later) && !g.isPast(earlier) {
		g.needs[later] = append(g.needs[later], earlier)
	}
}

func (g *waitGraph) isPast(event int) bool { return g.tasks[event/2].Status.Finished() }

func (g *waitGraph) wait(waiter, blocker int) {
	g.link(start(waiter), end(blocker))
	g.awaited[blocker] = true
}

func (g *waitGraph) wouldCycle(waiter, blocker int) bool {
	g.searches++
	return g.awaited[waiter] && g.reaches(end(blocker), start(waiter))
}

func (g *waitGraph) reaches(from, to int) bool {
	g.visited[from] = g.searches
	for _, next := range g.needs[from] {
		g.steps++
		if next == to || g.visited[next] != g.searches && g.reaches(next, to) {
			return true
		}
	}
	return false
}
