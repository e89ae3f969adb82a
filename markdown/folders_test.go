package markdown

import (
	"path"
	"strings"
	"testing"
)

func TestAFolderNamesItsTask(t *testing.T) {
	for path, want := range map[string]string{
		"search/task.md": "search todo", "search/TASK.md": "search todo", "web/search/Issue.MD": "search todo",
		"07-search/01-task.md": "07-search todo", "07-search/02-task.md": "02-task todo", "web/01-task.md": "01-task todo",
		"task.md": "task todo", "done/task.md": "task done", "done/search/task.md": "search done", "search-DONE/task.md": "search-DONE done",
		"testing/task.md": "testing todo", "roadmap/task.md": "roadmap todo",
		"archive/task.md": "archive todo", "07-Trash/task.md": "07-Trash todo", "archive-2025/task.md": "task cancelled",
		"archive/search/task.md": "search cancelled", "search/archive/task.md": "task cancelled",
		"auth/epic.md": "epic-auth todo", "done/auth/Epic.md": "epic-auth done", "epic.md": "epic todo", "done/epic.md": "epic done",
		"_template/task.md": "a template", "notes/search/task.md": "a note",
	} {
		it := parse(t, dialect(t, native), "tasks/"+path, "# A")
		got := it.ID + " " + it.Status
		if it.LeftOut != "" {
			got = it.LeftOut
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	equal(t, parse(t, dialect(t, native), "tasks/search/task.md", matter("id: T7")).ID, "T7")
	configured := detect(t, Options{Statuses: map[string]string{"Archive": "done"}})
	equal(t, parse(t, configured, "tasks/archive/task.md", "# A").Status, "done")
}

func TestWhatLiesInATasksFolderIsANote(t *testing.T) {
	d := dialect(t, native)
	owners := d.Owners()
	for _, path := range []string{"search/task.md", "cal/epic.md", "cal/35.md", "web/epic.md", "web/login.md", "task.md"} {
		owners.Add("tasks/" + path)
	}
	open := matter("status: open")
	for page, isNote := range map[[2]string]bool{
		{"search/analysis.md", "Status: Open"}: true, {"search/logs/monday.md", "# A"}: true,
		{"search/index-words.md", open}: false, {"search/parts/task.md", "# A"}: false, {"search/02-task.md", "# A"}: false,
		{"cal/35-analysis.md", "# A"}: true, {"cal/updates/35/stream-a.md", open}: true, {"cal/36.md", "# A"}: false,
		{"web/logout.md", "# A"}: false, {"other.md", "# A"}: false,
	} {
		it := parse(t, d, "tasks/"+page[0], page[1])
		owners.LeaveOut("tasks/"+page[0], &it)
		if (it.LeftOut == leftNote) != isNote {
			t.Errorf("%s is left out as %q", page[0], it.LeftOut)
		}
	}
}

func TestTheFoldersBesideItTellAnAreaFromAStatus(t *testing.T) {
	for beside, want := range map[string]string{
		"backend/a.md": "todo", "backend/api/a.md archive/a.md": "todo", "backend/a.md frontend/a.md done/a.md": "todo",
		"a.md": "verification", "todo/a.md done/a.md": "verification", "done/a.md epics/a.md": "verification",
		"templates/bug.md images/a.png review/a.md": "verification", "search/task.md export/task.md": "verification",
	} {
		pairs := []string{"tasks/v2/03-Testing/a.md", ""}
		for file := range strings.FieldsSeq(beside) {
			pairs = append(pairs, "tasks/v2/"+file, "")
		}
		d := detect(t, Options{}, pairs...)
		if got := parse(t, d, pairs[0], "# A").Status; got != want || d.InArea(pairs[0]) != (want == "todo") {
			t.Errorf("beside %s: got %s, want %s", beside, got, want)
		}
		configured := detect(t, Options{Statuses: map[string]string{"Testing": "review"}}, pairs...)
		equal(t, parse(t, configured, pairs[0], "# A").Status, "review")
	}
}

const phases = ".planning/phases"

func TestTheFilesOfAPhase(t *testing.T) {
	d := detect(t, Options{Board: phases})
	for name, isNote := range map[string]bool{
		"02-01-PLAN.md": false, "02-01-plan.md": false, "fix-login.md": false,
		"02-01-SUMMARY.md": true, "02-UAT.md": true, "02-01-UAT-results.md": true,
	} {
		if it := parse(t, d, phases+"/02-search/"+name, matter("status: open")); (it.LeftOut == leftNote) != isNote {
			t.Errorf("%s is left out as %q", name, it.LeftOut)
		}
	}
	text := matter(`depends_on: ["01", 01-02, 01-storage, 09-later]`) + "<objective>\r\nIndex words. Quickly.\n</objective>\n# Example\nStatus: Done\n"
	it := parse(t, d, phases+"/02-testing/02-03-PLAN.md", text)
	equal(t, []any{it.Title, it.Status, it.BlockedBy}, []any{"Index words", "todo", []string{"02-01", "01-02", "09-later"}})
	equal(t, parse(t, d, phases+"/02-search/PLAN.md", "# A").ID, "02-search")
}

func TestASummaryFinishesAPlanThatStatesNoStatus(t *testing.T) {
	d := detect(t, Options{Board: phases})
	path := phases + "/02-search/02-01-PLAN.md"
	for texts, want := range map[[2]string]string{
		{"# A", "# Built"}: "done", {"# A", matter("status: shipped")}: "done", {"# A", "Status: Open"}: "done", {"# A", "---\nbroken"}: "done",
		{"# A", matter("status: halted")}: "blocked", {"# A", matter("status: in progress")}: "blocked",
		{"# A", "\n"}: "todo", {matter("status: todo"), "# Built"}: "todo",
	} {
		plan := parse(t, d, path, texts[0])
		summary, _ := d.Parse(d.SummaryOf(path), []byte(texts[1]))
		plan.TakeSummary(&summary)
		if plan.Status != want {
			t.Errorf("%q: got %s, want %s", texts, plan.Status, want)
		}
	}
}

func TestPhasesAndWavesRunInOrder(t *testing.T) {
	d := detect(t, Options{Board: phases})
	var plans []Listed
	for _, plan := range [][2]string{
		{"02-01", "wave: 2"}, {"02-02", "wave: 1"}, {"02-03", "depends_on: []"}, {"02.1-01", "status: done"},
		{"10-01", "type: execute"}, {"10-02", "type: execute"}, {"9-01", "wave: 1"},
	} {
		phase, _, _ := strings.Cut(plan[0], "-")
		path := phases + "/" + phase + "-x/" + plan[0] + "-PLAN.md"
		plans = append(plans, Listed{path, new(parse(t, d, path, matter(plan[1])))})
	}
	after := OrderPhases(plans)
	for i, earlier := range [][]int{{1, 2}, nil, nil, nil, {6}, {4}, {0}} {
		var want []string
		for _, j := range earlier {
			want = append(want, plans[j].Path)
		}
		equal(t, after[plans[i].Path], want)
	}
}

func TestOnlyANumberThatEpicsShareGetsItsEpicsName(t *testing.T) {
	o := Options{Board: "epics"}
	auth := []string{"epics/auth/001.md", "# A", "epics/auth/002.md", "# A", "epics/auth/003.md", "# A"}
	alone := detect(t, o, auth...)
	for _, other := range []string{"epics/bill", "epics/archived/bill"} {
		d := detect(t, o, append(auth, other+"/001.md", "# A", other+"/002.md", matter("id: B2"))...)
		for path, want := range map[string]string{auth[0]: "001-auth", other + "/001.md": "001-bill", auth[2]: "002", auth[4]: "003"} {
			equal(t, parse(t, d, path, "# A").ID, want)
		}
		equal(t, d.Fingerprint() == alone.Fingerprint(), false)
	}
	equal(t, parse(t, alone, auth[0], "# A").ID, "001")
}

func TestWhatBelongsWithAPage(t *testing.T) {
	for page, want := range map[string][2]string{
		"tasks/search/task.md":         {"mock.png spec.md", ".DS_Store"},
		"tasks/cal/35.md":              {"35-analysis.md epic.md", "36.md 36-analysis.md"},
		"tasks/task.md":                {"", "epic.md other.md"},
		phases + "/02-x/02-01-PLAN.md": {"02-CONTEXT.md 02-RESEARCH.md", "02-02-PLAN.md 02-UAT.md"},
	} {
		dir := path.Dir(page)
		pairs := []string{page, ""}
		for name := range strings.FieldsSeq(want[0] + " " + want[1]) {
			pairs = append(pairs, dir+"/"+name, "")
		}
		board, _, _ := strings.Cut(page, "/")
		found := detect(t, Options{Board: board}).Companions(files(pairs...), page)
		equal(t, strings.ReplaceAll(strings.Join(found, " "), dir+"/", ""), want[0])
	}
}

func TestAFailedSelfCheckFinishesNothing(t *testing.T) {
	for summary, want := range map[string]bool{
		"# Built": true, "## Self-Check: PASSED\nFailed tests: 0": true, "": false, matter("status: halted"): false,
		"## Self-Check: FAILED": false, "\ufeff**self check:** ❌ Failed (2 files)\r\n": false, "## Self-Check\n\nResult: **FAILED**": false,
		matter("status: complete") + "## Self-Check: FAILED": false, "---\nbroken\n## Self-Check: FAILED": false,
		"## Self-Check: FAILED\n## Self-Check: PASSED": true, "```\n## Self-Check: FAILED\n```": true,
		"## Self-Check\nNothing says `Self-Check: FAILED`.\nFailed tests: 0": true,
	} {
		if got := SummaryFinishes([]byte(summary)); got != want {
			t.Errorf("%q finishes its plan: %v", summary, got)
		}
	}
}

func TestPhase999IsForLater(t *testing.T) {
	d := detect(t, Options{Board: phases})
	idea := Listed{Path: phases + "/999.1-x/999.1-01-PLAN.md"}
	idea.Item = new(parse(t, d, idea.Path, "# A"))
	freed := Listed{Path: phases + "/999.2-y/999.2-01-PLAN.md"}
	freed.Item = new(parse(t, d, freed.Path, matter("status: todo")))
	equal(t, []string{idea.Item.Status, freed.Item.Status}, []string{"backlog", "todo"})
	equal(t, OrderPhases([]Listed{idea, freed})[freed.Path], nil)
	idea.Item.TakeSummary(&Item{})
	equal(t, idea.Item.Status, "done")
}

func TestAPhaseWithNoPlansHoldsBackLaterOnes(t *testing.T) {
	const roadmap, notes = ".planning/ROADMAP.md", phases + "/02-b/02-CONTEXT.md"
	first := Listed{phases + "/01-a/01-01-PLAN.md", &Item{Status: "todo"}}
	third := Listed{phases + "/03-c/03-01-PLAN.md", &Item{Status: "todo"}}
	d := detect(t, Options{Board: phases})
	for _, c := range []struct {
		want  string
		files []string
	}{
		{"02", []string{notes, ""}},
		{"2.1", []string{roadmap, "- [ ] **Phase 1: A**\r\n- [ ] **Phase 2.1: B**\r\n- [ ] **Phase 3: C**\r\n"}},
		{"", []string{notes, "", roadmap, "- [x] **Phase 2: B**"}},
		{"", []string{notes, "", roadmap, "- [ ] ~~Phase 2: B~~"}},
		{"", []string{phases + "/02-b/02-SUMMARY.md", "", roadmap, "- [ ] Phase 2: B"}},
		{"", []string{phases + "/04-d/04-CONTEXT.md", ""}},
	} {
		awaited := d.AwaitPlanning(files(c.files...), []Listed{first, third})
		if awaited[third.Path] != c.want || awaited[first.Path] != "" {
			t.Errorf("with %q: got %v, want %q", c.files, awaited, c.want)
		}
	}
	passed := Listed{phases + "/03-c/03-02-PLAN.md", &Item{Status: "done"}}
	equal(t, len(d.AwaitPlanning(files(notes, ""), []Listed{third, passed})), 0)
	equal(t, len(detect(t, Options{Board: phases + "/03-c"}).AwaitPlanning(files(notes, ""), []Listed{third})), 0)
}
