package mdplan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/testkit"
	"pullwork/selection"
)

type shapeCase struct{ name, text, want string }

func checkShapes(t *testing.T, cases []shapeCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			testkit.Same(t, "shape", shape(read(t, c.text, plan.AsWritten)), c.want)
			testkit.Same(t, "with CRLF", shape(read(t, strings.ReplaceAll(c.text, "\n", "\r\n"), plan.AsWritten)), c.want)
		})
	}
}

func TestWhatRunsInOrder(t *testing.T) {
	checkShapes(t, []shapeCase{
		{"a flat checklist", "- [ ] Read\n- [ ] Sort", "Read, Sort"},
		{"topics", "# TODO\n## Bugs\n- [ ] Read\n## Docs\n- [ ] Sort", "Read, Sort"},
		{"the parts of a plan", "# Export plan\n## Base\n- [ ] Read\n## Release\n- [ ] Sort", "Read, Sort <Read"},
		{"numbers", "1. [ ] Read\n2. [ ] Sort\n3. [ ] Print", "Read, Sort <Read, Print <Sort"},
		{"phases", "## Phase 1\n- [ ] Read\n- [ ] Sort\n## Phase 2\n- [ ] Print", "Read, Sort <Read, Print <Sort"},
		{"phases in bold", "**Phase 1: Base**\n- [ ] Read\n\n**Phase 2: Top**\n- [ ] Print", "Read, Print <Read"},
		{"phases in another language", "## Etap 1: Baza\n- [ ] Read\n## Etap 2: Reszta\n- [ ] Print", "Read, Print <Read"},
		{"a finished task between", "- [ ] 1. Read\n- [x] 2. Sort\n- [ ] 3. Print", "Read, Sort (done), Print <Read"},
		{"an open part of a finished task", "- [x] 1. Read\n  - [ ] 1.1 Open\n- [ ] 2. Print", "Read (done), Open in Read, Print <Open"},
		{"parallel marks", "- [ ] 1. Read\n- [ ] 2. Sort (parallel)\n- [ ] 3. [P] Cut\n- [ ] 4. Print", "Read, Sort <Read, Cut <Read, Print <Sort <Cut"},
		{"a parallel phase", "## Phase 1 (parallel)\n- [ ] Sort\n- [ ] Cut\n## Phase 2\n- [ ] Print", "Sort, Cut, Print <Sort <Cut"},
		{"a test beside its code", "- [ ] 1. [P] Sort\n- [ ] 2. [P] Write tests for it", "Sort, Write <Sort"},
		{"dependencies", "- [ ] T1 Read\n- [ ] T2 Sort (after T1)\n- [ ] T3 Cut (after T1)", "Read, Sort <Read, Cut <Read"},
		{
			"a task that the dependencies leave out", "- [ ] T1 Read\n- [ ] T2 Sort (after T1)\n- [ ] T3 Cut (after T1)\n- [ ] T4 Ship",
			"Read, Sort <Read, Cut <Read, Ship <Read <Sort <Cut",
		},
		{
			"one dependency in a long plan", "- [ ] T1 Read\n- [ ] T2 Sort\n- [ ] T3 Cut\n- [ ] T4 Print (after T1)\n- [ ] T5 Ship",
			"Read, Sort <Read, Cut <Sort, Print <Read <Cut, Ship <Print",
		},
		{
			"a blocker that stands later", "- [ ] T1 Read\n- [ ] T2 Sort (after T4)\n- [ ] T3 Cut\n- [ ] T4 Print\n- [ ] T5 Ship",
			"Read, Sort <Read <Print, Cut <Read, Print <Cut, Ship <Sort <Print",
		},
		{
			"phases that give dependencies", "## Phase 1\n- [ ] Read\n## Phase 2\nDepends on: Phase 1\n- [ ] Sort\n## Phase 3\nDepends on: Phase 1\n- [ ] Cut\n## Phase 4\n**Depends on**: Phases 2-3\n- [ ] Ship",
			"Read, Sort <Read, Cut <Read, Ship <Sort <Cut",
		},
		{"checkboxes under numbers", "1. Base\n   - [ ] Read\n2. Top\n   - [ ] Print", "Read, Print <Read"},
		{"a prerequisite that stands later", "### Task 1: Print\n**Prerequisites:** Task 2\n### Task 2: Read", "Print <Read, Read"},
		{"a blocker that is a step", "## Task 1: Read\n- [ ] 1.1 Open\n- [ ] 1.2 Close\n  - _Depends: 1.1_\n## Task 2: Print\nDepends on: 1.2", "Read, Print <Read"},
		{
			"a table of dependencies", "- [ ] T1 Read\n- [ ] T2 Sort\n- [ ] T3 Cut\n## Order\n| Task | Depends on |\n|-|-|\n| T2 | T1 |\n| T3 | T1 |",
			"Read, Sort <Read, Cut <Read",
		},
		{
			"a phase that states nothing", "## Phase 1: Read\nDepends on: nothing\n## Phase 2: Sort\n## Phase 3: Ship\nDepends on: Phases 1-2",
			"Read, Sort <Read, Ship <Read <Sort",
		},
		{"libraries are no blockers", "### Task 1: Read\n### Task 2: Sort\n**Dependencies:** zlib", "Read, Sort <Read"},
	})
}

func TestTheUserMayChooseTheOrder(t *testing.T) {
	const text = "- [ ] 1. [P] Read\n- [ ] 2. [P] Sort\n- [ ] 3. Cut\n- [ ] 4. Print\n- [ ] 5. Ship (after 1)"
	testkit.Same(t, "parallel", shape(read(t, text, plan.Parallel)), "Read, Sort, Cut, Print, Ship <Read")
	testkit.Same(t, "in order", shape(read(t, text, plan.InOrder)), "Read, Sort <Read, Cut <Sort, Print <Cut, Ship <Read <Print")
}

func TestAMentionIsABlocker(t *testing.T) {
	for text, want := range map[string]string{
		"- [ ] 1. Read\n- [ ] 2. Sort\n  Use the rows from task 1.":      "Read, Sort <Read",
		"- [ ] T1 Read, before T2\n- [ ] T2 Sort":                        "Read,, Sort <Read,",
		"- [ ] T1 Read once T2 is done\n- [ ] T2 Sort":                   "Read <Sort, Sort",
		"- [ ] Read the rows\n- [ ] Sort whatever read the rows returns": "Read, Sort <Read",
		"- [ ] Fix login\n- [ ] Fix login on phones":                     "Fix, Fix",
		"- [ ] T1 Read\n- [ ] T2 Sort\n  Runs in parallel with T1.":      "Read, Sort",
		"- [ ] 1.1 Read\n- [ ] 1.2 Sort\n  - _Requirements: 1.1_":        "Read, Sort",
	} {
		testkit.Same(t, text, shape(read(t, text, plan.Parallel)), want)
	}
}

func TestWhatIsSetAsideHoldsNothingUp(t *testing.T) {
	checkShapes(t, []shapeCase{
		{"optional", "- [ ] 1. Read\n- [ ] 2. Sort (optional)\n- [ ] 3. Print", "Read, Sort (backlog) <Read, Print <Read"},
		{"an optional part", "- [ ] 1. Read\n  - [ ]* 1.1 Fuzz\n- [ ] 2. Print", "Read, Fuzz (backlog) <Read, Print <Read"},
		{"for a person", "- [ ] 1. Read\n- [ ] 2. Manual testing on a phone\n- [ ] 3. Print", "Read, Manual (backlog) <Read, Print <Read"},
		{"a manual is no person", "- [ ] 1. Read\n- [ ] 2. Manual refresh button\n- [ ] 3. Update the manual", "Read, Manual <Read, Update <Manual"},
		{
			"a phase for later", "## Phase 1\n- [ ] Read\n## Phase 2: Future work\n- [ ] Sort\n- [ ] Cut\n## Phase 3\n- [ ] Print",
			"Read, Sort (backlog) <Read, Cut (backlog) <Sort, Print <Read",
		},
		{"but a stated blocker holds", "- [ ] 1. Read (manual)\n- [ ] 2. Print (after 1)", "Read (backlog), Print <Read"},
		{"with a reason", "- [ ] 1. Drop it (manual - needs the owner)\n- [ ] ~~2. Log~~ - moved\n- [ ] 3. ~~Print~~ Draw", "Drop (backlog), Log (cancelled), Print"},
		{"in no phase", "## Phase 1\n- [ ] Read\n## Phase 2\n- [ ] Sort\n## If it breaks\n- [ ] Revert", "Read, Sort <Read, Revert (backlog) <Sort"},
		{"partly done", "### Task 1: Read\n**Status:** 50% complete\n### Task 2: Sort\n**Status:** Done (abc1234) " + strings.Repeat("and so on ", 9), "Read, Sort (done)"},
		{"a title is no status", "# Backlog\n- [ ] Read", "Read"},
	})
}

func TestATestIsJoinedToItsCode(t *testing.T) {
	checkShapes(t, []shapeCase{
		{"a failing test", "- [ ] 1. Write a failing test for rows\n- [ ] 2. Read\n- [ ] 3. Print", "Read, Print <Read"},
		{"tests that lead a phase", "## Phase 1\n- [ ] Write tests for rows\n- [ ] Add unit tests for cells\n- [ ] Read\n- [ ] Sort\n- [ ] Run the suite", "Read, Sort <Read, Run <Sort"},
		{"a child that tests its parent", "- [ ] 1. Read\n  - [ ] 1.1 Write a property test\n- [ ] 2. Print", "Read, Print <Read"},
		{
			"phases of tests", "## Phase 1: Contract tests - must complete before 2\n### Rows\n- [ ] T001 Contract test for rows\n- [ ] T002 Verify all tests fail\n" +
				"## Phase 2: More tests\n- [ ] T003 Integration test for cells\n## Phase 3\n- [ ] T004 Read\n## Phase 4\n- [ ] T005 Serve\n## Phase 5: Polish\n- [ ] T006 Tidy",
			"Read, Serve <Read, Tidy <Serve",
		},
		{"a story's tests", "## Phase 1: User Story 1\n### Tests for User Story 1\n- [ ] T001 Add fixtures\n### Implementation\n- [ ] T002 Read", "Read"},
		{"tests after their code stay", "## Phase 1\n- [ ] Read\n- [ ] Write tests for rows\n- [ ] Print", "Read, Write <Read, Print <Write"},
		{"so do tests of finished code", "- [ ] 1. Write a failing test for rows\n- [x] 2. Read", "Write, Read (done)"},
		{"and a task with both", "### Task 1: Add failing tests\n- [ ] Step 1: See them fail\n- [ ] Step 2: Implement it\n### Task 2: Print", "Add, Print <Add"},
	})
	p := read(t, "- [ ] 1. Write a failing test in `rows_test.go`\n  Use an empty file.\n- [ ] 2. Read in `rows.go`", plan.AsWritten)
	testkit.Same(t, "its text is kept", strings.Contains(p.Tasks[0].Body, "Use an empty file."), true)
	testkit.Same(t, "scope", p.Tasks[0].Scope, []string{"rows.go", "rows_test.go"})
	testkit.Same(t, "listed", len(p.Skipped), 1)
	p = read(t, "- [ ] 1. Write failing tests\n  They must fail. Keep them fast.\n  - [ ] 1.1 Write a failing test for rows\n- [ ] 2. Read", plan.AsWritten)
	testkit.Same(t, "with a parent", shape(p), "Read")
	testkit.Same(t, "the parent's text is kept", strings.Contains(p.Tasks[0].Body, "Keep them fast."), true)
}

func TestManyEarlyTestsWaitForTheirCode(t *testing.T) {
	text := "## Phase 1: Tests first\n"
	for i := range 13 {
		text += fmt.Sprintf("- [ ] T%03d [P] Cover route%d in its test\n", i+1, i)
	}
	p := read(t, text+"## Phase 2: Core\n- [ ] T020 Read (depends on T002)\n## Phase 3: Wiring\nDepends on: Phase 1\n- [ ] T021 Serve\n## Phase 4: Polish\n- [ ] T022 Ship", plan.AsWritten)
	testkit.Same(t, "shape", shape(p), strings.Repeat("Cover <Serve, ", 13)+"Read, Serve <Read, Ship"+strings.Repeat(" <Cover", 13)+" <Serve")
}

// randomPlan has phases, parts, marks and statuses. With blockers, they follow a
// hidden order, so that they make no cycle themselves.
func randomPlan(random *rand.Rand, blockers bool) string {
	count := 2 + random.IntN(25)
	hidden := random.Perm(count)
	var text strings.Builder
	for i := range count {
		if random.IntN(5) == 0 {
			fmt.Fprintf(&text, "## Phase %d\n", i)
		}
		indent := ""
		if !blockers && i > 0 && random.IntN(3) == 0 {
			indent = "  "
		}
		fmt.Fprintf(&text, "%s- [%s] J%d: Job%d", indent, []string{" ", " ", " ", "x"}[random.IntN(4)], i, i)
		if other := random.IntN(count); blockers && hidden[other] < hidden[i] && random.IntN(2) == 0 {
			fmt.Fprintf(&text, " (after J%d)", other)
		} else if blockers && random.IntN(3) == 0 {
			fmt.Fprintf(&text, " like J%d", other)
		}
		text.WriteString([]string{"", "", "", "", " (optional)"}[random.IntN(5)] + "\n")
	}
	return text.String()
}

// workThrough finishes the ready tasks until there are none, and returns each round's.
func workThrough(p *plan.Plan) (rounds [][]plan.Task) {
	items := make([]selection.Item, len(p.Tasks))
	for i, task := range p.Tasks {
		items[i] = selection.Item{ID: task.ID, Status: task.Status, Parent: task.Parent, BlockedBy: task.BlockedBy}
	}
	for {
		graph := selection.NewGraph(items, "", strings.ToLower)
		var ready []int
		for i := range items {
			if graph.Ready(i) {
				ready = append(ready, i)
			}
		}
		if ready == nil {
			return rounds
		}
		var round []plan.Task
		for _, i := range ready {
			items[i].Status = selection.Done
			round = append(round, p.Tasks[i])
		}
		rounds = append(rounds, round)
	}
}

func TestANumberedPlanIsWorkedThroughOneTaskAtATime(t *testing.T) {
	for seed := range uint64(500) {
		text := randomPlan(rand.New(rand.NewPCG(seed, 1)), false)
		p := read(t, text, plan.AsWritten)
		left := 0
		for _, task := range p.Tasks {
			if task.Status == selection.Todo {
				left++
			}
		}
		rounds := workThrough(p)
		for _, round := range rounds {
			testkit.Same(t, "tasks at once in\n"+text, len(round), 1)
		}
		testkit.Same(t, "rounds of\n"+text, len(rounds), left)
	}
}

func TestTheOrderNeverMakesACycleOfSoundBlockers(t *testing.T) {
	for seed := range uint64(1000) {
		text := randomPlan(rand.New(rand.NewPCG(seed, 2)), true)
		p, err := Read(text, Options{Order: plan.Order(seed % 3)})
		testkit.Must(t, err)
		if err := p.Normalize(); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
	}
}
