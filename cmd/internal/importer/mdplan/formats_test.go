package mdplan

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/testkit"
)

func TestAFormatIsToldByItsMarks(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{".kiro/specs/a/tasks.md", "- [ ] 1. Read", "kiro"},
		{"", "- [ ] 1. Read\n  - _Requirements: 1.1_", "kiro"},
		{"openspec/changes/a/tasks.md", "- [ ] Read", "openspec"},
		{"", "## 1. Base\n- [ ] 1.1 Read", "openspec"},
		{"", "## Phase 1\n- [ ] T001 Read", "spec-kit"},
		{"", "- [ ] Task: Read", "conductor"},
		{"", "## Phase 1: Base\nPlans:\n- [ ] 01-01: Read", "gsd"},
		{"", "<tasks>\n<task type=\"auto\">\n<name>Read</name>\n</task>\n</tasks>", "gsd"},
		{"", "> **For Claude:** use superpowers:executing-plans\n### Task 1: Read", "superpowers"},
		{"", "## Validation Commands\n### Task 1: Read", "ralphex"},
		{"PLAN.md", "- [ ] 1. Read", "markdown"},
	} {
		p, err := Read(c.text, Options{Path: c.path})
		testkit.Must(t, err)
		testkit.Same(t, c.text, p.Format, c.want)
		testkit.Same(t, c.text, shape(p), "Read")
	}
}

const kiroTasks = `- [ ] 1. Parts
  - [~] 1.1 Parser
    - [ ] Take a line
    - _Requirements: 1.2_
  - [ ] 1.2 Store
  - [ ]\* 1.3 Fuzz
- [ ] 2. Checkpoint - all is well
- [-] 3. Wiring
- [ ] 3.1 Handler
- [ ] 3.2 Flags
`

func kiroGraph(waves string) string {
	return kiroTasks + "## Task Dependency Graph\n```json\n{\"waves\": " + waves + "}\n```\n"
}

func TestKiro(t *testing.T) {
	const inOrder = "Parts, Parser in Parts, Store in Parts <Parser, Fuzz (backlog) <Store, Checkpoint <Parts, Wiring <Checkpoint, Handler in Wiring, Flags in Wiring <Handler"
	const inWaves = "Parts, Parser in Parts, Store in Parts <Parser <Flags, Fuzz (backlog) <Parser <Flags, Checkpoint <Parser <Store, Wiring, Handler in Wiring <Store, Flags in Wiring"
	checkShapes(t, []shapeCase{
		{"in order", kiroTasks, inOrder},
		{"waves", kiroGraph(`[{"id": 0, "tasks": ["1.1", "3.2"]}, {"id": 1, "tasks": ["1.2", "1.3"]}, {"id": 2, "tasks": ["3.1"]}]`), inWaves},
		{"waves as lists, with parents", kiroGraph(`[["1", 1.1, 3.2], ["1.2", "1.3"], ["3.1"]]`), inWaves},
		{"a graph that leaves out work", kiroGraph(`[["1.2", "3.1", "3.2"]]`), inOrder},
		{"a graph with an unknown task", kiroGraph(`[["9.9"]]`), inOrder},
		{"a broken graph", kiroGraph(`[[`), inOrder},
		{"only optional parts are left", "- [ ] 1. Parts\n  - [x] 1.1 Parser\n  - [ ]* 1.2 Fuzz\n- [ ] 2. Wiring", "Parts (done), Parser (done) in Parts, Fuzz (backlog), Wiring"},
	})
	for _, waves := range []string{`[["1.2", "3.1", "3.2"]]`, `[["9.9"]]`, `[[`} {
		listed := fmt.Sprint(read(t, kiroGraph(waves), plan.AsWritten).Skipped)
		testkit.Same(t, listed, strings.Contains(listed, "the graph of waves"), true)
	}
}

func TestConductor(t *testing.T) {
	p := read(t, `## Phase 1: Store [checkpoint: 0c4d5e6]
- [x] Task: Add rows (1a2b3c4)
- [~] **Task:** Sort rows 20270101
    - [x] By name
    - [ ] By date
- [ ] Task: Conductor - User Manual Verification 'Store'
## Phase 2: Screen
- [ ] Task: Draw
### Verification
- [ ] It is dark`, plan.AsWritten)
	testkit.Same(t, "shape", shape(p), "Add (done), Sort, Conductor (backlog) <Sort, Draw <Sort")
	testkit.Same(t, "a title less its commit", p.Tasks[0].Title, "Add rows")
	testkit.Same(t, "a title with a number", p.Tasks[1].Title, "Sort rows 20270101")
	testkit.Same(t, "milestone", p.Tasks[0].Milestone, "Phase 1: Store")
	testkit.Same(t, "steps", strings.Contains(p.Tasks[1].Body, "By date"), true)
	testkit.Same(t, "the phase's criteria", strings.Contains(p.Tasks[3].Body, "It is dark"), true)
}

const roadmapText = `# Roadmap: Notes
## Phases
- [x] **Phase 1: Base** - shipped
- [ ] **Phase 2: Store** - tables
- [ ] **Phase 3: Search** - an index
- [ ] **Phase 4: Export** - files
## Phase Details
### Phase 02: Store
**Depends on**: Phase 1
**UAT Criteria:**
- [ ] It starts

Plans:
- [ ] 02-01-PLAN.md — Tables
- [ ] 02-02-PLAN.md — Rows
- [ ] 02-03-PLAN.md — Cells
- [ ] 02-04-PLAN.md — Views
### Phase 3: Search
**Depends on**: Phase 2 (the tables)
Plans:
- [ ] 03-01: TBD
### Phase 2.1: Backup (INSERTED)
**Depends on**: Nothing
### Phase 999.1: Themes
`

func TestGSD(t *testing.T) {
	testkit.Same(t, "the roadmap alone", shape(read(t, roadmapText, plan.AsWritten)),
		"Base (done), Tables, Rows <Tables, Cells <Rows, Views <Cells, Backup, Search <Views, Export <Views <Backup <Search, Themes (backlog) <Export")
	file := func(fields string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("---\r\n" + fields + "\r\n---\r\n")}
	}
	p, err := Read(roadmapText, Options{Path: ".planning/ROADMAP.md", Folder: fstest.MapFS{
		"phases/02-store/02-01-PLAN.md":    file("wave: 1"),
		"phases/02-store/02-01-SUMMARY.md": {Data: []byte("Built it.")},
		"phases/02-store/02-02-SUMMARY.md": {Data: []byte("Tried.\n## Self-Check: FAILED\n")},
		"phases/02-store/02-02-PLAN.md":    file("wave: 2\r\nfiles_modified: [src/rows.go]"),
		"phases/02-store/02-03-PLAN.md":    file("wave: 2"),
		"phases/02-store/02-04-PLAN.md":    file("wave: 3\r\nautonomous: false"),
	}})
	testkit.Must(t, err)
	testkit.Same(t, "with its files", shape(p),
		"Base (done), Tables (done), Rows, Cells, Views (backlog) <Rows <Cells, Backup, Search <Views, Export <Views <Backup <Search, Themes (backlog) <Export")
	testkit.Same(t, "scope", p.Tasks[2].Scope, []string{"src/rows.go"})
	testkit.Same(t, "names its file", strings.Contains(p.Tasks[2].Body, "`.planning/phases/02-store/02-02-PLAN.md`"), true)
	checkShapes(t, []shapeCase{{
		"one plan", "<tasks>\n<task type=\"auto\">\n<name>Task 1: Read</name>\n</task>\n<task type=\"checkpoint:human-verify\">\n</task>\n" +
			"<task type=\"checkpoint:decision\">\n<name>Choose</name>\n</task>\n<task>\n<name>Print</name>\n</task>\n</tasks>\n- [ ] It builds",
		"Read, Checkpoint (backlog) <Read, Choose (backlog) <Read, Print <Choose",
	}})
}

func TestWhichHeadingsAreTasks(t *testing.T) {
	checkShapes(t, []shapeCase{
		{"tasks with steps", "## DoD\n- [ ] Fast\n### Task 1: Read\n- [x] open\n### Task 2: Sort\n- [x] by name\n- [ ] by date\n### Task 2.5: Cut", "Read (done), Sort, Cut <Sort"},
		{"stories", "## Epic 1\n### Story 1.1: Read\n### Story 1.2: Sort", "Read, Sort <Read"},
		{"tasks of stories", "## Story 1: Rows\n### Task 1: Read\n### Task 2: Sort", "Read, Sort <Read"},
		{"units", "### U1. Read\n### U2. Sort", "Read, Sort <Read"},
		{"milestones", "## Milestone 1: Read ✅\nText.\n## Milestone 2: Sort\n## Milestone 3: Cut", "Read (done), Sort, Cut <Sort"},
		{"numbers in a phase", "## Phase 1\n### 1.1 Read\n- [ ] open\n### 1.2 Sort\n## Phase 2: Cut", "Read, Sort <Read, Cut <Sort"},
		{"numbers in a plan", "# Plan\n## 1. Read\n## 2. Sort", "Read, Sort <Read"},
		{"the chapters of a document", "# Plan\n## 1. Overview\n## 2. Rows\n## 3. Risks", ""},
		{"requirements", "# Plan\n## FR-1: Read\n## FR-2: Sort", ""},
		{"steps at the level of their task", "### Task 1: Read\n### Step 1: Open\n### Task 2: Sort\n### Step 1: Compare", "Read, Sort <Read"},
		{"a list of the phases", "## Progress\n- [x] Phase 1: Read\n- [ ] Phase 2: Sort\n## Phase 1: Read\n## Phase 2: Sort", "Read (done), Sort"},
		{"phases told twice", "## Outline\n### Phase 1: Base\n## Detail\n### Phase 1: Base\n- [ ] Read\n### Phase 2: Sort", "Read, Sort <Read"},
		{"a timeline", "## Phase 1\n- [ ] Read\n## Timeline\n### Week 1\nSoon.", "Read"},
		{"criteria of phases", "## Phase 1: Read\n## Phase 2: Sort\n## Success criteria (v1)\n### Phase 1\n- [ ] Fast", "Read, Sort <Read"},
		{"a phase whose checkboxes are its tests", "## Phase 1: Read\n#### Tasks\n1. Open\n#### Tests\n- [ ] Fast\n## Phase 2: Sort", "Read, Sort <Read"},
		{"steps in another language", "### Faza 1\n#### Krok 1.1: Read\n#### Krok 1.2: Sort", "Read, Sort <Read"},
		{"a numbered list of steps", "## Goals\n1. Speed\n## Implementation steps\n1. Read\n   - by line\n2. Sort", "Read, Sort <Read"},
		{"dated progress", "## Progress\n- [ ] (2027-01-01) Read\n- [ ] (2027-01-01) Sort\n## Plan of Work\n1) Read\n2) Sort", "Read, Sort <Read"},
		{"ids of any shape", "### Task UI-1: Read\n### Task API-001: Sort\n### Task P0-T01: Cut", "Read, Sort <Read, Cut <Sort"},
		{"phases with odd numbers", "## Phase 1: Read\n## Phase 2+3: Sort\n## Final Phase: Cut", "Read, Sort <Read, Cut <Sort"},
		{"the steps of a guide", "## Phase 1: Read\n## Phase 2: Sort\n## Quick start\n### Step 1: Install\n### Step 2: Run", "Read, Sort <Read"},
		{"a phase in prose", "## Phase 1: Read\nRewrite it.\n**Testing:**\n- [ ] It is fast\n## Phase 2: Sort", "Read, Sort <Read"},
		{"dated ticks", "## Progress\n- [x] (2027-01-01 10:00Z) Milestone 1: Read\n## Milestone 1: Read\n## Milestone 2: Sort", "Read (done), Sort"},
		{"numbered criteria", "## 1. Base\n- [ ] 1.1 Read\n## 2. Success criteria\n- [ ] 2.1 Fast\n## 3. More (out of scope)\n- [ ] 3.1 Sort", "Read, Sort (backlog) <Read"},
		{"a schedule after the tasks", "## 1. Base\n**Tasks:**\n- [ ] Read\n## Schedule\n### Week 1: Base\n### Week 2: Rest", "Read"},
		{"features with a schedule", "## Feature 1: Read\n## Feature 2: Sort (COMPLETED - Feb 2027)\n## Order\n### Phase A: Soon", "Read, Sort (done)"},
		{"features with phases", "## Feature 1: Rows\n## Building it\n### Phase 1: Read\n### Phase 2: Sort (opcional)", "Read, Sort (backlog) <Read"},
		{"a word in capitals", "## TASKS\n- [ ] Read\n- [ ] Sort", "Read, Sort"},
	})
}

func TestAFenceInAFenceCutsNoTask(t *testing.T) {
	for _, sample := range []string{"```md\n# Guide\n```sh\nmake\n```\n### Updating\n```", "```md\n```\n# a comment\n```\n```", "````\n```\n### Task 9: Sample\n```\n````"} {
		p := read(t, "# Guide\n### Task 1: Write\n"+sample+"\nLink it.\n### Task 2: Announce\n", plan.AsWritten)
		testkit.Same(t, sample, shape(p), "Write, Announce <Write")
		testkit.Same(t, sample, strings.Contains(p.Tasks[0].Body, "Link it."), true)
	}
}

func TestGroundRulesReachEveryTaskHoweverLongTheRestIs(t *testing.T) {
	p := read(t, "# Tags\n> **For agentic workers:** use superpowers:executing-plans for all tasks\n\n**Goal:** Let notes carry tags.\n## Background\n"+
		strings.Repeat("It has long been so. ", 1000)+"\n## Global Constraints\n- Add no dependency.\n### Task 1: Store\n### Task 2: List\n## Notes\nKeep lower case.", plan.AsWritten)
	for text, want := range map[string]bool{
		"Let notes carry tags.": true, "> - Add no dependency.": true, "Keep lower case.": true, `"Background" (line 5)`: true,
		"superpowers": false, "long been": false,
	} {
		testkit.Same(t, text, strings.Contains(p.Shared, text), want)
	}
	testkit.Same(t, "milestone", p.Tasks[0].Milestone, "")
}

func TestATitleInBoldOwnsTheTextBelowIt(t *testing.T) {
	p := read(t, "## Units\n- [ ] **Unit 1: Read**\n\n**Files:**\n- `rows.go`\n\n**Verification:**\n- [ ] It is fast\n\n- [ ] **Unit 2: Sort**\n\nBy name.", plan.AsWritten)
	testkit.Same(t, "tasks", len(p.Tasks), 2)
	testkit.Same(t, "scope", p.Tasks[0].Scope, []string{"rows.go"})
	testkit.Same(t, "criteria", p.Tasks[0].Criteria, []string{"It is fast"})
	testkit.Same(t, "blockers", p.Tasks[1].BlockedBy, []string{p.Tasks[0].ID})
	testkit.Same(t, "listed", len(p.Skipped), 0)
}

func TestTextAfterTheLastRuleIsForAll(t *testing.T) {
	p := read(t, "### Task 1: Read\n---\n### Task 2: Sort\nBy name.\n\n---\nNever touch production.", plan.AsWritten)
	testkit.Same(t, "shared", p.Shared, "> Never touch production.\n")
	testkit.Same(t, "its own", p.Tasks[1].Body, "By name.")
}

func TestAHeadingBetweenTasksIsListed(t *testing.T) {
	p := read(t, "### Task 1: Read\n### Cleaning up\n### Task 2: Sort", plan.AsWritten)
	testkit.Same(t, "listed", p.Skipped, []plan.Skip{{Line: 2, Reason: `"Cleaning up" names no task, so it is read as a part of the one above it`}})
}

func TestNotesOrderStories(t *testing.T) {
	const stories = "## Phase 1: User Story 1\n- [ ] T001 Read\n## Phase 2: User Story 2\n- [ ] T002 Sort\n## Dependencies\n"
	for note, want := range map[string]string{
		"- **US2**: Can start after the base - Builds on the rows of US1": "Read, Sort <Read",
		"- **User Story 2**:\n  - Needs parts of US1":                     "Read, Sort <Read",
		"- US1 is required for US2":                                       "Read, Sort <Read",
		"```\nUS1 --> US2\n```":                                           "Read, Sort <Read",
		"| Story | Depends on |\n|-|-|\n| US2 | US1 |":                    "Read, Sort <Read",
		"- **US2**: May use US1, but should be independently testable":    "Read, Sort",
		"- US1 and US2 can be built in parallel":                          "Read, Sort",
		"- **US2**: Can start after the base, and can run alongside US1":  "Read, Sort",
	} {
		testkit.Same(t, note, shape(read(t, stories+note, plan.AsWritten)), want)
	}
}

func TestOnePlanOfGSDKeepsItsPlaceInItsPhase(t *testing.T) {
	const text = "---\ndepends_on: [\"01-01\"]\nmust_haves:\n  truths: [It is fast]\n---\n<tasks>\n<task>\n<name>Read</name>\n</task>\n</tasks>"
	for summary, want := range map[string]string{"01-RESEARCH.md": "Read (backlog)", "01-01-SUMMARY.md": "Read", "01-02-SUMMARY.md": "Read (done)"} {
		p, err := Read(text, Options{Path: "01-02-PLAN.md", Folder: fstest.MapFS{summary: {Data: []byte("Built it.")}}})
		testkit.Must(t, err)
		testkit.Same(t, summary, shape(p), want)
		testkit.Same(t, "its criteria", strings.Contains(p.Shared, "It is fast"), true)
	}
	p := read(t, "## Phase 1\nPlans:\n- [ ] 01-01: Read\n- [ ] 01-02: Sort (wave 2, depends on 01)", plan.Parallel)
	testkit.Same(t, "a short id", shape(p), "Read, Sort <Read")
	testkit.Same(t, "title", p.Tasks[1].Title, "Sort (wave 2)")
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{
		kiroGraph(`[["1.1", "3.2"], ["1.2", "1.3"], ["3.1"]]`), roadmapText,
		"# Plan\n## Phase 1: Tests first\n- [ ] T001 [P] Test rows\n## Phase 2: User Story 1\n- [ ] T002 Read (after T001)\n  - [ ] T003 Write tests\n## Dependencies\n- US1 → Phase 1\n| a | Deps |\n| T002 | T001 |",
		"### Task 1: Write a failing test\n- [ ] 1.1 a\n---\n### Task 2: b (optional)\nBlocks: Task 1\n#### Task 2.1\n## Later\n1. [ ] c needs task 2",
	} {
		f.Add(text, 0)
	}
	f.Fuzz(func(t *testing.T, text string, order int) {
		p, err := Read(text, Options{Order: plan.Order(order & 3 % 3)})
		if err != nil {
			return
		}
		for _, task := range p.Tasks {
			if task.Line < 1 || task.Status == "" {
				t.Fatalf("bad task %+v", task)
			}
		}
	})
}
