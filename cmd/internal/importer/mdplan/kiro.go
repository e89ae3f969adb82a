package mdplan

import (
	"encoding/json"
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/tasktree"
	"pullwork/selection"
)

var (
	kiroRequirements = plan.Pattern(`^[-*]\s+[_*]Requirements?: *\d`)
	kiroOptional     = plan.Pattern(`^[-*]\s+\[.\]\\?\*\s+\d+\.`)
	checkpoint       = plan.Pattern(`(?i)check-?point`)
)

func isKiro(d *document) bool {
	return d.under(".kiro") || d.has("Requirement", kiroRequirements().MatchString) || d.has("*", kiroOptional().MatchString) || graphOf(d) != nil
}

// readKiro reads numbered tasks that run in order, or by the plan's graph of waves.
func readKiro(r *reader) {
	r.dialect = dialect{begun: "~-", steps: true}
	r.Sequence = true
	graph := graphOf(r.doc)
	if graph != nil {
		// The graph is for the order, and no agent has a use for it.
		graph.section.Lines = slices.DeleteFunc(graph.section.Lines, func(l outline.Line) bool { return l.Code })
	}
	r.readTasks()
	for _, n := range slices.Backward(r.Root.Tasks()) {
		// Kiro leaves a parent unticked for as long as an optional part is.
		required := slices.DeleteFunc(slices.Clone(n.Children), func(part *tasktree.Node) bool { return part.Aside != "" })
		if n.Open() && len(required) > 0 && strings.TrimSpace(outline.Join(n.Detail)) == "" && !slices.ContainsFunc(required, (*tasktree.Node).Open) {
			n.Task.Status = selection.Done
			r.Plan.Skip(n.Line, "%s is not ticked, but counts as done, since all its required parts are done", plan.Quote(n.Text))
		}
	}
	if graph != nil && r.Order != plan.InOrder {
		r.Graph = func() { graph.order(r.Tree) }
	}
}

// A graph is the JSON that says which tasks run side by side, wave after wave.
type graph struct {
	section *outline.Section
	line    int
	text    string
}

func graphOf(d *document) *graph {
	for _, s := range d.top.All() {
		at := slices.IndexFunc(s.Lines, func(l outline.Line) bool { return l.Code && strings.Contains(l.Text, `"waves"`) })
		if at < 0 || !tasktree.IsAboutOrder(s.Heading.Text) {
			continue
		}
		isFence := func(l outline.Line) bool {
			return !l.Code || strings.HasPrefix(l.Text, "```") || strings.HasPrefix(l.Text, "~~~")
		}
		start := at
		for start > 0 && !isFence(s.Lines[start-1]) {
			start--
		}
		end := at
		for end < len(s.Lines) && !isFence(s.Lines[end]) {
			end++
		}
		return &graph{s, s.Lines[at].Number, outline.Join(s.Lines[start:end])}
	}
	return nil
}

// A wave is the ids of its tasks. It is written as a list, or as an object with one.
type wave []taskID

func (w *wave) UnmarshalJSON(data []byte) error {
	if strings.HasPrefix(string(data), "[") {
		return json.Unmarshal(data, (*[]taskID)(w))
	}
	return json.Unmarshal(data, &struct {
		Tasks *[]taskID `json:"tasks"`
	}{(*[]taskID)(w)})
}

// A taskID is written as a string or as a number.
type taskID string

func (id *taskID) UnmarshalJSON(data []byte) error {
	*id = taskID(strings.Trim(string(data), `".`))
	return nil
}

// order makes each wave wait on the one before it. A graph that does not fit the
// tasks is listed, and they run in the order of the file, which Kiro keeps sound too.
func (g *graph) order(t *tasktree.Tree) {
	waves, fault := g.waves(t)
	if fault == "" {
		fault = leftOutWork(t, waves)
	}
	if fault != "" {
		t.Plan.Skip(g.line, "the graph of waves %s, so the tasks run in the order of the file", fault)
		return
	}
	t.Statements = tasktree.ReplaceOrder
	var front []*tasktree.Node
	for _, tasks := range waves {
		for _, n := range tasks {
			t.State(n, front...)
			for above := n.Parent; above != t.Root; above = above.Parent {
				t.State(above)
			}
		}
		if open := slices.DeleteFunc(slices.Clone(tasks), func(n *tasktree.Node) bool { return !n.Holds() }); len(open) > 0 {
			front = open
		}
	}
	// A checkpoint is in no wave, and waits on all that stands before it.
	var before []*tasktree.Node
	for _, n := range units(t.Root, waves) {
		if !n.listed {
			t.State(n.Node, before...)
		}
		if n.Holds() && !n.listed {
			before = nil
		}
		if n.Holds() {
			before = append(before, n.Node)
		}
	}
}

func (g *graph) waves(t *tasktree.Tree) (waves [][]*tasktree.Node, fault string) {
	var written struct {
		Waves []wave `json:"waves"`
	}
	if err := json.Unmarshal([]byte(g.text), &written); err != nil {
		return nil, "is not JSON of a known shape"
	}
	waveOf := map[*tasktree.Node]int{}
	for i, ids := range written.Waves {
		for _, id := range ids {
			n := t.WithLabel(string(id))
			if n == nil {
				return nil, "names " + plan.Quote(string(id)) + ", which is not a task"
			}
			// A test that was joined to its task stands for that, unless that is listed itself.
			if _, listed := waveOf[n]; !listed || n.Label == string(id) {
				waveOf[n] = i
			}
		}
	}
	waves = make([][]*tasktree.Node, len(written.Waves))
	for _, n := range t.Root.Tasks() {
		// A parent comes after its children, so theirs are the waves that count.
		byChildren := slices.ContainsFunc(n.Tasks(), func(child *tasktree.Node) bool {
			_, listed := waveOf[child]
			return listed && child.Aside == ""
		})
		if i, listed := waveOf[n]; listed && !byChildren {
			waves[i] = append(waves[i], n)
		}
	}
	return waves, ""
}

// A unit is a task that a graph lists, or one that it leaves out with all its parts.
type unit struct {
	*tasktree.Node
	listed bool
}

func units(root *tasktree.Node, waves [][]*tasktree.Node) []unit {
	listed := map[*tasktree.Node]bool{}
	for _, n := range slices.Concat(waves...) {
		listed[n] = true
	}
	var all []unit
	var visit func(parent *tasktree.Node)
	visit = func(parent *tasktree.Node) {
		for _, n := range parent.Children {
			if !listed[n] && slices.ContainsFunc(n.Tasks(), func(part *tasktree.Node) bool { return listed[part] && part.Aside == "" }) {
				visit(n)
			} else {
				all = append(all, unit{n, listed[n]})
			}
		}
	}
	visit(root)
	return all
}

// leftOutWork says which task is in no wave, though later ones may need it.
func leftOutWork(t *tasktree.Tree, waves [][]*tasktree.Node) string {
	var work *tasktree.Node
	for _, n := range units(t.Root, waves) {
		switch {
		case !n.Holds():
		case n.listed && work != nil:
			return "leaves out " + plan.Quote(work.Text)
		case !n.listed && work == nil && !checkpoint().MatchString(n.Text):
			work = n.Node
		}
	}
	return ""
}
