package edit

import (
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/board"
	"pullwork/selection"
)

func boardRepo(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Config(testkit.AcceptGaps)
	r.Page("a")
	r.Page("b", "blocked_by: [a]")
	r.Commit("Plan")
	return r
}

// take gives item a to agent:a, and returns its worktree.
func take(r *testkit.Repo) *testkit.Repo {
	r.Actor("agent:a").OK("next", "a", "--worktree")
	return r.In(r.Dir + ".worktrees/agent-a-a")
}

func TestANewPageIsPlannedAtTheTipAndOverwritesNothing(t *testing.T) {
	r := boardRepo(t)
	for _, want := range []string{"add-sso", "add-sso-2"} {
		made, err := New(t.Context(), worktest.Open(t, r, testkit.Person), NewRequest{Title: "Add SSO", Priority: "1", BlockedBy: []string{"a"}})
		testkit.Must(t, err)
		testkit.Same(t, "id", made.ID, want)
		testkit.Same(t, "priority", made.Priority, 1)
		testkit.Same(t, "blockers", made.BlockedBy, []string{"a"})
		testkit.Same(t, "names the tip", strings.Contains(r.Read(made.Path), r.Git("rev-parse", "HEAD")), true)
	}
}

func TestARefusedChangeWritesNothing(t *testing.T) {
	r := boardRepo(t)
	ws := worktest.Open(t, r, testkit.Person)
	for name, req := range map[string]NewRequest{
		"no title":            {Title: " "},
		"a taken id":          {Title: "Other", ID: "a"},
		"a bad priority":      {Title: "Other", Priority: "soonish"},
		"an id off the board": {Title: "Other", ID: "../other"},
	} {
		if _, err := New(t.Context(), ws, req); err == nil {
			t.Errorf("a page with %s was made", name)
		}
	}
	for _, bad := range []Field{{"priority", "soonish"}, {"status", "pondering"}} {
		if _, err := Set(t.Context(), ws, Named("a"), []Field{{"milestone", "v2"}, bad}); err == nil {
			t.Errorf("%v was set", bad)
		}
	}
	_, err := Set(t.Context(), ws, Subject{Name: "a", Expect: board.Precondition{Match: []string{"older"}}}, []Field{{"priority", "1"}})
	worktest.Refused(t, err, api.ReasonPageChanged)
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestSetChangesOnlyItsOwnLines(t *testing.T) {
	r := boardRepo(t)
	r.Write("tasks/a.md", "---\r\n# kept\r\npriority: 4\r\nmilestone: v1\r\nmine:   'odd'\r\n---\r\n# a\r\n")
	_, err := Set(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), []Field{{"priority", "2"}, {"milestone", ""}})
	testkit.Must(t, err)
	testkit.Same(t, "the page", r.Read("tasks/a.md"), "---\r\n# kept\r\npriority: 2\r\nmine:   'odd'\r\n---\r\n# a\r\n")
}

func TestOnlyTheHolderFinishesAndTheWorkThenAwaitsItsMerge(t *testing.T) {
	r := boardRepo(t)
	tree := take(r)
	if _, err := Done(t.Context(), worktest.Open(t, r, "agent:b"), Named("a"), selection.Account{}); err == nil {
		t.Error("another agent finished it")
	}

	done, err := Done(t.Context(), worktest.Open(t, tree, "agent:a"), Named(""), selection.Account{})
	testkit.Must(t, err)
	testkit.Same(t, "phase", done.Phase, selection.PhaseFinished)
	testkit.Same(t, "the lease", done.Claim, nil)
	testkit.Same(t, "the branch", done.AwaitingMerge.Branch, "agent/agent-a/a")
	testkit.Same(t, "changes in its worktree", tree.Git("diff", "--name-only"), "tasks/a.md")
	testkit.Same(t, "changes in the main worktree", r.Git("status", "--porcelain"), "")
}

func TestRejectKeepsTheBranchAndReopenStartsAfresh(t *testing.T) {
	r := boardRepo(t)
	tree := take(r)
	_, err := Reject(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), "Too soon")
	worktest.Refused(t, err, api.ReasonNothingToReject)
	tree.Write("a.go", "package a\n")
	tree.Actor("agent:a").OK("done")
	tree.Commit("Do a")

	_, err = Reject(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), " ")
	worktest.Refused(t, err, api.ReasonBadUsage)
	rejected, err := Reject(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), "Test it")
	testkit.Must(t, err)
	testkit.Same(t, "phase", rejected.Phase, selection.PhaseReturned)
	testkit.Same(t, "feedback", rejected.Returned.Feedback, "Test it")
	testkit.Same(t, "branch", rejected.Returned.Branch, "agent/agent-a/a")

	reopened, err := Reopen(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), "")
	testkit.Must(t, err)
	testkit.Same(t, "phase", reopened.Phase, selection.PhaseReady)
	testkit.Same(t, "returned", reopened.Returned, nil)
}

func TestAQuestionHoldsAnItemBackUntilThatQuestionIsAnswered(t *testing.T) {
	r := boardRepo(t)
	_, err := Ask(t.Context(), worktest.Open(t, r, "agent:a"), "a", "Which?")
	worktest.Refused(t, err, api.ReasonNoClaim)
	_, err = Answer(t.Context(), worktest.Open(t, r, testkit.Person), "a", "", "Ours")
	worktest.Refused(t, err, api.ReasonNoQuestion)

	asked, err := Ask(t.Context(), worktest.Open(t, take(r), "agent:a"), "", "Which?")
	testkit.Must(t, err)
	testkit.Same(t, "phase", asked.Phase, selection.PhaseAsking)
	testkit.Same(t, "the lease", asked.Claim, nil)

	_, err = Answer(t.Context(), worktest.Open(t, r, testkit.Person), "a", "of-another-question", "Ours")
	worktest.Refused(t, err, api.ReasonLeaseChanged)
	answered, err := Answer(t.Context(), worktest.Open(t, r, testkit.Person), "a", asked.Question.Tag, "Ours")
	testkit.Must(t, err)
	testkit.Same(t, "phase", answered.Phase, selection.PhaseReturned)
	testkit.Same(t, "feedback", answered.Returned.Feedback, "Ours")
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestASourceIsEditedWithLFAndKeepsItsEncoding(t *testing.T) {
	r := boardRepo(t)
	for name, c := range map[string]struct{ before, after string }{
		"LF":     {"# a\n", "# b\n"},
		"CRLF":   {"# a\r\n", "# b\r\n"},
		"a BOM":  {"\xef\xbb\xbf# a\n", "\xef\xbb\xbf# b\n"},
		"UTF-16": {"\xff\xfe#\x00 \x00a\x00\n\x00", "\xff\xfe#\x00 \x00b\x00\n\x00"},
	} {
		r.Write("tasks/a.md", c.before)
		ws := worktest.Open(t, r, testkit.Person)
		source, err := ReadSource(t.Context(), ws, "tasks/a.md")
		testkit.Must(t, err)
		testkit.Same(t, "the text with "+name, source.Text, "# a\n")

		unchanged := board.Precondition{Match: []string{source.ETag}}
		_, err = WriteSource(t.Context(), ws, "tasks/a.md", "# b\n", unchanged)
		testkit.Must(t, err)
		_, err = WriteSource(t.Context(), ws, "tasks/a.md", "# c\n", unchanged)
		worktest.Refused(t, err, api.ReasonPageChanged)
		testkit.Same(t, "the file with "+name, r.Read("tasks/a.md"), c.after)
	}
	r.Write("tasks/a.md", "# caf\xe9\n")
	_, err := ReadSource(t.Context(), worktest.Open(t, r, testkit.Person), "tasks/a.md")
	worktest.Refused(t, err, api.ReasonPageUnreadable)
}
