package markdown

import (
	"strings"
	"testing"
)

func TestAFolderNamesItsTask(t *testing.T) {
	for path, want := range map[string]string{
		"search/task.md": "search todo", "search/TASK.md": "search todo", "web/search/Issue.MD": "search todo",
		"07-search/01-task.md": "07-search todo", "07-search/02-task.md": "02-task todo", "web/01-task.md": "01-task todo",
		"task.md": "task todo", "done/task.md": "task done", "done/search/task.md": "search done", "search-DONE/task.md": "search-DONE done",
		"testing/task.md": "testing todo", "roadmap/task.md": "roadmap todo",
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
