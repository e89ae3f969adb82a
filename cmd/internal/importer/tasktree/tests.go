package tasktree

import (
	"slices"
	"strings"

	"pullwork/cmd/internal/importer/outline"
	"pullwork/cmd/internal/importer/plan"
	"pullwork/selection"
)

var (
	// writesTests is "Write unit tests for the store", "Contract test for GET /" and "Store -- tests".
	writesTests = plan.Pattern(`(?i)^(?:\[[^\]]*\]|[^\pL\pN])*(?:(?:write|add|create|implement|extend)\s+(?:[^\s,]+\s+){0,5}?|(?:[\w-]+\s+)?)tests?\b(?:[^/._-]|$)|` +
		`\s(?:--|[-–—])\s(?:\w+ ){0,2}tests$`)
	alsoBuilds = plan.Pattern(`(?i)\btests? (?:infra|framework|harness|set-?up|fixture|helper|util|runner|config|data|environment|project|director|mode|script|page|button|endpoint)|` +
		`\b(?:and|with|then|plus|&) (?:\w+ )?(?:tests?\b|implement)|^\W*(?:run|fix|update|remove|delete|move|split) `)
	writesFailing = plan.Pattern(`(?i)^\W*(?:write|add|create) (?:\w+ ){0,2}failing\b`)
	seesThemFail  = plan.Pattern(`(?i)^\W*(?:verify|confirm|ensure|run)\b[^.;]{0,40}\btests\b[^.;]{0,20}\bfail\b\W*(?:$|\(|as expected|before|initially)`)
	thenBuilds    = plan.Pattern(`(?i)(?:^\W*|\b(?:and|then) )(?:implement|make|fix)\b`)
	// redMark says that tests are to fail until the work is done.
	redMark  = plan.Pattern(`^\W*RED\b|(?i:\b(?:write|add|create)s? (?:\w+ ){0,2}failing\b|\bred phase|[\[(]red[\])]|\btests first\b|\btests \(tdd\)|\btests\b.*must complete before)`)
	mustFail = plan.Pattern(`(?i)\b(?:tests?|they|it|these)\b[^.,;]{0,30}\b(?:must|should|will|to) fail\b|\b(?:verify|confirm|ensure)\b[^.,;]{0,20}\b(?:tests?|they|it) fails?\b`)
	mustPass = plan.Pattern(`(?i)\bimplement\b|\bgreen\b|\bmake (?:\w+ ){1,2}pass|^[-*\[\] xX]*\W*step \d.*\bpass`)
)

// onlyTests reports whether a task writes tests and nothing else.
func (n *Node) onlyTests() bool {
	if n.Group || len(n.Children) > 0 {
		return false
	}
	if n.isUnder((*Node).leadsWithTests) {
		return true
	}
	if !plan.HasAny(n.Text, "test", "red", "spec") {
		return false
	}
	underRed := plan.HasAny(n.Text, "test", "spec") && n.isUnder(func(group *Node) bool { return redMark().MatchString(group.Text) })
	if (underRed || !n.Heading && (writesFailing().MatchString(n.Text) || seesThemFail().MatchString(n.Text))) && !thenBuilds().MatchString(n.Text) {
		return true
	}
	if alsoBuilds().MatchString(n.Text) {
		return false
	}
	steps := slices.DeleteFunc(slices.Clone(n.Detail), func(l outline.Line) bool {
		_, isBox := outline.BoxOf(l)
		return !isBox && (l.Code || !plan.HasAny(l.Text, "**step"))
	})
	return (writesTests().MatchString(n.Text) || redMark().MatchString(n.Text)) &&
		!slices.ContainsFunc(steps, func(l outline.Line) bool { return mustPass().MatchString(l.Text) })
}

func (n *Node) saysItFails() bool {
	return redMark().MatchString(n.Text) || slices.ContainsFunc(append([]outline.Line{{Text: n.Text}}, n.ownLines()...), func(l outline.Line) bool {
		return !l.Code && plan.HasAny(l.Text, "fail") && mustFail().MatchString(l.Text)
	})
}

// leadsWithTests reports whether n is "Tests for User Story 1", and stands before that story's other headings.
func (n *Node) leadsWithTests() bool {
	siblings := n.Parent.Children
	return n.Parent.Lead.Role == Stage && len(siblings) > 1 && siblings[0] == n && strings.HasPrefix(strings.ToLower(n.Text), "tests for ")
}

// isUnder reports whether one of the headings above n is as wanted.
func (n *Node) isUnder(wanted func(group *Node) bool) bool {
	for group := n.Parent; group.Group && group.Parent != nil; group = group.Parent {
		if wanted(group) {
			return true
		}
	}
	return false
}

func (n *Node) toDo() bool { return !n.Group && n.Task.Status == selection.Todo }

// joinTests joins the tasks that cannot pass a check on their own to the work that
// makes them pass.
func (t *Tree) joinTests() {
	for _, n := range t.Root.Tasks() {
		t.joinChildren(n)
	}
	if t.Sequence || t.Order == plan.InOrder {
		t.joinEarlyTests()
	}
	t.dropJoined(t.Root)
}

// joinChildren joins to a task the children that only test it. A parent is offered
// after its children, which would put the tests before the code.
func (t *Tree) joinChildren(parent *Node) {
	children := slices.DeleteFunc(slices.Clone(parent.Children), func(n *Node) bool { return n.apart() })
	isWork := func(n *Node) bool { return !n.onlyTests() }
	if !parent.toDo() || plan.HasAny(parent.Text, "test") && len(parent.Detail) == 0 || slices.ContainsFunc(children, isWork) {
		return
	}
	if writesTests().MatchString(parent.Text) && !alsoBuilds().MatchString(parent.Text) {
		return
	}
	for _, child := range children {
		if child.toDo() {
			t.join(child, parent)
		}
	}
}

// A step is a task with no parts, and whether it is a test that comes before its code.
type step struct {
	*Node
	// list is the phase or the task that it is in.
	list *Node
	// fails is true if the plan says that it does.
	test, fails, early bool
}

func (t *Tree) steps() []step {
	var steps []step
	testsLead := map[*Node]bool{}
	for _, n := range t.Root.Tasks() {
		if n.host != nil || n.Aside != "" || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.host == nil && !child.apart() }) {
			continue
		}
		s := step{Node: n, list: n.Parent, test: n.onlyTests()}
		for s.list.Group && s.list.Lead.Role == NoLead && s.list.Parent != nil {
			s.list = s.list.Parent
		}
		if _, seen := testsLead[s.list]; !seen {
			testsLead[s.list] = s.test && s.list.Parent != nil && !isAboutChecks(s.list)
		}
		s.fails = s.test && (n.saysItFails() || n.isUnder((*Node).saysItFails))
		s.early = s.fails || s.test && testsLead[s.list]
		steps = append(steps, s)
	}
	return steps
}

// joinEarlyTests joins a test to the task after it. Several tests pass only when all
// the work after them is done, so they are joined to the last of it.
func (t *Tree) joinEarlyTests() {
	// More would be too much for one item. They keep their own, and wait for the work.
	const mostJoined = 12
	for steps := t.steps(); len(steps) > 0; {
		if !steps[0].early {
			steps = steps[1:]
			continue
		}
		var tests []*Node
		lead := steps[0]
		for ; len(steps) > 0 && steps[0].test; steps = steps[1:] {
			if (steps[0].early || lead.isUnder((*Node).saysItFails)) && steps[0].toDo() {
				tests = append(tests, steps[0].Node)
			}
		}
		if len(steps) == 0 || steps[0].list != lead.list && !lead.fails {
			continue
		}
		host := hostAmong(workOf(steps, lead.list.Group && lead.list != steps[0].list), len(tests) > 1 || lead.Parent != steps[0].Parent && lead.Parent != t.Root)
		for _, test := range tests {
			switch {
			case host == nil:
			case len(tests) > mostJoined:
				t.putOff(test, host)
			default:
				t.join(test, host)
			}
		}
	}
}

// workOf returns the work that steps start with, up to the next test or the end of its
// list. For a whole phase of tests, it goes on through the phases that build on that.
func workOf(steps []step, wholePhase bool) []step {
	end := slices.IndexFunc(steps, func(s step) bool {
		goesOn := wholePhase && !s.list.Parallel && !isAboutChecks(s.list)
		return s.test || s.list != steps[0].list && !goesOn
	})
	if end < 0 {
		return steps
	}
	return steps[:end]
}

func isAboutChecks(list *Node) bool {
	return plan.HasAny(list.Text, "test", "verif", "valid", "polish", "quality", "doc")
}

// hostAmong returns the first open task of some work, or its last.
func hostAmong(steps []step, last bool) *Node {
	var host *Node
	for _, s := range steps {
		if !last && host != nil {
			break
		}
		if s.Open() && !onlyChecks().MatchString(s.Text) {
			host = s.Node
		}
	}
	if host != nil && last {
		host.Parallel = false
	}
	return host
}

var onlyChecks = plan.Pattern(`(?i)^\W*(?:run|verify|checkpoint|document)\b`)

// putOff has a test wait for its code, which then cannot wait for it, or for a heading over it.
func (t *Tree) putOff(test, code *Node) {
	t.wait(test, code)
	for n := test; n != nil; n = n.Parent {
		n.code = code
	}
	t.Plan.Skip(test.Line, "%s would fail if it came first, so it waits on %s", test.Task.ID, code.Task.ID)
}

func (t *Tree) join(test, host *Node) {
	test.host = host
	host.tests = append(host.tests, test)
	t.Plan.Skip(test.Line, "%s only writes tests, so it is a part of %s, which makes them pass", plan.Quote(test.Text), host.Task.ID)
}

// dropJoined takes the joined tasks out of the tree. What is empty without them goes where they went.
func (t *Tree) dropJoined(parent *Node) {
	for _, n := range parent.Children {
		if len(n.Children) == 0 {
			continue
		}
		last := n.Children[len(n.Children)-1]
		t.dropJoined(n)
		switch {
		case len(n.Children) > 0 || n.host != nil || last.host == n:
		case n.Group:
			n.host = last.host
		default:
			t.join(n, last.host)
		}
	}
	parent.Children = slices.DeleteFunc(parent.Children, func(n *Node) bool { return n.host != nil })
}
