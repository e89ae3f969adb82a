package backlog_test

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
)

func TestHeldByUndo(t *testing.T) {
	r := worktest.Planned(t, "a", "stacked", "later")
	r.Page("dependent", "blocked_by: [a]")
	r.Commit("Plan")
	tips := map[string]string{}
	branch := func(name, from, file string) {
		r.Git("switch", "-qc", name, from)
		r.Write(file, name+"\n")
		tips[name] = r.Commit(name)
		r.Git("switch", "-q", "main")
	}
	branch("old", "main", "a.txt")
	branch("stacked", "old", "stacked.txt")
	r.Git("merge", "--squash", "old")
	landed := r.Commit("Land a\n\nWork-Item: a")
	branch("later", "main", "later.txt")
	r.Git("rm", "-q", "a.txt")
	r.Commit("Undo a\n\n    This reverts " + landed + "\n\nWork-Undone: a")
	branch("redo", "main", "a.txt")

	v, err := backlog.Read(t.Context(), worktest.Open(t, r, "human:o"))
	testkit.Must(t, err)
	for _, c := range []struct {
		branch string
		ids    []string
		named  bool
		want   api.Reason
	}{
		{"later", []string{"later"}, false, ""},
		{"later", []string{"dependent"}, false, api.ReasonUndoneBlocker},
		{"later", []string{"dependent"}, true, ""},
		{"stacked", []string{"stacked"}, false, api.ReasonUndoneWork},
		{"stacked", []string{"stacked"}, true, ""},
		{"old", []string{"a"}, true, api.ReasonUndoneWork},
		{"redo", []string{"a"}, false, ""},
		{"redo", []string{"a", "dependent"}, false, ""},
	} {
		files, err := v.Inspector.ChangedBy(nil, tips[c.branch])
		testkit.Must(t, err)
		held, err := backlog.HeldByUndo(v, backlog.Finished{IDs: c.ids, Tip: tips[c.branch], Files: files, Named: c.named})
		testkit.Must(t, err)
		var got api.Reason
		if held != nil {
			got = held.Reason
		}
		if got != c.want {
			t.Errorf("%+v is held for %q", c, got)
		}
	}
}
