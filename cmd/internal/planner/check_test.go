package planner

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/backlog"
)

func TestEachFaultOfAnAnswerIsNamed(t *testing.T) {
	ws := worktest.Open(t, worktest.Planned(t, "logo"), testkit.Person)
	view, err := backlog.Read(t.Context(), ws)
	testkit.Must(t, err)
	g := &ground{view: view, parent: none}
	with := func(keys string) string {
		for _, usual := range []string{`"id": "b"`, `"title": "Do B"`, `"criteria": ["B"]`} {
			if key, _, _ := strings.Cut(usual, " "); !strings.Contains(keys, key) {
				keys += ", " + usual
			}
		}
		return `{"items": [{"id": "a", "title": "Do A", "criteria": ["A"]}, {` + keys + `}]}`
	}
	good := with(`"blocked_by": ["A", "logo"], "scope": ["./src/", "src/**/*.go", "app/[id]/page.tsx"], "body": "Use ` + "```json" + `\n{}"`)
	for text, want := range map[string]string{
		good:                                   "",
		"So:\n```json\n" + good + "\n```\nOK?": "",
		"Here is {it}:\n" + good:               "",
		`{"items": [], "left_out": ["Done."]}`: "",
		with(`"body": "Add \@types/node, and match \\@"`): "",
		"I cannot.": "no JSON object",
		good + good: "one object",
		strings.Repeat("```\n"+good+"\n```\n", 2): "one object",
		`[]`:                "the answer has a JSON array where an object belongs",
		`{}`:                `no list "items"`,
		`{"items": []}`:     "it has no items",
		"{\"items\":\n[,]}": "broken on its line 2",
		`{"items": [` + strings.Repeat("{},", mostItems) + `{}]}`:  "the limit is 200",
		with(`"depends_on": ["a"]`):                                `unknown field "depends_on"`,
		with(`"blocked_by": ["a"], "blocked_by": []`):              `the key "blocked_by" twice`,
		with(`"hold": "Needs a key",` + "\n" + `"Hold": ""`):       `"Hold" twice in one object, on its line 2`,
		`{"items": [], ` + good[1:]:                                `the key "items" twice`,
		with(`"verify": "make"`):                                   "items.verify has a JSON string where a list belongs",
		with(`"id": "A"`):                                          "same id as item 1",
		with(`"id": "../"`):                                        "needs an id",
		with(`"title": " "`):                                       "needs a title",
		with(`"title": "do a"`):                                    "same title as item 1",
		with(fmt.Sprintf(`"title": %q`, view.Page(0).Item.Title)):  "has the title of logo",
		with(`"criteria": [" "]`):                                  `item 2 ("b") has no criteria`,
		with(`"body": "## Acceptance criteria\n- [x] B"`):          "ticked criteria",
		with(`"body": "` + strings.Repeat("x", longestItem) + `"`): "over 24 KiB",
		with(`"blocked_by": ["c"]`):                                `"c", an unknown blocker`,
		with(`"blocked_by": [""]`):                                 "an unknown blocker",
		with(`"blocked_by": ["b"]`):                                "a cycle",
		with(`"scope": ["src/../../x"]`):                           "not a path inside",
		with(`"scope": ["/etc/passwd"]`):                           "not a path inside",
		with(`"scope": ["~/x"]`):                                   "not a path inside",
		with(`"scope": ["C:/x"]`):                                  "not a path inside",
		with(`"scope": [".git/hooks"]`):                            "not a path inside",
		with(`"verify": [""]`):                                     "not one line",
		with(`"verify": ["make\nrm x"]`):                           "not one line",
		with(`"verify": ["rm x #\rmake"]`):                         "not one line",
		with(`"verify": ["make \u202e x"]`):                        "not one line",
	} {
		a, faults := readAnswer(text)
		if len(faults) == 0 {
			faults = g.check(a)
		}
		got := strings.Join(faults, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%.300s\nhas the faults %q, want %q", text, got, want)
		}
	}
}
