package edit

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/backlog"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
)

func TestAWriteIsConditionalOnTheCopyThatItChanges(t *testing.T) {
	r := boardRepo(t)
	tree := take(r)
	tree.Actor("agent:a").OK("note", "a", "My findings")
	expecting := func(checkout *testkit.Repo) Subject {
		return Subject{Name: "a", Expect: board.Precondition{Match: []string{board.ETag([]byte(checkout.Read("tasks/a.md")))}}}
	}
	_, err := Revise(t.Context(), worktest.Open(t, r, "agent:a"), expecting(r), nil, new("Other text"))
	worktest.Refused(t, err, api.ReasonPageChanged)
	testkit.Same(t, "the note is kept", strings.Contains(tree.Read("tasks/a.md"), "My findings"), true)
	_, err = Set(t.Context(), worktest.Open(t, r, "agent:a"), expecting(tree), []Field{{"priority", "1"}})
	testkit.Must(t, err)
}

func TestATitleCannotBeBlank(t *testing.T) {
	r := boardRepo(t)
	for _, blank := range []Field{{"title", ""}, {"Title ", " \t"}} {
		_, err := Set(t.Context(), worktest.Open(t, r, testkit.Person), Named("a"), []Field{blank})
		worktest.Refused(t, err, api.ReasonBadValue)
	}
}

func TestANewItemSaysThatItsPriorityIsTheNearestThatTheBoardHas(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("backlog/config.yml", "project_name: app\n")
	r.Write("backlog/tasks/.keep", "")
	r.Commit("Use Backlog.md")
	ws := worktest.Open(t, r, testkit.Person)
	testkit.Same(t, "priorities", Priorities(ws.Board), []int{2, 3, 4})
	made, err := New(t.Context(), ws, NewRequest{Title: "Audit", Priority: "1"})
	testkit.Must(t, err)
	testkit.Same(t, "warnings", made.Warnings, api.Warnings{
		{Reason: api.ReasonValueChanged, Message: "this board has no word for priority 1, so " + made.ID + " has priority 2"},
	})
}

func TestARequestMakesOneItemHoweverOftenItIsSent(t *testing.T) {
	r := boardRepo(t)
	req := NewRequest{Title: "Audit", RequestID: "first"}
	add := func() string {
		made, err := New(t.Context(), worktest.Open(t, r, testkit.Person), req)
		testkit.Must(t, err)
		return made.ID
	}
	var tries errgroup.Group
	open := func() *workspace.Workspace { return worktest.Open(t, r, testkit.Person) }
	for _, ws := range []*workspace.Workspace{open(), open(), open()} {
		tries.Go(func() error {
			_, err := New(t.Context(), ws, req)
			return err
		})
	}
	testkit.Must(t, tries.Wait())
	testkit.Same(t, "changes", r.Git("status", "--porcelain"), "?? tasks/audit.md")

	testkit.Must(t, os.Remove(r.Path("tasks/audit.md")))
	testkit.Same(t, "a repeat whose page was never written", add(), "audit")

	req.Body = "An afterthought"
	_, err := New(t.Context(), worktest.Open(t, r, testkit.Person), req)
	worktest.Refused(t, err, api.ReasonAlreadyExists)
	req.RequestID = "second"
	testkit.Same(t, "another request", add(), "audit-2")
}

func TestARepeatedAnswerCountsOnceAndAnotherIsRefused(t *testing.T) {
	r := boardRepo(t)
	asked, err := Ask(t.Context(), worktest.Open(t, take(r), "agent:a"), "", "Which?")
	testkit.Must(t, err)
	for range 2 {
		answered, err := Answer(t.Context(), worktest.Open(t, r, testkit.Person), "a", asked.Question.Tag, "Ours")
		testkit.Must(t, err)
		testkit.Same(t, "returns", answered.Returned.Attempts, 1)
	}
	_, err = Answer(t.Context(), worktest.Open(t, r, testkit.Person), "a", asked.Question.Tag, "Theirs")
	worktest.Refused(t, err, api.ReasonLeaseChanged)
}

func TestARepeatedRejectionCountsOnceAndAnotherIsRefused(t *testing.T) {
	r := boardRepo(t)
	tree := take(r)
	tree.Actor("agent:a").OK("done")
	tree.Commit("Do a")
	v, i, err := backlog.ReadItem(t.Context(), worktest.Open(t, r, testkit.Person), "a")
	testkit.Must(t, err)
	seen := Subject{Name: "a", LeaseTag: v.LeaseTag(i)}
	for range 2 {
		rejected, err := Reject(t.Context(), worktest.Open(t, r, testkit.Person), seen, "Test it")
		testkit.Must(t, err)
		testkit.Same(t, "returns", rejected.Returned.Attempts, 1)
	}
	_, err = Reject(t.Context(), worktest.Open(t, r, testkit.Person), seen, "Test it well")
	worktest.Refused(t, err, api.ReasonLeaseChanged)
}
