package importer

import (
	"fmt"
	"path/filepath"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
)

func TestFindNamesOnlyTheNewestOfManyPlans(t *testing.T) {
	r := boardRepo(t)
	for n := 10; n < 50; n++ {
		r.Write(fmt.Sprintf("docs/plans/%d.md", n), "- [ ] Store tags\n")
	}
	r.Write("docs/plans/50.md", "- [x] Store tags\n")
	r.Write("scripts/ralph/prd.json", `{"userStories":[{"id":1,"title":"Filter"}]}`)

	var got []string
	for _, found := range Find(worktest.Open(t, r, testkit.Person), nil) {
		got = append(got, found.String())
	}
	testkit.Same(t, "found", got, []string{
		"scripts/ralph/prd.json (ralph) has 1 open task that the board lacks",
		"docs/plans/49.md (markdown) has 1 open task that the board lacks",
		"docs/plans/48.md (markdown) has 1 open task that the board lacks",
		"docs/plans/47.md (markdown) has 1 open task that the board lacks (not read: 37 older plans)",
	})
}

func TestThePrefixThatAFilesNameGives(t *testing.T) {
	r := boardRepo(t)
	ws := worktest.Open(t, r, testkit.Person)
	for file, want := range map[string]string{
		".cursor/plans/tags_1a2b3c4d.plan.md": "tags_1a2b3c4d.plan",
		"docs/plans/2026-02-01-add-tags.md":   "2026-02-01-add-tags",
		"conductor/tracks/tags/plan.md":       "tags",
		".planning/ROADMAP.md":                "roadmap",
		"prd.json":                            "prd",
		"features/tags/prd.json":              "tags",
	} {
		r.Write(file, "")
		testkit.Same(t, file, originOf(ws, filepath.Join(ws.Repo.Root, file)).name, want)
	}
}
