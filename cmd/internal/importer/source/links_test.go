package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pullwork/cmd/internal/importer/plan"
	"pullwork/cmd/internal/importer/source"
)

func TestStoriesHaveTheOrderOfMarkdown(t *testing.T) {
	const open = ` "passes":false`
	checkTools(t, "ralph", []toolCase{
		{name: "one blocker that stands later", text: stories(`a "dependsOn":["d"]`, "b"+open, "c"+open, "d"+open),
			want: "a todo after:d; b todo; c todo after:b; d todo after:c"},
		{name: "the last states nothing", text: stories("a"+open, `b "dependsOn":["a"]`, `c "dependsOn":["a"]`, "d"+open),
			want: "a todo; b todo after:a; c todo after:a; d todo after:a,b,c"},
		{name: "an unknown blocker", text: stories("a"+open, `b "dependsOn":["Other-1"]`), want: "a todo; b todo after:Other-1,a"},
		{name: "words are no fields", text: `[{"id":"a","title":"Undo (done)","passes":false,"description":"Depends on: Redis"}]`, want: "a todo"},
	})
}

func TestAFailingTestIsJoinedToItsWork(t *testing.T) {
	const joined = "only writes tests"
	checkTools(t, "cursor", []toolCase{
		{name: "by its title", text: "---\ntodos:\n- Write failing test for tags\n- Add tags\n- Add tests for search\n---\n",
			want: "add-tags todo; add-tests-for-search todo after:add-tags", listed: []string{joined}},
		{name: "with its blockers", want: "a todo; c todo after:x,a", listed: []string{joined}, text: "---\ntodos:\n- {id: a, content: Store}\n" +
			"- {id: b, content: Write failing test, dependencies: [a, x]}\n- {id: c, content: Filter, dependencies: [b]}\n---\n"},
	})
	p := readTool(t, `{"userStories":[{"id":"1","title":"Write tests for tags","description":"They must fail for now.","acceptanceCriteria":["Empty tags are covered"]},
		{"id":"2","title":"Add **tags** (after lunch)","description":"One\n\n\n---\n  two","acceptanceCriteria":["Tags are kept"]}]}`, source.Options{})
	task := p.Tasks[0]
	want := []string{
		"2 todo", "Add **tags** (after lunch)", "Tags are kept|Empty tags are covered",
		"One\n\n\n---\n  two\n\n## Tests to write too, which pass when this item is done\n\n**Write tests for tags**\n\nThey must fail for now.",
	}
	if diff := cmp.Diff(want, []string{links(p), task.Title, strings.Join(task.Criteria, "|"), task.Body}); diff != "" {
		t.Error(diff)
	}
}

// issues makes a list of the owner's open issues, which are numbered from 1 and given as their bodies.
func issues(bodies ...string) string {
	var all []string
	for i, body := range bodies {
		all = append(all, fmt.Sprintf(`{"number":%d,"title":"Issue","author":{"login":"ann"},"url":"https://github.com/ann/shop/issues/%[1]d","body":%q}`, i+1, body))
	}
	return "[" + strings.Join(all, ",\n") + "]"
}

func TestBlockersInTheBodyOfAnIssue(t *testing.T) {
	for want, bodies := range map[string][]string{
		"1,2": {
			"Depends on #1 (the table) and #2 (the form)", "Depends on:\n- #1 table\n- #2 form", "## Blocked by\n\n- Table (#1)\n- Form (#2)",
			"It depends on these issues:\n1. Table, #1\n   with its index\n2. Form, #2", "### Dependencies\n#1\n#2", "**Blocking issues:** #1, #2",
			"Blocked by #1 for the table, and by #2 for the form", "- [ ] #1\n- [ ] Form #2", "_Depends on_ #1 and #2",
		},
		"2": {
			"Depends on [the form](https://github.com/Ann/shop/issues/2)", "Depends on the form in #2. #1 is alike.", "| Depends on | #2 |", "Depends on `#2`",
			"This requires the form from #2, see #1", "Depends on #2 but not #1", "- [x] #1\n- [ ] Form #2", "- Depends on:\n  - #2\n- Related: #1", "_Needs_ #2",
		},
		"ann/docs#2": {"Blocked by the guide in Ann/docs#2"},
		"": {
			"Not blocked by #1", "Blocked by: none, although #1 is near", "## Dependencies\nNone\n\n- #1", "`depends on #1`", "Colour code blocks #1 wrongly",
			"Depends on https://example.com/a/b#1", "Depends on #3",
		},
	} {
		for _, body := range bodies {
			p := readTool(t, issues("", "", body), source.Options{})
			if got := links(p); got != strings.TrimSuffix("1 todo; 2 todo; 3 todo after:"+want, " after:") || len(p.Skipped) > 0 {
				t.Errorf("%q gave %s, and listed %v", body, got, p.Skipped)
			}
		}
	}
}

func TestLinksBetweenTheBodiesOfIssues(t *testing.T) {
	cycle := []string{"would make a cycle"}
	const child = `{"number":2,"title":"Part","author_association":"OWNER","parent":{"number":1}}`
	family := func(parent, other string) string {
		return fmt.Sprintf(`[{"number":1,"title":"Whole","author_association":"OWNER","body":%q},%s,{"number":3,"title":"Other","author_association":"OWNER","body":%q}]`, parent, child, other)
	}
	checkTools(t, "github", []toolCase{
		{name: "blocks", text: issues("This blocks #2.", "Blocker for #3", "## Blocks\n- Form (#4)", ""), want: "1 todo; 2 todo after:1; 3 todo after:2; 4 todo after:3"},
		{name: "both ways", text: issues("Blocks #2", "Depends on #1. Blocks #9"), want: "1 todo; 2 todo after:1", listed: []string{"blocks #9"}},
		{name: "not in the list", text: issues("Depends on the form in #8", "It hangs waiting for a lock since #9"), want: "1 todo after:8; 2 todo", listed: []string{"may need #9"}},
		{name: "the plainer reading wins", text: issues("- [ ] Tell #2", "Depends on #1"), want: "1 todo; 2 todo after:1", listed: cycle},
		{name: "a ring", text: issues("Needs #2", "Needs #3", "Needs #1"), want: "1 todo after:2; 2 todo after:3; 3 todo", listed: cycle},
		{name: "a ring through a parent", text: family("- [ ] #2\n\nDepends on #3", "Needs #2"), want: "1 todo after:3; 2 todo of:1; 3 todo", listed: cycle},
		{name: "between a part and its whole", text: family("Blocks #3", "Needs #2"), want: "1 todo; 2 todo of:1; 3 todo after:1,2"},
	})
}

func TestBeadsThatOnlyCountTheirDependencies(t *testing.T) {
	const held = "does not name"
	checkTools(t, "beads", []toolCase{
		{name: "counted", text: `[{"id":"a","title":"A","dependent_count":1},{"id":"b","title":"B","dependency_count":2},
			{"id":"c","title":"C","status":"closed","dependency_count":1},{"id":"e","title":"E","issue_type":"epic","dependent_count":1}]`,
			want: "a todo; b backlog; c done; e backlog", listed: []string{held, held, "`bd export |"}},
		{name: "named too", text: `[{"id":"a","title":"A","issue_type":"epic","dependent_count":1},{"id":"b","title":"B","dependency_count":1,"dependencies":[{"depends_on_id":"a"}]}]`,
			want: "a todo; b todo after:a"},
	})
}

func TestALongChainOfIssuesThatIsStatedFromBothEnds(t *testing.T) {
	bodies := make([]string, plan.MaxTasks)
	for i := range bodies {
		bodies[i] = fmt.Sprintf("Depends on #%d. Blocks #%d", max(1, i), min(i+2, len(bodies)))
	}
	p := readTool(t, issues(bodies...), source.Options{})
	checkListed(t, p)
	if diff := cmp.Diff([]string{"9999"}, p.Tasks[9999].BlockedBy); diff != "" {
		t.Error(diff)
	}
}
