//go:build unix

package proof

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

func leaseFile(t *testing.T, r *testkit.Repo) string {
	t.Helper()
	names, err := filepath.Glob(r.Path(".git/kiwi/claims/*.json"))
	check(t, err)
	equal(t, "lease files", len(names), 1)
	return names[0]
}

func TestStateThatCannotBeTrustedNeverReadsAsFree(t *testing.T) {
	const lease, damaged, newer = "", "damaged", "newer version"
	text := func(content string) func(string) string { return func(string) string { return content } }
	for name, c := range map[string]struct {
		path    string
		content func(old string) string
		cause   string
	}{
		"an empty lease":         {lease, text(""), damaged},
		"a torn lease":           {lease, func(old string) string { return old[:len(old)/2] }, damaged},
		"a zeroed lease":         {lease, func(old string) string { return strings.Repeat("\x00", len(old)) }, damaged},
		"other JSON":             {lease, text("{}"), damaged},
		"a lease with no expiry": {lease, func(old string) string { return strings.Replace(old, "expires_at", "expires", 1) }, damaged},
		"a newer lease":          {lease, text(`{"version": 4, "lease": "in another shape"}`), newer},
		"a torn batch":           {".git/kiwi/batch.json", text(`{"version":1,"wri`), damaged},
		"a newer batch":          {".git/kiwi/batch.json", text(`{"version":2,"write":{}}`), newer},
		"a file for the claims":  {".git/kiwi/claims", text("x"), "not a directory"},
		"a file for the state":   {".git/kiwi", text("x"), "not a directory"},
	} {
		t.Run(name, func(t *testing.T) {
			r := board(t, "a")
			want(t, 0, tool(t, r.Actor("agent:one"), "claim", "a"))
			page, path, aside := r.Read("tasks/a.md"), r.Path(c.path), filepath.Join(t.TempDir(), "aside")
			bad := c.content(r.Read(leaseFile(t, r)))
			if c.path == lease {
				path = leaseFile(t, r)
			}
			moved := os.Rename(path, aside) == nil
			r.Write(path, bad)

			for _, args := range [][]string{{"claim", "a"}, {"release", "a"}, {"next"}, {"claims"}, {"done", "a"}, {"renew"}, {"sweep"}} {
				a := want(t, 4, tool(t, r.Actor("agent:two"), args...))
				equal(t, args[0]+"'s reason", a.Reason, "claims_not_enabled")
				mentions(t, a.Error+a.Detail, path, c.cause)
				mentions(t, a.Hint, map[bool]string{true: "upgrade", false: "doctor"}[c.cause == newer])
			}
			equal(t, "the file that was refused", r.Read(path), bad)
			equal(t, "the page", r.Read("tasks/a.md"), page)

			if check(t, os.Remove(path)); moved {
				check(t, os.Rename(aside, path))
			}
			equal(t, "the leases once it is put right", holders(t, tool(t, r, "claims")), "tasks/a.md agent:one")
		})
	}
}

func TestDamageToAnythingButTheLeasesChangesNoAnswer(t *testing.T) {
	r := board(t, "a", "b")
	r.Page("b", "planned_base_sha: "+r.Git("rev-parse", "HEAD"), "planning_scope_refs: [src/]")
	r.Write("src/file", "changed")
	r.Commit("Make a plan stale")
	want(t, 0, tool(t, r.Actor("agent:one"), "next"))
	before, spoilt := tool(t, r, "list").Want(t, 0).Stdout, 0
	check(t, filepath.WalkDir(r.Path(".git/kiwi"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && filepath.Base(filepath.Dir(path)) != "claims" {
			old := r.Read(path)
			r.Write(path, old[:len(old)/2]+"\x00 not what was written")
			spoilt++
		}
		return err
	}))
	equal(t, "a journal, a handoff, a lock and a cache were spoilt", spoilt >= 4, true)
	equal(t, "the list", tool(t, r, "list").Want(t, 0).Stdout, before)
	want(t, 0, tool(t, r.Actor("agent:two"), "claim", "b"))
	mentions(t, r.OK("log").Stdout, "agent:two")
}

func TestABindingThatCannotBeTrustedNamesNoActor(t *testing.T) {
	r := board(t, "a")
	side := r.In(want(t, 0, tool(t, r.Actor("agent:one"), "next", "--worktree")).Worktree)
	binding := filepath.Join(side.Git("rev-parse", "--absolute-git-dir"), "kiwi-actor.json")
	for content, cause := range map[string]string{`{"vers`: "damaged", `{"version":2,"actor":{}}`: "newer version"} {
		r.Write(binding, content)
		mentions(t, want(t, 4, tool(t, side, "release", "a")).Detail, binding, cause)
	}
	equal(t, "the leases", holders(t, tool(t, r, "claims")), "tasks/a.md agent:one")
}
