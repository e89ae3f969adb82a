package landing_test

import (
	"slices"
	"strings"
	"testing"

	"pullwork/gitstore/internal/gittest"
	"pullwork/gitstore/landing"
)

func TestIncludedOutsideLacksOnlyTheNamedFolders(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitignore", ".env\nlocal/\ncache/\nnode_modules\n*.pem\n")
	r.Write(".worktreeinclude", ".env\nlocal/\n*.pem\n!public.pem\nnot-ignored\n")
	r.Write("web/app.js", "")
	r.Git("add", "-A")
	r.Git("commit", "-m", "Start")
	for _, file := range []string{
		".env", "web/.env", "web/node_modules/a/.env", "alone/.env", "alone/node_modules/b/.env", "mixed/deep/a.pem", "mixed/deep/plain",
		"cache/x/.env", "cache/x/data", "local/a", "local/b/c", "public.pem", "not-ignored",
	} {
		r.Write(file, "x")
	}
	w := landing.Worktree(r.Path("."))
	all, err := w.Included(t.Context())
	if err != nil || len(all) != 9 {
		t.Fatalf("got %q, %v", all, err)
	}
	want := slices.DeleteFunc(all, func(file string) bool { return strings.Contains(file, "node_modules/") })
	got, err := w.IncludedOutside(t.Context(), []string{"node_modules"})
	slices.Sort(got)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
