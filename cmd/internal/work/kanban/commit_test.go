package kanban

import (
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/cmd/internal/work/api"
)

func TestACommitLeavesOutThePagesThatOthersHold(t *testing.T) {
	r := boardRepo(t)
	r.Page("held", "priority: 1")
	r.Page("usual", "priority: 1")
	committed, err := Commit(t.Context(), worktest.Open(t, r, testkit.Person), CommitRequest{})
	testkit.Must(t, err)
	testkit.Same(t, "paths", committed.Paths, []string{"tasks/usual.md"})
	testkit.Same(t, "warnings", len(committed.Warnings), 1)

	r.Git("rm", "-qf", "tasks/held.md")
	testkit.Same(t, "the command", layOut(t, r, Request{}).Uncommitted.Command, "")
	_, err = Commit(t.Context(), worktest.Open(t, r, testkit.Person), CommitRequest{})
	worktest.Refused(t, err, api.ReasonClaimed)
}

func TestAPageIsDeletedUnlessAnotherHasItsID(t *testing.T) {
	r := boardRepo(t)
	r.Git("rm", "-q", "tasks/minor.md")
	uncommitted := layOut(t, r, Request{}).Uncommitted
	testkit.Same(t, "deleted", uncommitted.Deleted, &Deleted{[]string{"tasks/minor.md"}, 1, "git checkout HEAD -- tasks/minor.md"})
	testkit.Same(t, "the command", uncommitted.Command, "git commit -m 'Update the board' -- tasks/minor.md")

	r.Page("renamed", "id: minor")
	testkit.Same(t, "deleted", layOut(t, r, Request{}).Uncommitted.Deleted, nil)
}
