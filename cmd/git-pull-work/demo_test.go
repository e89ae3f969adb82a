package main_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func TestTheDemoTellsItsStory(t *testing.T) {
	t.Parallel()
	testkit.NeedProgram(t, "sh")
	r := testkit.NewDir(t)
	res := r.Exec("sh", filepath.Join(testkit.Root(t), "docs", "demo.sh"), "kept").Want(t, 0)
	for _, want := range []string{"add-sso", "rate-limits", "invoice-pdf", "stale", "Reword rate-limits", "Start on OIDC",
		"it conflicts with main in NEWS", "the check exited 1", "Land site-publish", "tests_changed", "Undo site-add-a-logo"} {
		if !strings.Contains(res.Stdout, want) {
			t.Errorf("no %q in %s", want, res)
		}
	}

	shop := r.In("kept/shop").At("2026-10-19T09:35:00Z")
	type item struct {
		Status, Class string
		Ready         bool
	}
	for id, want := range map[string]item{
		"add-sso":     {Status: "done", Class: "free"},
		"scim":        {Status: "todo", Class: "free", Ready: true},
		"audit-log":   {Status: "todo", Class: "free", Ready: true},
		"rate-limits": {Status: "todo", Class: "held", Ready: true},
		"invoice-pdf": {Status: "todo", Class: "held", Ready: true},
	} {
		if got := testkit.Decode[item](t, shop.OK("show", id, "--json")); got != want {
			t.Errorf("%s ends as %+v, want %+v", id, got, want)
		}
	}
}
