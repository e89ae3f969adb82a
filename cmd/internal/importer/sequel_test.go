package importer

import (
	"fmt"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/work/api"
)

// prd makes a file of stories from their titles. Those that start with "Old" pass.
func prd(titles ...string) string {
	var stories []string
	for i, title := range titles {
		stories = append(stories, fmt.Sprintf(`{"id":"US-%d","title":%q,"passes":%t}`, i+1, title, strings.HasPrefix(title, "Old")))
	}
	return `{"userStories":[` + strings.Join(stories, ",") + `]}`
}

func TestTheNextFeatureInOneFileGetsItsOwnPrefix(t *testing.T) {
	r := boardRepo(t)
	for _, step := range []struct{ name, text, created string }{
		{"the first", prd("Old login", "Old logout", "Old docs"), "prd-us-1 prd-us-2 prd-us-3"},
		{"the next, with one title of the first", prd("Old table", "Form", "Old docs"), "prd-2-us-1 prd-2-us-2 prd-2-us-3"},
		{"a repeat that rewords one story and adds one", prd("Old table", "A form", "Old docs", "Export"), "prd-2-us-4"},
		{"a third", prd("Search"), "prd-3-us-1"},
		{"the first again", prd("Old login", "Old logout", "Old docs"), ""},
	} {
		imported, err := importText(t, r, "prd.json", step.text)
		testkit.Must(t, err)
		testkit.Same(t, step.name, strings.Join(imported.Created, " "), step.created)
	}
}

func TestOtherTitlesForOpenStoriesNeedAPrefix(t *testing.T) {
	r := boardRepo(t)
	_, err := importText(t, r, "prd.json", prd("Login"))
	testkit.Must(t, err)
	_, err = importText(t, r, "prd.json", prd("Table", "Form"))
	if err == nil {
		t.Fatal("it was imported")
	}
	testkit.Same(t, "the reason", api.AsError(err).Reason, api.ReasonAmbiguousPlan)
}
