package mdplan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/testkit"
	"pullwork/selection"
)

func read(t *testing.T, text string, order plan.Order) *plan.Plan {
	t.Helper()
	p, err := Read(text, Options{Order: order})
	testkit.Must(t, err)
	testkit.Must(t, p.Normalize())
	return p
}

// shape has the first word of each task's title, its status unless that is todo, then its
// parent's after "in", and its unfinished blockers' after "<".
func shape(p *plan.Plan) string {
	titles := map[string]string{}
	finished := map[string]bool{}
	for _, task := range p.Tasks {
		finished[task.ID] = task.Status.Finished()
		titles[task.ID] = strings.Fields(task.Title)[0]
	}
	var tasks []string
	for _, task := range p.Tasks {
		words := titles[task.ID]
		if task.Status != selection.Todo {
			words += " (" + string(task.Status) + ")"
		}
		if task.Parent != "" {
			words += " in " + titles[task.Parent]
		}
		for _, id := range task.BlockedBy {
			if !finished[id] && !finished[task.ID] {
				words += " <" + titles[id]
			}
		}
		tasks = append(tasks, words)
	}
	return strings.Join(tasks, ", ")
}

func TestStatedBlockersHoldWithNoOrder(t *testing.T) {
	for text, want := range map[string]string{
		"- [ ] Read\n- [ ] Print\n":                                                      "Read, Print",
		"- [ ] Read\n  - [ ] Open\n":                                                     "Read, Open in Read",
		"- [ ] 2. Read\n- [ ] 2.1 Open\n":                                                "Read, Open in Read",
		"- [ ] 1.1 Read\n- [ ] 1.2 Print (after 1.1)\n":                                  "Read, Print <Read",
		"- [ ] Read files\n- [ ] Print (after Read files)\n":                             "Read, Print <Read",
		"- [ ] T1 Read\n- [ ] T2 Print\n  Deps: T1\n":                                    "Read, Print <Read",
		"- [ ] T1 Read\n- [ ] T2 Sort\n- [ ] T3 Cut\n- [ ] T4 Print, depends on T1-T3\n": "Read, Sort, Cut, Print <Read <Sort <Cut",
		"## Data\n- [ ] Read\n## API (after Data)\n- [ ] Print\n":                        "Read, Print <Read",
		"- [ ] T1 Read\n- [ ] T2 Print\n## Dependencies\n- T2 depends on T1\n":           "Read, Print <Read",
		"- [ ] 5. Read\n- [ ] 6. Logout after 5 minutes\n":                               "Read, Logout",
		"### Task 1: Read\n- [ ] Step 1: open\n- [ ] Step 2: close\n":                    "Read",
		"- [ ] Read\n```\n- [ ] Example\n```\n":                                          "Read",
		"- [ ] Read\n## Out of scope\n- [ ] Print\n":                                     "Read",
	} {
		testkit.Same(t, text, shape(read(t, text, plan.Parallel)), want)
		testkit.Same(t, "with CRLF, "+text, shape(read(t, strings.ReplaceAll(text, "\n", "\r\n"), plan.Parallel)), want)
	}
}

func TestAStatusThatIsNoPlainTickIsListed(t *testing.T) {
	for _, c := range []struct {
		text   string
		status selection.Status
		listed bool
	}{
		{"- [ ] Read\n", selection.Todo, false},
		{"- [x] Read\n", selection.Done, false},
		{"- [X] Read\n", selection.Done, false},
		{"- [ ] ~~Read~~\n", selection.Cancelled, false},
		{"- [?] Read\n", selection.Backlog, true},
		{"- [ ] Read ✅\n", selection.Done, true},
		{"- [ ] [BLOCKED] Read\n", selection.Blocked, true},
		{"- [ ] Read (deferred)\n", selection.Backlog, true},
		{"# Plan\n## Later\n- [ ] Read\n", selection.Backlog, true},
	} {
		p := read(t, c.text, plan.Parallel)
		testkit.Same(t, c.text, p.Tasks[0].Status, c.status)
		testkit.Same(t, "listed: "+c.text, len(p.Skipped) > 0, c.listed)
	}
}

func TestATaskKeepsItsTextItsCriteriaAndItsMilestone(t *testing.T) {
	p := read(t, "# Accounts\n## Phase 1\n- [ ] AUTH-4 Store users in `auth/users.go`\n\n  Hash the passwords.\n\n  Acceptance criteria:\n  - [ ] No plain text\n", plan.Parallel)
	if len(p.Tasks) != 1 {
		t.Fatalf("want one task, got %+v", p.Tasks)
	}
	task := p.Tasks[0]
	testkit.Same(t, "id", strings.ToLower(task.ID), "auth-4")
	testkit.Same(t, "line", task.Line, 3)
	testkit.Same(t, "milestone", task.Milestone, "Phase 1")
	testkit.Same(t, "scope", task.Scope, []string{"auth/users.go"})
	testkit.Same(t, "has its text", strings.Contains(task.Body, "Hash the passwords."), true)
	testkit.Same(t, "criteria", task.Criteria, []string{"No plain text"})
}

func TestTheHeadingsInAStoryRunInOrder(t *testing.T) {
	checkShapes(t, []shapeCase{{
		"though they name it", "## Phase 1: User Story 1\n### US1 data\n- [ ] T001 [US1] Read\n### US1 screen\n- [ ] T002 [US1] Draw\n" +
			"## Phase 2: User Story 2\n- [ ] T003 [US2] Sort\n## Phase 3: User Story 3\n- [ ] T004 [US3] Cut\n## Dependencies\n- **US3**: Depends on US1 or US2",
		"Read, Draw <Read, Sort, Cut <Draw <Sort",
	}})
}

func TestSpecKitImpliesAnOrder(t *testing.T) {
	p := read(t, `# Tasks: Search
## Phase 1: Setup
- [ ] T001 Begin
- [ ] T002 [P] Lint
- [ ] T003 [P] Format
- [ ] T004 Build
## Phase 2: User Story 1 - Find (Priority: P1)
- [ ] T005 [US1] Find
## Phase 3: User Story 2 - Rank (Priority: P2)
- [ ] T006 [US2] Rank
## Phase 4: Polish
- [ ] T007 Tidy
`, plan.AsWritten)
	testkit.Same(t, "format", p.Format, SpecKit)
	testkit.Same(t, "order", shape(p), "Begin, Lint <Begin, Format <Begin, Build <Lint <Format, Find <Build, Rank <Build, Tidy <Find <Rank")
	testkit.Same(t, "a story's priority", p.Tasks[4].Priority, 2)
	testkit.Same(t, "a story's label", slices.ContainsFunc(p.Tasks[4].Labels, func(label string) bool { return strings.EqualFold(label, "US1") }), true)
}

// The seeds are fixed, so that a failure can be repeated.
func TestEveryStatedBlockerIsReadAndNoneIsInvented(t *testing.T) {
	wordings := []string{" (after %s)", " (depends on %s)", "\n  Blocked by: %s", "\n  Deps: %s"}
	earlier := rapid.SliceOfN(rapid.IntRange(0, 1000), 1, 20)
	for seed := range 100 {
		var text strings.Builder
		var want []string
		for i, drawn := range earlier.Example(seed) {
			fmt.Fprintf(&text, "- [ ] T%d Job%d", i+1, i+1)
			words := fmt.Sprintf("Job%d", i+1)
			if blocker := drawn % (i + 1); blocker > 0 {
				fmt.Fprintf(&text, wordings[drawn%len(wordings)], "T"+strconv.Itoa(blocker))
				words += fmt.Sprintf(" <Job%d", blocker)
			}
			text.WriteString("\n")
			want = append(want, words)
		}
		testkit.Same(t, text.String(), shape(read(t, text.String(), plan.Parallel)), strings.Join(want, ", "))
	}
}
